import * as vscode from 'vscode';
import { Serial } from '../../services/platform/serial';
import type { HistoryEntry } from '../../shared/history';
import type { ChatViews } from '../chat/chat-views';
import type { HistoryNode, HistoryTree } from './tree';

/** Selects the shown conversation's row, only once per change, so that the user can still browse the tree. */
export function followChat(
  view: vscode.TreeView<HistoryNode>,
  tree: HistoryTree,
  chats: ChatViews,
): vscode.Disposable {
  let followed: string | undefined;
  /** Tracked here, because `view.selection` is empty while the tree is being refreshed. */
  let selected: HistoryEntry[] = [];

  // Serialized, or a reveal in progress would select its row after we had deselected it.
  const follow = new Serial().coalesce(async () => {
    // Skip a hidden view, because revealing a row would open it.
    if (!view.visible) return;
    const id = chats.onShow?.id;
    const node = id === undefined ? undefined : tree.nodeOf(id);
    const place = node ? `${id} in ${tree.getTreeItem(tree.getParent(node) ?? node).id}` : (id ?? '');
    if (place === followed) return;
    followed = place;
    if (node?.kind !== 'entry') return deselect();
    await view.reveal(node).then(undefined, () => {});
    selected.push(node.entry);
    // A refresh can cancel the reveal, even silently. Reset, so that the refresh's `onDidList` retries.
    if (!entriesIn(view.selection).some((entry) => entry.id === id)) followed = undefined;
  });

  function deselect(): void {
    // `findNode` knows no archived rows. While an archived conversation is shown, keep the clicked row selected.
    const isOnShow = ({ archived }: HistoryEntry): boolean => archived && !!chats.onShow?.state.archived;
    for (const entry of selected) if (!isOnShow(entry)) tree.deselect(entry);
    selected = selected.filter(isOnShow);
  }

  return vscode.Disposable.from(
    view.onDidChangeSelection(({ selection }) => {
      if (selection.length > 0) selected = entriesIn(selection);
    }),
    chats.onDidChangeShown(follow),
    tree.onDidList(follow),
  );
}

function entriesIn(nodes: readonly HistoryNode[]): HistoryEntry[] {
  return nodes.flatMap((node) => (node.kind === 'entry' ? node.entry : []));
}
