import type * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { Services } from '../../services/create-services';
import { describeAttachment } from '../../shared/attachments';
import { firstLine } from '../../shared/format';
import type { Run } from '../../shared/gate';
import { isOpenRun } from '../../shared/status-label';
import { revealFileError } from '../ui/open';
import { loadProfilesApi } from '../verification/profiles-api';
import { ask, askObjective, askPlan, askProfile, confirmRunStart } from './start-questions';

const MAX_NAME_CHARS = 80;

/** Asks for a run's settings, and creates it. A typed objective is remembered until a run has been created. */
export class RunStarter {
  private draftObjective = '';

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** For the palette and the Runs view. `current` supplies only the model and the effort. */
  async fromQuestions(services: Services, current: Conversation): Promise<Run | undefined> {
    const folder = await ask.folder('A gated run');
    return folder === undefined ? undefined : this.create(services, current, { folder });
  }

  /** The draft becomes the objective, and its attachments the prompt. */
  async fromComposer(services: Services, conversation: Conversation): Promise<Run | undefined> {
    const { composer, state } = conversation;
    const { folder, attachments } = state;
    const { draft } = composer;
    const prompt = attachments.map(describeAttachment).join('\n\n');
    const run = await this.create(services, conversation, { folder, objective: draft.trim(), prompt });
    if (!run) return undefined;
    if (composer.draft === draft) composer.setDraft('');
    for (const { id } of attachments) composer.detach(id);
    return run;
  }

  private async create(
    services: Services,
    from: Conversation,
    { folder, prompt, ...given }: { folder: string; objective?: string; prompt?: string },
  ): Promise<Run | undefined> {
    const objective = given.objective || (await askObjective(this.draftObjective));
    if (!objective) return undefined;
    if (!given.objective) this.draftObjective = objective;

    const { runs } = services;
    const { loadProfile, profileFile, saveProfile } = loadProfilesApi(this.context);
    const chosen = await askProfile(services, folder);
    if (chosen === undefined) return undefined;
    const isNew = typeof chosen !== 'string';
    const profilePath = isNew ? profileFile(folder) : chosen;
    const profile = isNew ? chosen : await loadProfile(chosen).catch(revealFileError);
    const plan = await askPlan(folder, isNew);
    if (!plan) return undefined;

    const name = firstLine(objective, MAX_NAME_CHARS);
    const latest = [await runs.latest(folder, name), await runs.latest(folder)];
    const open = latest.find((run) => run && isOpenRun(run));
    const mode = await confirmRunStart({ name, folder }, profile, open);
    if (!mode) return undefined;
    if (isNew) await saveProfile(profilePath, chosen.text);

    const { model, effort } = from.state.settings;
    const request = {
      folder,
      name,
      objective,
      prompt,
      profilePath,
      model,
      effort,
      force: open !== undefined,
    };
    const run = await runs.create({ ...request, ...plan, ...mode }).catch(revealFileError);
    if (!given.objective) this.draftObjective = '';
    return run;
  }
}
