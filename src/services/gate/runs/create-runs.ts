import { messageOf } from '../../../shared/errors';
import type { Codex } from '../../codex/setup';
import type { Conversations } from '../../conversations';
import type { Database } from '../../platform/database/database';
import { InputError } from '../../platform/input-error';
import type { FromPlatform } from '../../platform/platform';
import type { GcRoots, Snapshots } from '../../snapshots';
import type { Worktrees } from '../../worktrees';
import type { Runs } from '../api';
import { TamperGuard } from '../guard/tamper-guard';
import { AgentSteps } from './agent/agent-steps';
import { BLOCKER_TOOL_SPEC, reportBlocker } from './agent/blocker-tool';
import { ParallelTasks } from './agent/parallel-tasks';
import { planWithoutRun } from './agent/planning';
import { requireAgent } from './agent/require-agent';
import { Reviewer } from './agent/reviewer';
import { TaskWorktrees } from './agent/task-worktrees';
import { BranchJudge } from './branch-judge';
import { CrossTester } from './cross-tester';
import { RunAbandoner } from './run-abandoner';
import { RunCreator } from './run-creator';
import { RunEdits } from './run-edits';
import { RunEngine } from './run-engine';
import { RunFinisher } from './run-finisher';
import { RunLoop } from './run-loop';
import { RunResumer } from './run-resumer';
import { removeOldCaches, removeOldLogs } from './state/old-logs';
import { RunEvents } from './state/run-events';
import { RunLocks } from './state/run-locks';
import { RunQueries, toPublicRun } from './state/run-queries';
import { RunRepository } from './state/run-repository';
import { RunStore } from './state/run-store';
import { RunWorktrees } from './state/run-worktrees';
import { BaselineBuilder } from './verification/baseline-builder';
import type { WatchFolder } from './verification/change-batcher';
import { CheckRounds } from './verification/check-rounds';
import { PassComparer } from './verification/pass-comparer';
import { RoundJudge } from './verification/round-judge';
import { RoundRunner, type CheckEnvironment } from './verification/round-runner';
import { RunSandbox } from './verification/run-sandbox';
import { UndecidedChanges } from './verification/undecided-changes';
import { UndecidedStore } from './verification/undecided-store';

export interface RunsParts
  extends CheckEnvironment, FromPlatform<'database' | 'leases' | 'peers' | 'label' | 'log'> {
  readonly conversations: Conversations;
  readonly snapshots: Snapshots;
  readonly worktrees: Worktrees;
  readonly codex: Codex;
  readonly maskSecrets: (text: string) => string;
  readonly watchFolder?: WatchFolder;
}

export interface RunService {
  readonly runs: Runs;
  readonly crossTester: CrossTester;
  /** Stops the runs that this process works on, ready to be resumed. */
  dispose(): Promise<void>;
}

export function createRuns(parts: RunsParts): RunService {
  const { database, leases, peers, label, conversations, snapshots, git, worktrees, logs, log } = parts;
  const repository = new RunRepository(new RunStore(database));
  const locks = new RunLocks(leases, peers, label);
  const runWorktrees = new RunWorktrees(repository, worktrees);
  const queries = new RunQueries(repository, locks, runWorktrees);
  const events = new RunEvents(repository, queries, peers, log);
  const guard = new TamperGuard(snapshots);
  const undecided = new UndecidedChanges(new UndecidedStore(database), repository, guard, git);
  const baselines = new BaselineBuilder(repository, guard, undecided, worktrees);
  const sandbox = new RunSandbox(parts.codex, conversations, worktrees, logs, parts.env);
  const runner = new RoundRunner(parts, sandbox, worktrees.outputs, guard.trees);
  const judge = new RoundJudge(runner, guard, snapshots);
  const rounds = new CheckRounds(repository, guard, runner, judge, sandbox);
  const finisher = new RunFinisher(
    repository,
    rounds,
    judge,
    runner,
    new Reviewer(conversations, parts.maskSecrets),
  );
  const branches = new BranchJudge(git, guard, runner, judge);
  const onInvalidated = (runId: string): void => events.onFilesChange(runId);
  const comparer = new PassComparer(repository, rounds, guard.trees, onInvalidated, parts.watchFolder);
  const parallelTasks = new ParallelTasks(conversations, new TaskWorktrees(git, worktrees, logs, log));
  const loop = new RunLoop(
    new AgentSteps(conversations, parallelTasks),
    rounds,
    finisher,
    baselines,
    undecided,
  );
  const engine = new RunEngine(repository, queries, locks, loop, rounds, comparer, undecided);
  const creator = new RunCreator(repository, locks, baselines, conversations);
  const resumer = new RunResumer(repository, locks, creator, conversations);
  const edits = new RunEdits(repository, queries, locks, rounds, snapshots, undecided);
  const abandoner = new RunAbandoner(repository, queries, locks, undecided, worktrees);
  peers.on('stopRun', ({ runId }) => locks.stopLocal(runId));
  peers.on('runChanged', ({ runId }) => events.onPeerChange(runId));
  worktrees.onChange(() => runWorktrees.takeChanged().forEach(onInvalidated));
  worktrees.onApplied(({ from, into, files }) => undecided.onWorktreeApplied(from, into, files));

  const masked = (input: unknown): unknown =>
    JSON.parse(JSON.stringify(input ?? null), (_key, value: unknown) =>
      typeof value === 'string' ? parts.maskSecrets(value) : value,
    );
  conversations.tools.register({
    ...BLOCKER_TOOL_SPEC,
    call: (input, conversationId) =>
      Promise.resolve(reportBlocker(repository, masked(input), conversationId)),
  });

  const runs: Runs = {
    onChange: events.onChange,
    onStopped: engine.onStopped,
    list: (folders) => queries.list(folders),
    listWaiting: () => queries.listWaiting(),
    get: (runId) => queries.get(runId),
    latest: (folder, name) => queries.latest(folder, name),
    compare: (run, options) => comparer.compare(run, options),
    compareNewest: (all, limit) => comparer.compareNewest(all, limit),
    testResults: (runId) => repository.store.read(runId, 'tests') ?? [],
    judgeBranch: (request) => branches.judgeBranch(request),
    requireAgent: () => requireAgent(parts.codex.setup),
    plan: (request, options) => planWithoutRun(conversations, request, options),
    async create(request) {
      const runId = await creator.create(request);
      const openIds = repository.store.open().map(({ id }) => id);
      await Promise.all([removeOldLogs(logs, openIds), removeOldCaches(sandbox.dataFolder)]).catch(
        (error: unknown) => log.warn(`Old logs of runs could not be removed: ${messageOf(error)}`),
      );
      return queries.require(runId);
    },
    reopen: async (request) => queries.require(await resumer.reopen(request)),
    prepare: (runId, signal) => engine.prepare(runId, signal),
    configure: (runId, settings) => resumer.replaceSettings(runId, settings),
    drive: (runId, options) => engine.drive(runId, options),
    stop: (runId) => locks.stop(runId),
    abandon: (runId, reason) => abandoner.abandon(runId, reason),
    isLastInFolder: (runId) => repository.isLastInFolder(runId),
    readPass(runId) {
      const record = repository.require(runId);
      if (record.status !== 'FINISHED') throw new InputError(`The run “${record.name}” has not passed.`);
      return { run: toPublicRun(record), outputs: rounds.lastRound(runId)?.outputs ?? [] };
    },
    whileDelivering: (runId, work) =>
      locks.whileDelivering(runId, work).finally(() => repository.notifyWrite(runId)),
    readResult: (runId) => repository.result(runId),
    updateResult: (runId, changes) => repository.updateResult(runId, changes),
    verify: (runId, signal) => engine.verify(runId, signal),
    judge: (runId) => engine.judge(runId),
    close: (runId) => engine.close(runId),
    setPlan: (runId, tasks) => edits.setPlan(runId, tasks),
    block: (runId, blocker) => edits.block(runId, blocker),
    unblock: (runId, options) => edits.unblock(runId, options),
    undecidedIn: async (folder) => (await undecided.within(folder)).map(({ summary }) => summary),
    decide: (runId, violationIds, decision, reason) => edits.decide(runId, violationIds, decision, reason),
  };
  return {
    runs,
    crossTester: new CrossTester(repository, judge, runner),
    async dispose() {
      comparer.dispose();
      await locks.dispose();
      await events.dispose();
    },
  };
}

/** The snapshots and blobs of runs and of undecided changes, which garbage collection must keep. */
export function gateRoots(database: Database): GcRoots {
  const roots = new RunRepository(new RunStore(database)).roots();
  const undecided = new UndecidedStore(database).all().flatMap(({ before }) => before?.blob ?? []);
  return { ...roots, blobs: [...roots.blobs, ...undecided] };
}
