import * as vscode from 'vscode';
import type { Conversation, HistoryFilter } from '../../services/conversations';
import type { HistoryEntry } from '../../shared/history';
import type { ChatViews } from '../chat/chat-views';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { HistoryTree } from './history-tree';
import { switchConversation, type SwitchArgs } from './switch-conversation';
import { syncSelection } from './sync-selection';
import { TrashCommands, type TrashArgs } from './trash-commands';

const MAX_NAME_CHARS = 200;

/** What the tree's menus pass. */
interface Target {
  readonly entry: HistoryEntry;
}

export function registerHistory(chats: ChatViews, runtime: EditorRuntime, log: EditorLog): vscode.Disposable {
  const tree = new HistoryTree(runtime);
  const view = vscode.window.createTreeView('wheelhouse.history', { treeDataProvider: tree });
  const trashCommands = new TrashCommands(runtime, chats);

  const commands = {
    'history.open': (target: Target) => chats.reveal(chats.resolve(target)),
    'history.openInTab': (target: Target) => chats.openTab(chats.resolve(target)),
    'history.pin': ({ entry }: Target) => runtime.services.history.setPinned(entry, true),
    'history.unpin': ({ entry }: Target) => runtime.services.history.setPinned(entry, false),
    'history.rename': (target?: Target) => rename(chats.resolve(target)),
    'history.archive': (target?: Target) => chats.resolve(target).setArchived(true),
    'history.restore': (target: Target) => runtime.services.conversations.restore(chats.resolve(target)),
    'history.delete': (target?: Target) => trashCommands.delete(chats.resolve(target)),
    'bin.restore': (target: TrashArgs) => trashCommands.restore(target),
    'bin.restoreInto': (target?: TrashArgs) => trashCommands.restoreInto(target?.deleted),
    'bin.deleteForGood': ({ deleted }: TrashArgs) => trashCommands.empty(deleted),
    'history.showMore': (filter: HistoryFilter) => runtime.services.history.showMore(filter),
    'history.refresh': () => {
      runtime.loaded?.history.refresh();
      tree.refresh();
    },
    'bin.empty': () => trashCommands.empty(),
    'history.search': (args?: SwitchArgs) => switchConversation(runtime.services.history, chats, args),
  };

  return vscode.Disposable.from(
    tree,
    view,
    registerCommands(commands, log),
    syncSelection(view, tree, chats),
    runtime.whenLoaded(({ trash, conversations }) =>
      trash.onChange(({ id, isRestored }) => {
        if (isRestored) return;
        for (const deleted of [{ id }, ...conversations.deletedVersions()]) chats.close(deleted.id);
      }),
    ),
    runtime.whenLoaded(({ conversations }) =>
      conversations.onVersionRestored(
        ({ version, conversation }) => void chats.replace(version, conversation),
      ),
    ),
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
    ignoreFocusOut: true,
    validateInput(value) {
      if (value.trim() === '') return 'A name cannot be empty.';
      if (value.length > MAX_NAME_CHARS) return `A name can have at most ${MAX_NAME_CHARS} characters.`;
      return undefined;
    },
  });
  if (name) await conversation.rename(name.trim());
}
