import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { StorageError, type StorageFault } from '../platform/database/storage-error';
import type { SnapshotLimits } from './limits';
import type { WorkerOps } from './snapshot-worker';

export interface SnapshotWorkerSetup {
  readonly databasePath: string;
  readonly limits: SnapshotLimits;
}

export type WorkerMethod = keyof WorkerOps;
export type WorkerResult<M extends WorkerMethod> = Awaited<ReturnType<WorkerOps[M]>>;
export type WorkerRequest = { readonly method: WorkerMethod; readonly args: readonly unknown[] } | 'close';
/** A worker answers its requests one at a time, in order. */
export type WorkerReply =
  { readonly value: unknown } | { readonly error: string; readonly fault?: StorageFault };

export class WorkerDied extends Error {}

interface RunningWorker {
  readonly worker: Worker;
  readonly pendingCalls: { resolve(value: unknown): void; reject(error: Error): void }[];
}

/** The worker script is next to this file, both in the bundle and in the source. */
const WORKER_PATH = join(__dirname, `snapshot-worker${extname(__filename)}`);

/** One thread, started on first use and again after it dies. It keeps the process alive only while it works. */
export class SnapshotWorkerClient {
  private running: RunningWorker | undefined;

  constructor(private readonly setup: SnapshotWorkerSetup) {}

  call<M extends WorkerMethod>(method: M, ...args: Parameters<WorkerOps[M]>): Promise<WorkerResult<M>> {
    return new Promise((resolve, reject) => {
      const { worker, pendingCalls } = (this.running ??= this.start());
      worker.postMessage({ method, args } satisfies WorkerRequest);
      worker.ref();
      pendingCalls.push({ resolve: (value) => resolve(value as WorkerResult<M>), reject });
    });
  }

  /** Calls that were already made finish first. */
  async close(): Promise<void> {
    const worker = this.running?.worker;
    if (!worker) return;
    this.running = undefined;
    worker.ref();
    worker.postMessage('close' satisfies WorkerRequest);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): RunningWorker {
    const worker = new Worker(WORKER_PATH, { workerData: this.setup });
    const running: RunningWorker = { worker, pendingCalls: [] };
    let cause: Error | undefined;
    worker.on('message', (reply: WorkerReply) => {
      const caller = running.pendingCalls.shift();
      if (running.pendingCalls.length === 0 && this.running === running) worker.unref();
      if ('value' in reply) caller?.resolve(reply.value);
      else caller?.reject(reply.fault ? new StorageError(reply.fault, reply.error) : new Error(reply.error));
    });
    worker.on('error', (error) => (cause = error));
    worker.on('exit', (code) => {
      if (this.running === running) this.running = undefined;
      const error = new WorkerDied(`The snapshot worker stopped: ${cause?.message ?? `exit code ${code}`}`);
      for (const caller of running.pendingCalls.splice(0)) caller.reject(error);
    });
    return running;
  }
}
