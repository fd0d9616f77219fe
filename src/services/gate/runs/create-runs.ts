import { messageOf } from '../../../shared/errors';
import type { Conversations } from '../../conversations/conversations';
import type { Git } from '../../git/git';
import type { Log } from '../../log';
import type { RunMessage } from '../../peers/messages';
import type { Peers } from '../../peers/peers';
import type { Snapshots } from '../../snapshots/snapshots';
import type { Roots } from '../../snapshots/types';
import type { Database } from '../../store/database';
import type { Leases } from '../../store/leases';
import { RunStore } from '../../store/run-store';
import type { Worktrees } from '../../worktrees/worktrees';
import type { Runs } from '../api';
import { Guard } from '../guard/guard';
import { BLOCKER_TOOL_SPEC, reportBlocker } from './blocker-tool';
import { Course } from './course';
import { Drivers } from './drivers';
import { Engine } from './engine';
import { Interventions } from './interventions';
import { Lanes } from './lanes';
import { News } from './news';
import { removeOldLogs } from './old-logs';
import { Opening } from './opening';
import { planAlone } from './planning';
import { Records } from './records';
import { Reopening } from './reopening';
import { Rounds, type CheckPlace } from './rounds';
import { TaskCopies } from './task-copies';
import { Views } from './views';
import { Work } from './work';

export interface RunsParts extends CheckPlace {
  readonly database: Database;
  readonly leases: Leases;
  readonly peers: Peers;
  /** How other processes name this one. */
  readonly label: string;
  readonly conversations: Conversations;
  readonly snapshots: Snapshots;
  readonly git: Git;
  readonly worktrees: Worktrees;
  readonly log: Log;
}

export interface RunService {
  readonly runs: Runs;
  /** What runs need of the snapshot store. */
  roots(): Roots;
  answerPeer(message: RunMessage): Promise<void>;
  /** Stops the runs that this process works on, ready to be resumed. */
  dispose(): Promise<void>;
}

/** Only wires. */
export function createRuns(parts: RunsParts): RunService {
  const { database, leases, peers, label, conversations, snapshots, git, worktrees, logs, log } = parts;
  const records = new Records(new RunStore(database));
  const drivers = new Drivers(leases, peers, label);
  const views = new Views(records, drivers);
  const news = new News(records, views, peers, log);
  const guard = new Guard(snapshots);
  const rounds = new Rounds(records, guard, parts);
  const lanes = new Lanes(conversations, new TaskCopies(git, worktrees, logs, log));
  const engine = new Engine(
    records,
    views,
    drivers,
    new Course(new Work(conversations, lanes), rounds),
    rounds,
  );
  const opening = new Opening(records, drivers, guard, conversations);
  const reopening = new Reopening(records, drivers, opening, rounds, conversations);
  const interventions = new Interventions(records, views, drivers, rounds, snapshots);

  conversations.tools.register({
    ...BLOCKER_TOOL_SPEC,
    call: (input, conversationId) => Promise.resolve(reportBlocker(records, input, conversationId)),
  });

  const runs: Runs = {
    onChange: news.onChange,
    onHalt: engine.onHalt,
    list: (folders) => views.list(folders),
    get: (runId) => views.get(runId),
    latest: (folder, name) => views.latest(folder, name),
    plan: (request, options) => planAlone(conversations, request, options),
    async create(request) {
      const runId = await opening.create(request);
      const openIds = records.store.open().map(({ id }) => id);
      await removeOldLogs(logs, openIds).catch((error: unknown) =>
        log.warn(`Old logs of runs could not be removed: ${messageOf(error)}`),
      );
      return views.require(runId);
    },
    reopen: async (request) => views.require(await reopening.reopen(request)),
    prepare: (runId, signal) => engine.prepare(runId, signal),
    drive: (runId, options) => engine.drive(runId, options),
    stop: (runId) => drivers.stop(runId),
    verify: (runId, signal) => engine.verify(runId, signal),
    judge: (runId) => engine.judge(runId),
    close: (runId) => engine.close(runId),
    setPlan: (runId, tasks) => interventions.setPlan(runId, tasks),
    block: (runId, blocker) => interventions.block(runId, blocker),
    unblock: (runId, options) => interventions.unblock(runId, options),
    decide: (runId, breachIds, decision) => interventions.decide(runId, breachIds, decision),
  };
  return {
    runs,
    roots: () => records.roots(),
    answerPeer: ({ type, runId }) => (type === 'stopRun' ? drivers.stopHere(runId) : news.hear(runId)),
    async dispose() {
      await drivers.dispose();
      await news.dispose();
    },
  };
}
