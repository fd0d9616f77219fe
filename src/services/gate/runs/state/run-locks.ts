import type { Disposable } from '../../../platform/events';
import { InputError } from '../../../platform/input-error';
import type { Leases } from '../../../platform/peers/leases';
import type { Peers } from '../../../platform/peers/peers';
import { CLOSED_WITH_PROCESS, RunStoppedError, STOPPED } from './stop-reasons';

/** The exclusive right to work on a run. Disposing of it releases the lock. */
export interface RunLock extends Disposable {
  /** Its abort reason is always a `RunStoppedError`. */
  readonly signal: AbortSignal;
  abort(reason: RunStoppedError): void;
}

/** One lock per run, across all processes. A second attempt to acquire it is refused, not queued. */
export class RunLocks {
  private readonly owned = new Map<string, { lock: RunLock; released: Promise<void> }>();
  private closing = false;

  constructor(
    private readonly leases: Leases,
    private readonly peers: Peers,
    private readonly label: string,
  ) {}

  async acquire(runId: string, signal?: AbortSignal): Promise<RunLock> {
    if (this.closing) throw new Error('Wheelhouse is closing.');
    if (this.owned.has(runId)) throw busyError(this.label);
    const abort = new AbortController();
    const released = Promise.withResolvers<void>();
    const stop = (): void => abort.abort(new RunStoppedError('stopped', STOPPED));
    const lock: RunLock = {
      signal: abort.signal,
      abort: (reason) => abort.abort(reason),
      dispose: () => {
        signal?.removeEventListener('abort', stop);
        this.owned.delete(runId);
        released.resolve();
        this.leases.release(leaseName(runId));
      },
    };
    this.owned.set(runId, { lock, released: released.promise });
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      await this.leases.tryAcquire(leaseName(runId), ({ label }) => {
        throw busyError(label);
      });
      return lock;
    } catch (error) {
      lock.dispose();
      throw error;
    }
  }

  async withLock<T>(runId: string, work: () => T | Promise<T>): Promise<T> {
    const lock = await this.acquire(runId);
    try {
      return await work();
    } finally {
      lock.dispose();
    }
  }

  /** Marks the run, and excludes nothing. */
  async whileDelivering<T>(runId: string, work: () => Promise<T>): Promise<T> {
    const name = deliveryLeaseName(runId);
    return (await this.leases.isOwned(name))
      ? work()
      : this.leases.withLease<T | Promise<T>>(name, work, work);
  }

  isDelivering(runId: string): Promise<boolean> {
    return this.leases.isOwned(deliveryLeaseName(runId));
  }

  async ownerLabel(runId: string): Promise<string | undefined> {
    return this.owned.has(runId) ? this.label : (await this.leases.otherOwner(leaseName(runId)))?.label;
  }

  /** Resolves when the work has ended, in whichever process. */
  async stop(runId: string): Promise<void> {
    const other = await this.leases.otherOwner(leaseName(runId));
    await (other ? this.peers.request(other, { type: 'stopRun', runId }) : this.stopLocal(runId));
  }

  async stopLocal(runId: string, message = STOPPED): Promise<void> {
    const entry = this.owned.get(runId);
    entry?.lock.abort(new RunStoppedError('stopped', message));
    await entry?.released;
  }

  async dispose(): Promise<void> {
    this.closing = true;
    const message = `${CLOSED_WITH_PROCESS} “${this.label}” closed. Resume it to go on.`;
    await Promise.all([...this.owned.keys()].map((runId) => this.stopLocal(runId, message)));
  }
}

function leaseName(runId: string): string {
  return `run:${runId}`;
}

function deliveryLeaseName(runId: string): string {
  return `run-delivery:${runId}`;
}

function busyError(label: string): InputError {
  return new InputError(`The run is active in “${label}”. Wait for it, or stop it.`);
}
