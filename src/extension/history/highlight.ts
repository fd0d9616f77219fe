import * as vscode from 'vscode';
import { Serial } from '../../services/platform/serial';
import type { HistoryEntry } from '../../shared/history';
import type { ChatViews } from '../chat/chat-views';
import type { HistoryNode, HistoryTree } from './tree';

/** Selects the row of the conversation on show, once for each change, so that browsing the tree is left alone. */
export function followChat(
  view: vscode.TreeView<HistoryNode>,
  tree: HistoryTree,
  chats: ChatViews,
): vscode.Disposable {
  let followed: string | undefined;
  /** The rows that may be selected. `view.selection` is empty for as long as the tree is being refreshed. */
  let selected: HistoryEntry[] = [];

  // One at a time: a reveal that is under way would select its row after we had deselected it.
  const follow = new Serial().coalesce(async () => {
    // Revealing a row would also open the view.
    if (!view.visible) return;
    const id = chats.onShow?.id;
    const node = id === undefined ? undefined : tree.nodeOf(id);
    const place = node ? `${id} in ${tree.getTreeItem(tree.getParent(node) ?? node).id}` : (id ?? '');
    if (place === followed) return;
    followed = place;
    if (node?.kind !== 'entry') return deselect();
    await view.reveal(node).then(undefined, () => {});
    selected.push(node.entry);
    // A refresh can overtake a reveal, with or without an error. Its listing then tries again.
    if (!entriesIn(view.selection).some((entry) => entry.id === id)) followed = undefined;
  });

  function deselect(): void {
    // An archived row that was just clicked is the one on show.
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
