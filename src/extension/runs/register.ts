import * as vscode from 'vscode';
import type { Runs } from '../../services/gate/api';
import { messageOf } from '../../shared/errors';
import type { Run } from '../../shared/gate';
import { actionsFor, type RunAction } from '../../shared/run-actions';
import type { ChatViews } from '../chat/chat-views';
import type { EditorLog } from '../ui/log';
import { registerCommands, reportError } from '../ui/commands';
import type { Runtime } from '../runtime/runtime';
import { showBreaches } from './breaches';
import { copyReport, openReport, registerDocuments, showDetails, showLog } from './documents';
import { registerOutcomes } from './outcomes';
import { PlanFiles } from './plan-files';
import { RunList, type RunTarget } from './run-list';
import { RunStarter } from './start';
import { registerStatusBar } from './status-bar';
import { block, close, decide, verify } from './steering';
import { registerRunsTree, RUNS_VIEW } from './tree';

type Handler = (run: Run, itemIds: RunTarget['itemIds']) => unknown;

export function registerRuns(
  chats: ChatViews,
  runtime: Runtime,
  context: vscode.ExtensionContext,
  log: EditorLog,
): vscode.Disposable {
  const list = new RunList(runtime, (error) => log.warn(`The runs could not be read: ${messageOf(error)}`));
  const plans = new PlanFiles(context);
  const starter = new RunStarter(context);
  const runs = (): Runs => runtime.services.runs;

  /** Not awaited: the promise lasts as long as the run, whose outcome has its own notification. */
  const drive = ({ id }: Run): void =>
    void runs()
      .drive(id)
      .catch((error: unknown) => reportError(error, log));

  async function open({ tasks, conversationId }: Run, itemIds?: readonly string[]): Promise<void> {
    const id = tasks.find((task) => itemIds?.includes(task.id))?.conversationId ?? conversationId;
    const conversation = runtime.services.conversations.get(id ?? '');
    await (conversation ? chats.reveal(conversation) : vscode.commands.executeCommand(`${RUNS_VIEW}.focus`));
  }

  async function start(target?: { readonly conversationId?: string }): Promise<void> {
    const { services } = runtime;
    const composing = services.conversations.get(target?.conversationId ?? '');
    const run = await (composing
      ? starter.fromComposer(services, composing)
      : starter.fromQuestions(services, chats.current));
    if (!run) return;
    drive(run);
    const conversation = services.conversations.get(run.conversationId ?? '');
    await (composing && conversation ? chats.replace(composing, conversation) : open(run));
  }

  async function resume(run: Run): Promise<void> {
    await plans.apply(runs(), run);
    drive(run);
  }

  const actions: Readonly<Record<RunAction, Handler>> = {
    resume,
    editPlan: (run) => plans.open(run),
    stop: ({ id }) => runs().stop(id),
    unblock: async ({ id }) => resume(await runs().unblock(id)),
    showBreaches,
    accept: async (run, ids) => (await decide(runs(), run, ids, 'accept')) && drive(run),
    reject: async (run, ids) => (await decide(runs(), run, ids, 'reject')) && drive(run),
    close: (run) => close(runs(), run),
    verify: (run) => verify(runs(), run),
    block: (run) => block(runs(), run),
    openReport: async (run) => openReport(await runs().compare(run, { fresh: true })),
    copyReport: async (run) => copyReport(await runs().compare(run, { fresh: true })),
    showLog: (run, ids) => showLog(run, ids?.[0]),
  };
  const onRun =
    (handler: Handler, action?: RunAction) =>
    async (target?: RunTarget): Promise<void> => {
      const run = await list.choose(target, action);
      if (run) await handler(run, target?.itemIds);
    };
  const actionCommands = Object.entries(actions).map(
    ([action, handler]) => [`run.${action}`, onRun(handler, action as RunAction)] as const,
  );

  const commands = {
    ...Object.fromEntries(actionCommands),
    'run.start': start,
    'run.open': onRun(open),
    'run.showDetails': onRun((run, ids) => showDetails(run, ids?.[0] ?? '')),
    'run.runPlan': (file: vscode.Uri) => onRun(resume)({ runId: plans.runIdOf(file) }),
  };
  return vscode.Disposable.from(
    registerCommands(commands, log),
    list.onChange(offerInPalette),
    registerRunsTree(list),
    registerStatusBar(list),
    registerOutcomes(runtime),
    registerDocuments(runtime),
    list,
  );
}

/** The palette lists only the actions that apply to at least one run. */
function offerInPalette(runs: readonly Run[]): void {
  const actions = [...new Set(runs.flatMap(actionsFor))].join(' ');
  void vscode.commands.executeCommand('setContext', 'wheelhouse.runActions', actions);
}
