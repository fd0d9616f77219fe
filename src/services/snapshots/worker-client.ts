import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { StorageError, type StorageFault } from '../platform/database/storage-error';
import type { Limits } from './limits';
import type { Operations } from './snapshot-worker';

export interface WorkerSetup {
  readonly databasePath: string;
  readonly limits: Limits;
}

export type Method = keyof Operations;
export type Result<M extends Method> = Awaited<ReturnType<Operations[M]>>;
export type Request = { readonly method: Method; readonly args: readonly unknown[] } | 'close';
/** A worker answers its requests one at a time, in order. */
export type Reply = { readonly value: unknown } | { readonly error: string; readonly fault?: StorageFault };

export class WorkerDied extends Error {}

interface Running {
  readonly worker: Worker;
  readonly waiting: { resolve(value: unknown): void; reject(error: Error): void }[];
}

/** The worker script is next to this file, both in the bundle and in the source. */
const WORKER_PATH = join(__dirname, `snapshot-worker${extname(__filename)}`);

/** One thread, started on first use and again after it dies. It keeps the process alive only while it works. */
export class WorkerClient {
  private running: Running | undefined;

  constructor(private readonly setup: WorkerSetup) {}

  call<M extends Method>(method: M, ...args: Parameters<Operations[M]>): Promise<Result<M>> {
    return new Promise((resolve, reject) => {
      const { worker, waiting } = (this.running ??= this.start());
      worker.postMessage({ method, args } satisfies Request);
      worker.ref();
      waiting.push({ resolve: (value) => resolve(value as Result<M>), reject });
    });
  }

  /** Calls that were already made finish first. */
  async close(): Promise<void> {
    const worker = this.running?.worker;
    if (!worker) return;
    this.running = undefined;
    worker.ref();
    worker.postMessage('close' satisfies Request);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): Running {
    const worker = new Worker(WORKER_PATH, { workerData: this.setup });
    const running: Running = { worker, waiting: [] };
    let cause: Error | undefined;
    worker.on('message', (reply: Reply) => {
      const caller = running.waiting.shift();
      if (running.waiting.length === 0 && this.running === running) worker.unref();
      if ('value' in reply) caller?.resolve(reply.value);
      else caller?.reject(reply.fault ? new StorageError(reply.fault, reply.error) : new Error(reply.error));
    });
    worker.on('error', (error) => (cause = error));
    worker.on('exit', (code) => {
      if (this.running === running) this.running = undefined;
      const error = new WorkerDied(`The snapshot worker stopped: ${cause?.message ?? `exit code ${code}`}`);
      for (const caller of running.waiting.splice(0)) caller.reject(error);
    });
    return running;
  }
}
