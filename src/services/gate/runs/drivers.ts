import type { Disposable } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { Peers } from '../../platform/peers/peers';
import type { Leases } from '../../platform/peers/leases';
import { Halted, STOPPED } from './halts';

/** The exclusive right to work on a run. Disposing of it releases the lock. */
export interface Claim extends Disposable {
  /** Its abort reason is always a `RunStoppedError`. */
  readonly signal: AbortSignal;
  halt(reason: Halted): void;
}

/** One lock per run, across all processes. A second attempt to acquire it is refused, not queued. */
export class Drivers {
  private readonly here = new Map<string, { claim: Claim; released: Promise<void> }>();
  private closing = false;

  constructor(
    private readonly leases: Leases,
    private readonly peers: Peers,
    private readonly label: string,
  ) {}

  async claim(runId: string, signal?: AbortSignal): Promise<Claim> {
    if (this.closing) throw new Error('Wheelhouse is closing.');
    if (this.here.has(runId)) throw busy(this.label);
    const abort = new AbortController();
    const released = Promise.withResolvers<void>();
    const stop = (): void => abort.abort(new Halted('stopped', STOPPED));
    const claim: Claim = {
      signal: abort.signal,
      halt: (reason) => abort.abort(reason),
      dispose: () => {
        signal?.removeEventListener('abort', stop);
        this.here.delete(runId);
        released.resolve();
        this.leases.release(leaseOf(runId));
      },
    };
    this.here.set(runId, { claim, released: released.promise });
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      const other = await this.leases.acquire(leaseOf(runId));
      if (other) throw busy(other.label);
      return claim;
    } catch (error) {
      claim.dispose();
      throw error;
    }
  }

  async hold<T>(runId: string, work: () => T | Promise<T>): Promise<T> {
    const claim = await this.claim(runId);
    try {
      return await work();
    } finally {
      claim.dispose();
    }
  }

  async labelOf(runId: string): Promise<string | undefined> {
    return this.here.has(runId) ? this.label : (await this.leases.otherHolder(leaseOf(runId)))?.label;
  }

  /** Resolves when the work has ended, in whichever process. */
  async stop(runId: string): Promise<void> {
    const other = await this.leases.otherHolder(leaseOf(runId));
    await (other ? this.peers.ask(other, { type: 'stopRun', runId }) : this.stopHere(runId));
  }

  async stopHere(runId: string, message = STOPPED): Promise<void> {
    const held = this.here.get(runId);
    held?.claim.halt(new Halted('stopped', message));
    await held?.released;
  }

  async dispose(): Promise<void> {
    this.closing = true;
    const message = `The run stopped when “${this.label}” closed. Resume it to go on.`;
    await Promise.all([...this.here.keys()].map((runId) => this.stopHere(runId, message)));
  }
}

function leaseOf(runId: string): string {
  return `run:${runId}`;
}

function busy(label: string): InputError {
  return new InputError(`The run is active in “${label}”. Wait for it, or stop it.`);
}
