import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckResult, Run } from '../../../shared/gate';
import { pathWithin } from '../../platform/files/paths';
import { InputError } from '../../platform/input-error';
import type { BranchRequest } from '../api';
import { BaseRevision } from '../copies/base-revision';
import type { Overrides } from '../copies/project-copy';
import type { Baseline } from '../guard/baseline';
import { existingFailures } from '../guard/check-starts';
import type { TamperGuard } from '../guard/tamper-guard';
import { loadProfile } from '../profiles';
import { newRecord } from './run-creator';
import { realRoot, toPublicRun } from './state/run-queries';
import { withEvent, type RunRecord } from './state/run-record';
import type { RunHandle } from './state/run-session';
import { describeUnmet, newStopReason, violationsText } from './state/stop-reasons';
import type { RoundJudge } from './verification/round-judge';
import {
  closeUnchanged,
  finishIfPassing,
  withChecksPending,
  withFindings,
  withRound,
} from './verification/round-results';
import type { CheckEnvironment, RoundRunner } from './verification/round-runner';

/** Judges the files of a checkout against a revision, as if a run had made the difference. No run is stored. */
export class BranchJudge {
  constructor(
    private readonly environment: CheckEnvironment,
    private readonly guard: TamperGuard,
    private readonly runner: RoundRunner,
    private readonly judge: RoundJudge,
  ) {}

  async judgeBranch(request: BranchRequest): Promise<Run> {
    const folder = await realRoot(request.folder);
    const base = await BaseRevision.resolve(this.environment.git, folder, request.base);
    const { path, content } = await base.readProfile(request.profile);
    const files = await base.differences();

    const name = `Changes since ${request.base}`;
    const blank = newRecord(
      { ...request, folder, name, objective: name, profilePath: path },
      { id: '', name: '', checks: [], protected: [] },
      [],
    );
    // The guard compares the profile with its file, so the base's version needs one.
    const profilePath = join(this.environment.logs, blank.id, path.split(/[\\/]/).at(-1) ?? '');
    await mkdir(join(this.environment.logs, blank.id), { recursive: true, mode: 0o700 });
    await writeFile(profilePath, content);
    const written = await loadProfile(profilePath).catch((error: Error) => {
      throw new InputError(error.message.replace(profilePath, () => `${path} in ${request.base}`));
    });
    const own = pathWithin(folder, path)?.replace(/[*?[\]{}()!]/g, '[$&]');
    const profile = { ...written, protected: [...written.protected, ...(own ? [own] : [])] };
    const record = {
      ...newRecord({ ...request, folder, name, objective: name, profilePath: path }, profile, []),
      id: blank.id,
    };
    const run = new UnstoredRun(record, request, await this.guard.freeze(folder, profile, profilePath));
    if (files.size === 0)
      return toPublicRun(closeUnchanged(record, `Nothing has changed since ${request.base}.`));

    await this.runBaseline(run, files);
    run.update((now) => withEvent(now, 'planned', 'workDone'));
    const { round } = await this.judge.judge(run, 'round');
    const findings = await this.guard.inspect(run.baseline, round, []);
    const judged = finishIfPassing(withFindings(withRound(run.record, round), findings));
    if (judged.halt) return toPublicRun(judged);
    const isHeld = round.passed && judged.breaches.length > 0;
    const message = isHeld ? `A person must decide. ${violationsText(judged)}` : describeUnmet(judged);
    return toPublicRun({ ...judged, halt: newStopReason(isHeld ? 'held' : 'failed', message) });
  }

  /** Freezes and runs the base in a copy, so that the checkout stays as it is. */
  private async runBaseline(run: UnstoredRun, files: Overrides): Promise<void> {
    const { folder, profile, profilePath } = run.baseline;
    const host = this.runner.experimentHost(run, run.baseline);
    host.onStep('Running the checks on the base');
    const copy = await host.makeCopy();
    try {
      await copy.override(files);
      const frozen = { ...(await this.guard.freeze(copy.folder, profile, profilePath)), ranInCopy: true };
      const checks = profile.checks.map((check) => copy.adapt(check, host.env));
      let results: CheckResult[] = [];
      const runChecks = async (): Promise<CheckResult[]> =>
        (results = await host.run('baseline', { root: copy.folder, copyOf: copy.source, checks }));
      run.baseline = { ...(await this.guard.runBaseline(frozen, runChecks)), folder };
      run.update((now) =>
        withChecksPending({
          ...now,
          step: undefined,
          existingFailures: existingFailures(run.baseline, results),
        }),
      );
    } finally {
      await copy.dispose();
    }
  }
}

class UnstoredRun implements RunHandle {
  readonly runId: string;
  readonly signal: AbortSignal;
  private readonly startedAt = Date.now();

  constructor(
    public record: RunRecord,
    private readonly request: BranchRequest,
    public baseline: Baseline,
  ) {
    this.runId = record.id;
    this.signal = request.signal;
  }

  update(change: (record: RunRecord) => RunRecord): RunRecord {
    const used = { ...this.record.used, seconds: (Date.now() - this.startedAt) / 1000 };
    this.record = change({ ...this.record, used });
    this.request.onChange?.(toPublicRun(this.record));
    return this.record;
  }
}
