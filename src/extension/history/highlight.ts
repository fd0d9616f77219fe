import * as vscode from 'vscode';
import type { ChatViews } from '../chat/chat-views';
import type { HistoryNode, HistoryTree } from './tree';

/** Selects the row of the conversation on show, once for each change, so that browsing the tree is left alone. */
export function followChat(
  view: vscode.TreeView<HistoryNode>,
  tree: HistoryTree,
  chats: ChatViews,
): vscode.Disposable {
  let followed: string | undefined;

  function follow(): void {
    // Revealing a row would also open the view.
    if (!view.visible) return;
    const id = chats.onShow?.id;
    const node = id === undefined ? undefined : tree.nodeOf(id);
    const place = node ? `${id} in ${tree.getTreeItem(tree.getParent(node) ?? node).id}` : id;
    if (place === followed) return;
    followed = place;
    // A refresh can overtake this, and then the next one tries again.
    if (node) return void view.reveal(node).then(undefined, () => (followed = undefined));
    const [selected] = view.selection;
    if (selected?.kind !== 'entry') return;
    // An archived row that was just clicked is the one on show.
    if (!selected.entry.archived || !chats.onShow?.state.archived) tree.deselect(selected.entry);
  }

  return vscode.Disposable.from(chats.onDidChangeShown(follow), tree.onDidList(follow));
}
