import { randomBytes } from 'node:crypto';
import type { TurnSettings } from '../../../shared/conversation';
import type { RunTask } from '../../../shared/gate';
import type { Conversations } from '../../conversations/conversations';
import { InputError } from '../../platform/input-error';
import { requireFolder } from '../../platform/files/require-folder';
import type { RunRequest } from '../api';
import type { Profile } from '../profile-types';
import { loadProfile, loadTemplate } from '../profiles';
import { createConversation } from './agent';
import type { Baselines } from './baselines';
import type { Drivers } from './drivers';
import { haltOf } from './halts';
import { DEFAULT_LIMITS, mergeLimits } from './limits';
import { advance, pendingChecks, withProgress, type RunRecord } from './record';
import { sameName, type Records } from './records';
import { checkWording } from './request';
import { asPending } from './schedule';
import { rootOf } from './views';

/** What a new run takes over from an earlier one of the same name. The request's template overrides `tasks`. */
export interface Inheritance {
  readonly tasks?: readonly RunTask[];
  readonly conversationId?: string;
  /** The id of a run whose agent may have changed the profile, which a person has read since. */
  readonly approvesProfileOf?: string;
}

export class Opening {
  constructor(
    private readonly records: Records,
    private readonly drivers: Drivers,
    private readonly baselines: Baselines,
    private readonly conversations: Conversations,
  ) {}

  async create(request: RunRequest, inherited: Inheritance = {}): Promise<string> {
    const { folder, profilePath, templatePath, force = false } = request;
    checkWording(request);
    await requireFolder(folder);
    const profile = await loadProfile(profilePath);
    const tasks = templatePath ? asPending(await loadTemplate(templatePath)) : (inherited.tasks ?? []);
    const record = newRecord(request, profile, tasks);
    const { id, name, createdAt, progress } = record;
    const root = await rootOf(folder);

    // Stop the superseded runs' agents before the files are frozen.
    for (const rival of this.rivals(root, name, force)) await this.drivers.stop(rival.id);
    this.baselines.refuseDoubtedProfile(profile, profilePath, inherited.approvesProfileOf);
    const baseline = await this.baselines.freeze(folder, profile, profilePath);
    const { store } = this.records;
    store.atomically(() => {
      const rivals = this.rivals(root, name, force);
      const conversationId =
        inherited.conversationId ?? createConversation(this.conversations, folder, progress.settings).id;
      store.add({ id, root, name, createdAt });
      store.write(id, 'baseline', baseline);
      store.write(id, 'record', { ...record, conversationId });
      for (const rival of rivals) this.records.update(rival.id, (old) => supersede(old, id));
    });
    this.records.announce(id);
    return id;
  }

  /** The open runs that the new one supersedes. Throws if any run is open, unless forced. */
  private rivals(root: string, name: string, force: boolean): RunRecord[] {
    const open = this.records.open(root);
    if (open[0] && !force) {
      const next = 'Resume it, or force the start of a new one: `wheelhouse resume`, or `run --force`.';
      throw new InputError(`The run “${open[0].name}” is still open in this folder. ${next}`);
    }
    return open.filter((other) => sameName(other.name, name));
  }
}

function supersede(record: RunRecord, supersededBy: string): RunRecord {
  const halt = haltOf(
    'stopped',
    'A newer run of the same name has taken this one’s place. Go on with that one.',
  );
  return withProgress({ ...advance(record, 'superseded'), supersededBy, halt }, { driven: false });
}

function newRecord(request: RunRequest, profile: Profile, tasks: readonly RunTask[]): RunRecord {
  const { folder, objective, prompt = '', model, effort, access = 'default', planOnly = false } = request;
  const settings: TurnSettings = { model, effort, access };
  const limits = mergeLimits(DEFAULT_LIMITS, request.limits);
  const now = Date.now();
  return {
    folder,
    objective,
    prompt,
    tasks,
    limits,
    createdAt: now,
    updatedAt: now,
    failures: [],
    blockers: [],
    outputs: [],
    breaches: [],
    accepted: [],
    gate: [],
    id: `run-${randomBytes(6).toString('hex')}`,
    name: (request.name ?? objective).trim(),
    status: 'PLANNING',
    profile: { id: profile.id, name: profile.name, path: request.profilePath },
    checks: pendingChecks(profile),
    used: { loops: 0, seconds: 0, tokens: 0 },
    progress: {
      settings,
      planOnly,
      allowance: limits,
      driven: false,
      inTurn: false,
      wording: 1,
      wordingTold: 0,
      context: request.context,
      variables: request.variables,
      hasAgent: tasks.some(({ status }) => status !== 'pending'),
      turns: [],
      lanes: [],
      failedOn: [],
      rejections: [],
      conflicts: [],
    },
  };
}
