import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { Services } from '../../services/create-services';
import type { RunRequest, Runs } from '../../services/gate';
import { isSameFolder } from '../../services/platform/files/paths';
import type { Worktree } from '../../services/worktrees';
import { capturedTexts, describeAttachment } from '../../shared/attachments';
import { firstLine } from '../../shared/format';
import type { Run } from '../../shared/runs';
import { accessForRun, type RunAccess } from '../../shared/run-access';
import { isDriven, isOpenRun } from '../../shared/status-label';
import { confirmCodexReady } from '../codex/connect';
import { revealFileError } from '../ui/open';
import { loadProfilesApi } from '../verification/profiles-api';
import { setUpWorktree } from '../worktrees/set-up-worktree';
import { askRunSetup, type RunPlace } from './run-setup';
import { ask, askObjective, confirmRunStart } from './start-questions';

const MAX_NAME_CHARS = 80;

/** Asks for a run's settings, and creates it. A typed objective is remembered until a run has been created. */
export class RunStarter {
  private draftObjective = '';

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** For the palette and the Runs view. `current` supplies only the model, the effort and the access. */
  async fromQuestions(services: Services, current: Conversation): Promise<Run | undefined> {
    const folder = await ask.folder('A gated run');
    return folder === undefined ? undefined : (await this.create(services, current, { folder }))?.run;
  }

  /** The draft becomes the objective, and its attachments the prompt. */
  async fromComposer(services: Services, conversation: Conversation): Promise<Run | undefined> {
    const { composer, state } = conversation;
    const { folder, attachments } = state;
    const { draft } = composer;
    const prompt = attachments.map(describeAttachment).join('\n\n');
    const captured = capturedTexts(attachments).join('\n\n') || undefined;
    const started = await this.create(services, conversation, {
      folder,
      objective: draft.trim(),
      prompt,
      captured,
    });
    if (!started) return undefined;
    if (composer.draft === draft) composer.setDraft('');
    for (const { id } of attachments) composer.detach(id);
    return started.run;
  }

  /** The whole plan becomes the objective, so that the reviewer judges the work by it. */
  async fromPlan(services: Services, conversation: Conversation, plan: string): Promise<Run | undefined> {
    const { folder, project } = conversation.state;
    if (project === undefined) throw new Error('A gated run needs a project. This conversation has none.');
    const objective = plan.trim().replace(/^#+\s+/, '');
    const [title] = objective.split('\n', 1);
    return (await this.create(services, conversation, { folder, objective, title }))?.run;
  }

  /** Undefined if the user cancels. Several attempts start by themselves, and give no `run` to drive. */
  private async create(
    services: Services,
    from: Conversation,
    {
      folder,
      prompt,
      captured,
      ...given
    }: Pick<RunRequest, 'folder' | 'prompt' | 'captured'> & { objective?: string; title?: string },
  ): Promise<{ run?: Run } | undefined> {
    if (!(await confirmCodexReady(services.codex))) return undefined;
    const objective = given.objective || (await askObjective(this.draftObjective));
    if (!objective) return undefined;
    if (!given.objective) this.draftObjective = objective;

    const { loadProfile, profileFile, saveProfile } = loadProfilesApi(this.context);
    const setup = await askRunSetup(services, folder);
    if (!setup) return undefined;
    const { place, profile: chosen, templatePath } = setup;
    const isNew = typeof chosen !== 'string';
    const profilePath = isNew ? profileFile(folder) : chosen;
    const profile = isNew ? chosen : await loadProfile(chosen).catch(revealFileError);

    const name = firstLine(given.title ?? objective, MAX_NAME_CHARS);
    const { model, effort } = from.state.settings;
    const { access, notice } = await chooseAccess(services, from, folder);
    const open = place === 'here' ? await openRunIn(services.runs, folder, name) : undefined;
    const notes = [notice ?? [], place === 'here' ? [] : await services.results.notesOnStart(folder)].flat();
    const mode = await confirmRunStart({ name, folder }, profile, {
      open,
      notes,
      canPlanOnly: place !== 'attempts',
    });
    if (!mode) return undefined;
    if (isNew) await saveProfile(profilePath, chosen.text);

    const work = { folder, name, objective, prompt, captured, profilePath, templatePath };
    const request = { ...work, ...mode, model, effort, access, force: open !== undefined };
    const started = await createAt(services, place, request).catch(revealFileError);
    if (started && !given.objective) this.draftObjective = '';
    return started;
  }
}

async function createAt(
  { runs, results, checkouts }: Services,
  place: RunPlace,
  request: RunRequest,
): Promise<{ run?: Run } | undefined> {
  switch (place) {
    case 'here':
      return { run: await runs.create(request) };
    case 'worktree': {
      const prepare = (worktree: Worktree): Promise<Worktree> => setUpWorktree(checkouts.worktrees, worktree);
      return { run: await results.createInWorktree(request, { prepare }) };
    }
    case 'attempts':
      return (await vscode.commands.executeCommand<boolean>('wheelhouse.attempts.create', request))
        ? {}
        : undefined;
  }
}

/** Only a read-only chat needs Codex to be asked what it is configured with. */
async function chooseAccess(
  { codex }: Services,
  { state }: Conversation,
  folder: string,
): Promise<RunAccess> {
  const { access } = state.settings;
  const options = access === 'read-only' ? await codex.policies.options(codex.server, folder) : undefined;
  return accessForRun(access, options?.configured ?? 'default');
}

/** An open run that works on the same files. One of the same name comes first. */
async function openRunIn(runs: Runs, folder: string, name: string): Promise<Run | undefined> {
  const open = (await runs.listWaiting()).filter((run) => isOpenRun(run) && isSameFolder(run.folder, folder));
  return (
    open.find((run) => run.name === name) ?? open.find((run) => run.startedBy === undefined || isDriven(run))
  );
}
