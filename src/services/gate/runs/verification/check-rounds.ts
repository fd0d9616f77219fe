import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckResult } from '../../../../shared/gate';
import type { CheckOutputs } from '../../../worktrees';
import { runChecks } from '../../checks';
import type { Baseline, RoundResult } from '../../guard/baseline';
import { reportPaths } from '../../guard/project-paths';
import type { GuardFindings, TamperGuard } from '../../guard/tamper-guard';
import { resolveEditedConflicts } from '../agent/task-conflicts';
import { hasHadTurn, setProgress, type RunRecord } from '../state/run-record';
import type { RunRepository } from '../state/run-repository';
import type { RunSession } from '../state/run-session';
import { RunStoppedError } from '../state/stop-reasons';
import { withCheck, withChecksPending, withFindings, withResult, withRound } from './round-results';
import type { RunSandbox } from './run-sandbox';

export interface CheckEnvironment {
  /** The log folder. It has a subfolder for each run, and in that one for each round. */
  readonly logs: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Runs the rounds of checks for a run, and stores their results and the guard's findings. */
export class CheckRounds {
  constructor(
    private readonly repository: RunRepository,
    private readonly guard: TamperGuard,
    private readonly environment: CheckEnvironment,
    private readonly sandbox: RunSandbox,
    private readonly outputs: CheckOutputs,
  ) {}

  /** Records which tests exist before the agent can touch them. Does nothing the second time. */
  async runBaseline(session: RunSession): Promise<void> {
    const { baseline } = session;
    if (baseline.tests) return;
    const fresh = await this.guard.runBaseline(baseline, () => this.runChecks(session, baseline, 'baseline'));
    session.update((record) => {
      this.repository.store.write(record.id, 'baseline', fresh);
      return withChecksPending(record);
    });
  }

  /** Like `runBaseline`, but stops the run if the sandbox blocks a check. A resume with the same fault proceeds. */
  async runBaselineInSandbox(session: RunSession): Promise<void> {
    const { baseline, record } = session;
    if (record.progress.sandboxFault === '') return;
    let results: CheckResult[] = [];
    const run = async (): Promise<CheckResult[]> =>
      (results = await this.runChecks(session, baseline, 'baseline'));
    // After a turn, a failure may be the agent's doing and not the sandbox's, so do not rerun the checks.
    const isFirst = !hasHadTurn(record) || !baseline.tests;
    const fresh = baseline.tests ? baseline : await this.guard.runBaseline(baseline, run);
    if (baseline.tests && isFirst) await run();
    const fault = (await this.sandbox.describeFaults(session, results, this.environment.env)).join('\n');
    if (fault !== '' && fault !== record.progress.sandboxFault) {
      session.update((now) => setProgress(now, { sandboxFault: fault }));
      const next = `Edit ${baseline.profilePath}, or install what the check would download, and resume the run.`;
      const message = `${fault}\n${next} If the failure is the work to be done, just resume it.`;
      throw new RunStoppedError('needsPerson', message);
    }
    session.update((now) => {
      this.repository.store.write(now.id, 'baseline', fresh);
      return setProgress(isFirst ? withChecksPending(now) : now, { sandboxFault: '' });
    });
  }

  /** Adds `loops` to the rounds used. Returns whether the checks ran on the same files as in the previous round. */
  async verify(session: RunSession, loops: 0 | 1): Promise<{ unchanged: boolean }> {
    const { baseline } = session;
    const previous = this.lastRound(session.runId);
    const name = loops ? `round-${session.record.used.loops + 1}` : 'verify';
    await resolveEditedConflicts(session);
    const run = (): Promise<CheckResult[]> => this.runChecks(session, baseline, name);
    const verification = await this.guard.verify(baseline, run, previous);
    const findings = await this.inspect(session.record, verification);
    session.update((record) => {
      this.repository.store.write(record.id, 'verification', verification);
      const used = { ...record.used, loops: record.used.loops + loops };
      return withFindings(withRound({ ...record, used }, verification), findings);
    });
    return { unchanged: verification.treeId === previous?.treeId };
  }

  inspect({ id, accepted }: RunRecord, verification = this.lastRound(id)): Promise<GuardFindings> {
    const acceptedIds = accepted.map((violation) => violation.id);
    return this.guard.inspect(this.repository.store.read(id, 'baseline'), verification, acceptedIds);
  }

  isOutdated({ runId, baseline }: RunSession): Promise<boolean> {
    return this.guard.isOutdated(baseline, this.lastRound(runId));
  }

  private lastRound(runId: string): RoundResult | undefined {
    return this.repository.store.read(runId, 'verification');
  }

  private async runChecks(session: RunSession, baseline: Baseline, name: string): Promise<CheckResult[]> {
    const { folder, profile } = baseline;
    const { logs, env } = this.environment;
    const { runId, signal } = session;
    await mkdir(join(logs, runId), { recursive: true, mode: 0o700 });
    const sandbox = await this.sandbox.options(session);
    session.update(withChecksPending);
    const logFolder = await mkdtemp(join(logs, runId, `${name}-`));
    this.outputs.addReports(folder, reportPaths(folder, profile));
    const results = await this.outputs.recordDuring(folder, () =>
      runChecks({
        ...sandbox,
        env,
        signal,
        root: folder,
        checks: profile.checks,
        logFolder,
        onStart: ({ id }) => session.update((record) => withCheck(record, id, { status: 'running' })),
        onResult: (result) => session.update((record) => withResult(record, result)),
      }),
    );
    if (signal.aborted) session.update(withChecksPending);
    signal.throwIfAborted();
    return results;
  }
}
