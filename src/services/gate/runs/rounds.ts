import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckResult } from '../../../shared/gate';
import type { CheckOutputs } from '../../worktrees/check-outputs';
import { runChecks } from '../checks';
import type { Guard, Inspection } from '../guard/guard';
import { reportPaths } from '../guard/project-paths';
import type { Baseline, Verification } from '../guard/state';
import { settleConflicts } from './conflicts';
import { Halted } from './halts';
import { hasHadTurn, withProgress, type RunRecord } from './record';
import type { Records } from './records';
import { afterRound, withCheck, withChecksPending, withFindings, withResult } from './results';
import type { RunSandbox } from './run-sandbox';
import type { Shift } from './shift';

export interface CheckPlace {
  /** The log folder. It has a subfolder for each run, and in that one for each round. */
  readonly logs: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Runs the rounds of checks for a run, and stores their results and the guard's findings. */
export class Rounds {
  constructor(
    private readonly records: Records,
    private readonly guard: Guard,
    private readonly place: CheckPlace,
    private readonly sandbox: RunSandbox,
    private readonly outputs: CheckOutputs,
  ) {}

  /** Records which tests exist before the agent can touch them. Does nothing the second time. */
  async rehearse(shift: Shift): Promise<void> {
    const { baseline } = shift;
    if (baseline.tests) return;
    const rehearsed = await this.guard.rehearse(baseline, () => this.runChecks(shift, baseline, 'baseline'));
    shift.update((record) => {
      this.records.store.write(record.id, 'baseline', rehearsed);
      return withChecksPending(record);
    });
  }

  /** Like `runBaseline`, but stops the run if the sandbox blocks a check. A resume with the same fault proceeds. */
  async rehearseInSandbox(shift: Shift): Promise<void> {
    const { baseline, record } = shift;
    if (record.progress.sandboxFault === '') return;
    let results: CheckResult[] = [];
    const run = async (): Promise<CheckResult[]> =>
      (results = await this.runChecks(shift, baseline, 'baseline'));
    // After a turn, a failure may be the agent's doing and not the sandbox's, so do not rerun the checks.
    const isFirst = !hasHadTurn(record) || !baseline.tests;
    const rehearsed = baseline.tests ? baseline : await this.guard.rehearse(baseline, run);
    if (baseline.tests && isFirst) await run();
    const fault = (await this.sandbox.faultsIn(shift, results, this.place.env)).join('\n');
    if (fault !== '' && fault !== record.progress.sandboxFault) {
      shift.update((now) => withProgress(now, { sandboxFault: fault }));
      const next = `Edit ${baseline.profilePath}, or install what the check would download, and resume the run.`;
      throw new Halted(
        'needsPerson',
        `${fault}\n${next} If the failure is the work to be done, just resume it.`,
      );
    }
    shift.update((now) => {
      this.records.store.write(now.id, 'baseline', rehearsed);
      return withProgress(isFirst ? withChecksPending(now) : now, { sandboxFault: '' });
    });
  }

  /** Adds `loops` to the rounds used. Returns whether the checks ran on the same files as in the previous round. */
  async verify(shift: Shift, loops: 0 | 1): Promise<{ unchanged: boolean }> {
    const { baseline } = shift;
    const previous = this.lastRound(shift.runId);
    const name = loops ? `round-${shift.record.used.loops + 1}` : 'verify';
    await settleConflicts(shift);
    const verification = await this.guard.verify(
      baseline,
      () => this.runChecks(shift, baseline, name),
      previous,
    );
    const findings = await this.inspect(shift.record, verification);
    shift.update((record) => {
      this.records.store.write(record.id, 'verification', verification);
      const used = { ...record.used, loops: record.used.loops + loops };
      return withFindings(afterRound({ ...record, used }, verification), findings);
    });
    return { unchanged: verification.treeId === previous?.treeId };
  }

  inspect({ id, accepted }: RunRecord, verification = this.lastRound(id)): Promise<Inspection> {
    const acceptedIds = accepted.map((breach) => breach.id);
    return this.guard.inspect(this.records.store.read(id, 'baseline'), verification, acceptedIds);
  }

  isOutdated({ runId, baseline }: Shift): Promise<boolean> {
    return this.guard.isOutdated(baseline, this.lastRound(runId));
  }

  private lastRound(runId: string): Verification | undefined {
    return this.records.store.read(runId, 'verification');
  }

  private async runChecks(shift: Shift, { folder, profile }: Baseline, name: string): Promise<CheckResult[]> {
    const { logs, env } = this.place;
    const { runId, signal } = shift;
    await mkdir(join(logs, runId), { recursive: true, mode: 0o700 });
    const sandbox = await this.sandbox.optionsFor(shift);
    shift.update(withChecksPending);
    const logFolder = await mkdtemp(join(logs, runId, `${name}-`));
    this.outputs.addReports(folder, reportPaths(folder, profile));
    const results = await this.outputs.during(folder, () =>
      runChecks({
        ...sandbox,
        env,
        signal,
        root: folder,
        checks: profile.checks,
        logFolder,
        onStart: ({ id }) => shift.update((record) => withCheck(record, id, { status: 'running' })),
        onResult: (result) => shift.update((record) => withResult(record, result)),
      }),
    );
    if (signal.aborted) shift.update(withChecksPending);
    signal.throwIfAborted();
    return results;
  }
}
