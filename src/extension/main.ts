import * as vscode from 'vscode';
import { registerAccounts } from './accounts/register';
import { registerAppearance } from './appearance/register';
import { registerChatNotifications } from './chat/attention';
import { ChatViews } from './chat/chat-views';
import { registerCopyCommands } from './chat/copies';
import { registerChat } from './chat/register';
import { hasRunningTurns } from './codex/confirm';
import { createLog } from './ui/log';
import { registerCodex } from './codex/register';
import { registerComposerCommands } from './context/composer-commands';
import { registerEditorContext } from './context/register';
import { registerFileMenu } from './file-menu/register';
import { registerHelp } from './help/register';
import { registerHistory } from './history/register';
import { registerInstall } from './install/register';
import { registerMonitors } from './automation/monitors/register';
import { registerPromptRules } from './prompt-rules/register';
import { registerReview } from './review/register';
import { registerRuns } from './runs/register';
import { EditorRuntime } from './runtime/runtime';
import { registerSchedules } from './automation/schedules/register';
import { registerTuiProfile } from './external-servers/register';
import { registerTerminal } from './terminal/register';
import { registerPlugins } from './plugins/register';
import { registerUndo } from './review/undo-commands';
import { registerUsage } from './usage/register';
import { registerVerification } from './verification/register';
import { registerWorktrees } from './worktrees/register';

/** What the tests in the extension host get. Other extensions get nothing. */
export interface TestExports {
  readonly runtime: EditorRuntime;
  readonly chats: ChatViews;
}

let shutDown: (() => Promise<void>) | undefined;

/** Only registers the features. Nothing is read, loaded or spawned until a view opens or a command runs. */
export function activate(context: vscode.ExtensionContext): TestExports | undefined {
  const log = createLog();
  const runtime = new EditorRuntime(context, log);
  const chats = new ChatViews(context, runtime);
  const isBusy = (): boolean => hasRunningTurns(runtime.loaded);

  context.subscriptions.push(
    registerCodex(() => runtime.services.codex, log, isBusy),
    registerInstall(runtime, log, isBusy),
    registerAccounts(runtime, log),
    registerChat(chats, runtime, log),
    registerChatNotifications(chats, runtime),
    registerCopyCommands(chats, runtime, log),
    registerEditorContext(chats, log),
    registerComposerCommands(chats, runtime, log),
    registerAppearance(chats, log),
    registerFileMenu(runtime, log),
    registerHistory(chats, runtime, log),
    registerPlugins(runtime, log),
    registerHelp(context, log),
    registerWorktrees(chats, runtime, log),
    registerTerminal(context, log),
    registerTuiProfile(context),
    registerVerification(context, log),
    registerRuns(chats, runtime, context, log),
    registerMonitors(chats, runtime, log),
    registerSchedules(chats, runtime, log),
    registerUsage(runtime, context.extensionUri, log),
    registerPromptRules(runtime, log),
    registerUndo(chats, runtime, log),
    registerReview(chats, runtime, context.workspaceState, log),
  );
  // The log is disposed last, and not with the subscriptions, because Codex still logs while it shuts down.
  shutDown = () => runtime.dispose().finally(() => void log.dispose());
  return context.extensionMode === vscode.ExtensionMode.Test ? { runtime, chats } : undefined;
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
