import * as vscode from 'vscode';
import { SerialQueue } from '../../services/platform/serial-queue';
import type { HistoryEntry } from '../../shared/history';
import type { ChatViews } from '../chat/chat-views';
import type { HistoryNode, HistoryTree } from './history-tree';

/** Selects the shown conversation's row, only once per change, so that the user can still browse the tree. */
export function syncSelection(
  view: vscode.TreeView<HistoryNode>,
  tree: HistoryTree,
  chats: ChatViews,
): vscode.Disposable {
  let synced: string | undefined;
  /** Tracked here, because `view.selection` is empty while the tree is being refreshed. */
  let selected: HistoryEntry[] = [];

  // Serialized, or a reveal in progress would select its row after we had deselected it.
  const sync = new SerialQueue().coalesce(async () => {
    // Skip a hidden view, because revealing a row would open it.
    if (!view.visible) return;
    const id = chats.shown?.id;
    const node = id === undefined ? undefined : tree.findNode(id);
    const key = node ? `${id} in ${tree.getTreeItem(tree.getParent(node) ?? node).id}` : (id ?? '');
    if (key === synced) return;
    synced = key;
    if (node?.kind !== 'entry') return deselect();
    await view.reveal(node).then(undefined, () => {});
    selected.push(node.entry);
    // A refresh can cancel the reveal, even silently. Reset, so that the refresh's `onDidList` retries.
    if (!entriesIn(view.selection).some((entry) => entry.id === id)) synced = undefined;
  });

  function deselect(): void {
    // `findNode` knows no archived rows. While an archived conversation is shown, keep the clicked row selected.
    const isShown = ({ archived }: HistoryEntry): boolean => archived && !!chats.shown?.state.archived;
    for (const entry of selected) if (!isShown(entry)) tree.deselect(entry);
    selected = selected.filter(isShown);
  }

  return vscode.Disposable.from(
    view.onDidChangeSelection(({ selection }) => {
      if (selection.length > 0) selected = entriesIn(selection);
    }),
    chats.onDidChangeShown(sync),
    tree.onDidList(sync),
  );
}

function entriesIn(nodes: readonly HistoryNode[]): HistoryEntry[] {
  return nodes.flatMap((node) => (node.kind === 'entry' ? node.entry : []));
}
