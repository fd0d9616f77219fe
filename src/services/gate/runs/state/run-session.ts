import { DAMAGED_RUN } from '../../conditions';
import type { Baseline } from '../../guard/baseline';
import { timeLimitError } from './run-limits';
import type { RunLock } from './run-locks';
import type { RunRecord } from './run-record';
import type { RunRepository } from './run-repository';
import { RunStoppedError } from './stop-reasons';

/** What running a round of checks needs of a run. */
export type RunHandle = Pick<RunSession, 'runId' | 'signal' | 'record' | 'baseline' | 'update'>;

/** One process's work on one run, from acquiring the lock until the run stops. */
export class RunSession {
  private countedUntil = performance.now();
  private deadline?: NodeJS.Timeout;
  private isTimed = false;

  constructor(
    readonly runId: string,
    private readonly repository: RunRepository,
    readonly lock: RunLock,
    readonly unattended: boolean,
    /** The outage that this session retries after. Cleared once the model answers. */
    public lastOutage?: string,
  ) {}

  get signal(): AbortSignal {
    return this.lock.signal;
  }

  /** Do not keep the result across an `await`: a person or the agent may block the run meanwhile. */
  get record(): RunRecord {
    return this.repository.require(this.runId);
  }

  get baseline(): Baseline {
    const baseline = this.repository.store.read(this.runId, 'baseline');
    if (!baseline) throw new RunStoppedError('failed', DAMAGED_RUN);
    return baseline;
  }

  /** Also adds the time since the last update to `used.seconds`, so that a kill loses little of it. */
  update(change: (record: RunRecord) => RunRecord): RunRecord {
    const elapsedMs = this.isTimed ? performance.now() - this.countedUntil : 0;
    this.countedUntil = performance.now();
    return this.repository.update(this.runId, (record) => {
      const seconds = Math.round(record.used.seconds * 1000 + elapsedMs) / 1000;
      return change({ ...record, used: { ...record.used, seconds } });
    });
  }

  /** From here on, time counts against the run's limit. */
  startClock(): void {
    const { limits, used, progress } = this.record;
    this.isTimed = true;
    this.countedUntil = performance.now();
    if (limits.totalSeconds === undefined) return;
    const reason = timeLimitError('run', progress.allowance.totalSeconds ?? limits.totalSeconds);
    this.deadline = setTimeout(() => this.lock.abort(reason), (limits.totalSeconds - used.seconds) * 1000);
  }

  dispose(): void {
    clearTimeout(this.deadline);
    this.lock.dispose();
  }
}
