import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { RunRequest } from '../../services/gate';
import { groupActions, groupStatusLabel, type AttemptGroup, type GroupAction } from '../../shared/attempts';
import { firstLine } from '../../shared/format';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands, reportError } from '../ui/commands';
import { workspaceFolders } from '../ui/current-editor';
import { confirm, inform } from '../ui/dialogs';
import { escapeIcons } from '../ui/escape';
import type { EditorLog } from '../ui/log';
import { revealFileError } from '../ui/open';
import { approveSetup } from '../worktrees/set-up-worktree';
import { notifyAttemptsEnded } from './attempts-notifications';
import { ATTEMPTS_VIEW, AttemptsPanels } from './attempts-panels';
import { askAttempts } from './attempts-questions';
import { registerAttemptFiles } from './compare-attempts';

type GroupArgs = { readonly groupId?: string };

export function registerAttempts(
  runtime: EditorRuntime,
  extensionUri: vscode.Uri,
  log: EditorLog,
): vscode.Disposable {
  const panels = new AttemptsPanels(() => runtime.services.attempts, extensionUri);
  const withGroup =
    (handler: (group: AttemptGroup, services: Services) => unknown, action?: GroupAction) =>
    async (target?: GroupArgs): Promise<void> => {
      const { services } = runtime;
      const group = await chooseGroup(services, target?.groupId, action);
      if (group) await handler(group, services);
    };

  /** Resolves with whether the attempts were created, so that the caller knows to clear its draft. */
  async function create(request: RunRequest): Promise<boolean> {
    const { services } = runtime;
    const group = await askAndCreate(services, request);
    if (!group) return false;
    panels.show(group.id);
    await startInBackground(services, group.id).catch((error: unknown) => void reportError(error, log));
    return true;
  }

  const commands = {
    'attempts.open': withGroup(({ id }) => panels.show(id)),
    'attempts.stop': withGroup(({ id }, { attempts }) => attempts.stop(id), 'stop'),
    'attempts.resume': withGroup(resume, 'resume'),
    'attempts.abandon': withGroup(abandon, 'abandon'),
  };
  return vscode.Disposable.from(
    registerCommands(commands, log),
    vscode.commands.registerCommand('wheelhouse.attempts.create', create),
    registerAttemptFiles(runtime),
    vscode.window.registerWebviewPanelSerializer(ATTEMPTS_VIEW, panels),
    runtime.whenLoaded((services) =>
      services.background.onEnded((end) =>
        notifyAttemptsEnded(services, end).catch((error: unknown) => reportError(error, log)),
      ),
    ),
  );
}

async function askAndCreate(services: Services, request: RunRequest): Promise<AttemptGroup | undefined> {
  const asked = await askAttempts(services, request);
  const setup = asked && (await askSetup(services, request.folder));
  if (!asked || !setup) return undefined;
  return services.attempts.create({ ...asked, skipsSetup: setup === 'skip' }).catch(revealFileError);
}

/** The background process cannot ask about a setup command, so that is done here, once for all attempts. */
async function askSetup(
  { checkouts: { worktrees } }: Services,
  folder: string,
): Promise<'run' | 'skip' | undefined> {
  const repository = await worktrees.repositoryRoot(folder);
  let isCancelled = false;
  return worktrees
    .confirmSetup(folder, async (command, previous) => {
      const answer = await approveSetup(repository, command, previous);
      isCancelled = !answer;
      return answer;
    })
    .catch((error: unknown) => (isCancelled ? undefined : revealFileError(error)));
}

async function startInBackground({ background, attempts }: Services, id: string): Promise<void> {
  await background.start({ kind: 'attempts', id }).catch(async (error: unknown) => {
    // Without a process they would look as if they were about to start.
    if ((await attempts.get(id))?.ownerLabel === undefined) await attempts.stop(id);
    throw error;
  });
}

async function resume({ id, folder, attempts }: AttemptGroup, services: Services): Promise<void> {
  const setup = attempts.every(({ run }) => run) ? 'run' : await askSetup(services, folder);
  if (!setup) return;
  await services.attempts.reopen(id, { skipsSetup: setup === 'skip' });
  await startInBackground(services, id);
}

async function abandon({ id, name }: AttemptGroup, { attempts }: Services): Promise<void> {
  const detail =
    'They stop, and none can be resumed or chosen. Their worktrees go by themselves later. Your checkout stays as it is.';
  if (await confirm(`Abandon all attempts at “${firstLine(name, 80)}”?`, detail, 'Abandon'))
    await attempts.abandon(id);
}

/** The palette names no group, so it asks, unless only one applies. */
async function chooseGroup(
  { attempts }: Services,
  groupId: string | undefined,
  action: GroupAction | undefined,
): Promise<AttemptGroup | undefined> {
  if (groupId !== undefined) return attempts.get(groupId);
  const groups = (await attempts.list(workspaceFolders())).filter(
    (group) => !action || groupActions(group).includes(action),
  );
  if (
    groups.length === 0 &&
    (await inform(`There are no attempts to ${action ?? 'show'}.`, 'Start Gated Run'))
  )
    await vscode.commands.executeCommand('wheelhouse.run.start');
  if (groups.length < 2) return groups[0];
  const items = groups.map((group) => ({
    group,
    label: escapeIcons(firstLine(group.name)),
    description: groupStatusLabel(group).label,
    detail: escapeIcons(group.message),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which attempts?' }))?.group;
}
