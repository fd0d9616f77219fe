import { messageOf } from '../../../shared/errors';
import type { Conversations } from '../../conversations/conversations';
import type { Git } from '../../platform/git/git';
import type { Log } from '../../platform/log';
import type { RunMessage } from '../../platform/peers/messages';
import type { Peers } from '../../platform/peers/peers';
import type { Snapshots } from '../../snapshots/snapshots';
import type { Roots } from '../../snapshots/types';
import type { Database } from '../../platform/database/database';
import type { Leases } from '../../platform/peers/leases';
import { RunStore } from './run-store';
import { UndecidedStore } from './undecided-store';
import type { Worktrees } from '../../worktrees/worktrees';
import type { Runs } from '../api';
import { Guard } from '../guard/guard';
import { Baselines } from './baselines';
import { Trees } from '../guard/trees';
import { BLOCKER_TOOL_SPEC, reportBlocker } from './blocker-tool';
import type { WatchFolder } from './change-batches';
import { Course } from './course';
import { Drivers } from './drivers';
import { Engine } from './engine';
import { Interventions } from './interventions';
import { Lanes } from './lanes';
import { News } from './news';
import { removeOldCaches, removeOldLogs } from './old-logs';
import { Opening } from './opening';
import { Passes } from './passes';
import { planAlone } from './planning';
import { Records } from './records';
import { Reopening } from './reopening';
import { Rounds, type CheckPlace } from './rounds';
import { RunSandbox } from './run-sandbox';
import type { SandboxSource } from './sandbox-source';
import { TaskCopies } from './task-copies';
import { Undecided } from './undecided';
import { Views } from './views';
import { Work } from './work';

export interface RunsParts extends CheckPlace {
  readonly database: Database;
  readonly leases: Leases;
  readonly peers: Peers;
  /** The name that other processes show for this one. */
  readonly label: string;
  readonly conversations: Conversations;
  readonly snapshots: Snapshots;
  readonly git: Git;
  readonly worktrees: Worktrees;
  readonly sandbox: SandboxSource;
  readonly maskSecrets: (text: string) => string;
  readonly watchFolder?: WatchFolder;
  readonly log: Log;
}

export interface RunService {
  readonly runs: Runs;
  /** The snapshots and blobs that garbage collection must keep. */
  roots(): Roots;
  answerPeer(message: RunMessage): Promise<void>;
  /** Stops the runs that this process works on, ready to be resumed. */
  dispose(): Promise<void>;
}

export function createRuns(parts: RunsParts): RunService {
  const { database, leases, peers, label, conversations, snapshots, git, worktrees, logs, log } = parts;
  const records = new Records(new RunStore(database));
  const drivers = new Drivers(leases, peers, label);
  const views = new Views(records, drivers);
  const news = new News(records, views, peers, log);
  const guard = new Guard(snapshots);
  const undecided = new Undecided(new UndecidedStore(database), records, guard, git);
  const baselines = new Baselines(records, guard, undecided, worktrees);
  const rounds = new Rounds(
    records,
    guard,
    parts,
    new RunSandbox(parts.sandbox, conversations, worktrees, logs),
    worktrees.outputs,
  );
  const passes = new Passes(
    records,
    rounds,
    new Trees(snapshots),
    (id) => news.filesChanged(id),
    parts.watchFolder,
  );
  const lanes = new Lanes(conversations, new TaskCopies(git, worktrees, logs, log));
  const engine = new Engine(
    records,
    views,
    drivers,
    new Course(new Work(conversations, lanes), rounds, baselines, undecided),
    rounds,
    passes,
  );
  const opening = new Opening(records, drivers, baselines, conversations);
  const reopening = new Reopening(records, drivers, opening, conversations);
  const interventions = new Interventions(records, views, drivers, rounds, snapshots, undecided);
  worktrees.onApplied(({ from, into, files }) => undecided.carry(from, into, files));

  const masked = (input: unknown): unknown =>
    JSON.parse(JSON.stringify(input ?? null), (_key, value: unknown) =>
      typeof value === 'string' ? parts.maskSecrets(value) : value,
    );
  conversations.tools.register({
    ...BLOCKER_TOOL_SPEC,
    call: (input, conversationId) => Promise.resolve(reportBlocker(records, masked(input), conversationId)),
  });

  const runs: Runs = {
    onChange: news.onChange,
    onHalt: engine.onHalt,
    list: (folders) => views.list(folders),
    get: (runId) => views.get(runId),
    latest: (folder, name) => views.latest(folder, name),
    compare: (run, options) => passes.compare(run, options),
    compareNewest: (all, limit) => passes.compareNewest(all, limit),
    plan: (request, options) => planAlone(conversations, request, options),
    async create(request) {
      const runId = await opening.create(request);
      const openIds = records.store.open().map(({ id }) => id);
      await Promise.all([removeOldLogs(logs, openIds), removeOldCaches(parts.sandbox.dataFolder)]).catch(
        (error: unknown) => log.warn(`Old logs of runs could not be removed: ${messageOf(error)}`),
      );
      return views.require(runId);
    },
    reopen: async (request) => views.require(await reopening.reopen(request)),
    prepare: (runId, signal) => engine.prepare(runId, signal),
    configure: (runId, settings) => reopening.replaceSettings(runId, settings),
    drive: (runId, options) => engine.drive(runId, options),
    stop: (runId) => drivers.stop(runId),
    verify: (runId, signal) => engine.verify(runId, signal),
    judge: (runId) => engine.judge(runId),
    close: (runId) => engine.close(runId),
    setPlan: (runId, tasks) => interventions.setPlan(runId, tasks),
    block: (runId, blocker) => interventions.block(runId, blocker),
    unblock: (runId, options) => interventions.unblock(runId, options),
    undecidedIn: async (folder) => (await undecided.within(folder)).map(({ summary }) => summary),
    decide: (runId, breachIds, decision) => interventions.decide(runId, breachIds, decision),
  };
  return {
    runs,
    roots() {
      const roots = records.roots();
      return { ...roots, blobs: [...roots.blobs, ...undecided.blobs()] };
    },
    answerPeer: ({ type, runId }) => (type === 'stopRun' ? drivers.stopHere(runId) : news.hear(runId)),
    async dispose() {
      passes.dispose();
      await drivers.dispose();
      await news.dispose();
    },
  };
}
