import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations/conversation';
import type { Shelf } from '../../services/conversations/history';
import type { HistoryEntry } from '../../shared/history';
import type { ChatViews } from '../chat/chat-views';
import type { EditorLog } from '../ui/log';
import { onRows, registerCommands } from '../ui/commands';
import type { Runtime } from '../runtime/runtime';
import { BinCommands, type BinTarget } from './bin-commands';
import { followChat } from './highlight';
import { searchHistory } from './search';
import { HistoryTree } from './tree';

const MAX_NAME_CHARS = 200;

/** What the tree's menus pass. */
interface Target {
  readonly entry: HistoryEntry;
}

export function registerHistory(chats: ChatViews, runtime: Runtime, log: EditorLog): vscode.Disposable {
  const tree = new HistoryTree(runtime);
  const view = vscode.window.createTreeView('wheelhouse.history', { treeDataProvider: tree });
  /** The palette passes no target, which means the current conversation. */
  const conversationOf = (target?: Target): Conversation =>
    target?.entry ? runtime.services.conversations.adopt(target.entry) : chats.current;
  const binCommands = new BinCommands(runtime, chats);

  const rowCommands = onRows({
    'history.open': (target: Target) => chats.reveal(conversationOf(target)),
    'history.openInTab': (target: Target) => chats.openTab(conversationOf(target)),
    'history.pin': ({ entry }: Target) => runtime.services.history.setPinned(entry, true),
    'history.unpin': ({ entry }: Target) => runtime.services.history.setPinned(entry, false),
    'history.rename': (target?: Target) => rename(conversationOf(target)),
    'history.archive': (target?: Target) => conversationOf(target).setArchived(true),
    'history.restore': (target: Target) => conversationOf(target).setArchived(false),
    'history.delete': (target?: Target) => binCommands.delete(conversationOf(target)),
    'bin.restore': (target: BinTarget) => binCommands.restore(target),
    'bin.restoreInto': (target?: BinTarget) => binCommands.restoreInto(target?.deleted),
    'bin.deleteForGood': ({ deleted }: BinTarget) => binCommands.empty(deleted),
  });
  const commands = {
    ...rowCommands,
    'history.showMore': (shelf: Shelf) => runtime.services.history.showMore(shelf),
    'history.refresh': () => {
      runtime.loaded?.history.refresh();
      tree.refresh();
    },
    'bin.empty': () => binCommands.empty(),
    async 'history.search'() {
      const entry = await searchHistory(runtime.services.history);
      if (entry) await chats.reveal(conversationOf({ entry }));
    },
  };

  return vscode.Disposable.from(
    tree,
    view,
    registerCommands(commands, log),
    followChat(view, tree, chats),
    runtime.whenLoaded(({ bin }) => bin.onChange(({ id, isRestored }) => isRestored || chats.close(id))),
    vscode.workspace.onDidChangeWorkspaceFolders(() => tree.refresh()),
    // Ages go stale, and other programs write to the history too. A hidden tree defers its refresh.
    vscode.window.onDidChangeWindowState(({ focused, active }) => focused && active && tree.refresh()),
    view.onDidChangeVisibility(({ visible }) => visible && tree.refresh()),
    runtime.whenLoaded(({ history }) => history.onChange(() => tree.refresh())),
    // The badge goes on this view, because the chat's webview view has none until it has been shown.
    runtime.whenLoaded(({ conversations }) =>
      conversations.onSummaryChange(() => (view.badge = waitingBadge(conversations.all()))),
    ),
  );
}

function waitingBadge(conversations: readonly Conversation[]): vscode.ViewBadge | undefined {
  const value = conversations.filter(({ state }) => state.prompts.length > 0).length;
  const tooltip =
    value === 1 ? 'A conversation is waiting for you' : `${value} conversations are waiting for you`;
  return value > 0 ? { value, tooltip } : undefined;
}

async function rename(conversation: Conversation): Promise<void> {
  const name = await vscode.window.showInputBox({
    title: 'Rename Conversation',
    value: conversation.state.title,
    validateInput(value) {
      if (value.trim() === '') return 'A name cannot be empty.';
      return value.length > MAX_NAME_CHARS
        ? `A name can have at most ${MAX_NAME_CHARS} characters.`
        : undefined;
    },
  });
  if (name) await conversation.rename(name.trim());
}
