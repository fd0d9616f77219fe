import type { RunWait } from '../../../../shared/gate';
import type { OnApproval } from '../../../../shared/prompts';
import { DAMAGED_RUN } from '../../conditions';
import type { Baseline } from '../../guard/baseline';
import { timeLimitError } from './run-limits';
import type { RunLock } from './run-locks';
import type { RunRecord } from './run-record';
import type { RunRepository } from './run-repository';
import { RunStoppedError } from './stop-reasons';
import { WorkClock } from './work-clock';

/** What running a round of checks needs of a run. */
export type RunHandle = Pick<RunSession, 'runId' | 'signal' | 'record' | 'baseline' | 'update'>;

/** One process's work on one run, from acquiring the lock until the run stops. */
export class RunSession {
  /** The conversations that are at work for the run, and what each waits for. */
  private readonly waits = new Map<string, RunWait | undefined>();
  private clock?: WorkClock;
  private storedMs = 0;

  constructor(
    readonly runId: string,
    private readonly repository: RunRepository,
    readonly lock: RunLock,
    readonly onApproval: OnApproval,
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
    const elapsedMs = (this.clock?.elapsedMs ?? 0) - this.storedMs;
    this.storedMs += elapsedMs;
    const waits = [...this.waits.values()];
    const waiting = waits.find((wait) => wait?.kind === 'prompt') ?? waits.find(Boolean);
    return this.repository.update(this.runId, (record) => {
      const seconds = Math.round(record.used.seconds * 1000 + elapsedMs) / 1000;
      return change({ ...record, waiting, used: { ...record.used, seconds } });
    });
  }

  /** From here on, time counts against the run's limit. */
  startClock(): void {
    const { limits, used, progress } = this.record;
    const { totalSeconds } = limits;
    const limit =
      totalSeconds === undefined
        ? undefined
        : {
            ms: (totalSeconds - used.seconds) * 1000,
            onReached: () =>
              this.lock.abort(timeLimitError('run', progress.allowance.totalSeconds ?? totalSeconds)),
          };
    this.clock = new WorkClock(limit);
    this.clock.setRunning(true);
  }

  /** Records that a conversation is at work for the run, and what it waits for, if anything. */
  setWait(conversationId: string, wait: RunWait | undefined): void {
    const before = this.waits.get(conversationId);
    this.waits.set(conversationId, wait);
    this.pauseClockIfAllWait();
    if (wait !== before) this.update((record) => record);
  }

  endWork(conversationId: string): void {
    const wasWaiting = this.waits.get(conversationId) !== undefined;
    this.waits.delete(conversationId);
    this.pauseClockIfAllWait();
    if (wasWaiting) this.update((record) => record);
  }

  dispose(): void {
    this.clock?.setRunning(false);
    this.lock.dispose();
  }

  /** While one parallel task waits, another may still work. */
  private pauseClockIfAllWait(): void {
    this.clock?.setRunning(this.waits.size === 0 || [...this.waits.values()].includes(undefined));
  }
}
