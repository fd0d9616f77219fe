import { availableParallelism } from 'node:os';
import { checkFiles, storeFiles, type FileCheck, type FilesJob, type StoredFiles } from './scan/file-passes';
import type { ObjectStore } from './store/object-store';
import { SnapshotWorkerClient, type SnapshotWorkerSetup } from './worker-client';

const MAX_THREADS = 4;
/** For fewer files, another thread costs more than it saves. */
const MIN_PARALLEL_FILES = 2000;

/** Splits a pass over files between this thread and up to three worker threads. */
export class WorkerPool {
  private readonly workers: readonly SnapshotWorkerClient[];

  constructor(
    private readonly setup: SnapshotWorkerSetup,
    private readonly objects: ObjectStore,
  ) {
    const length = Math.min(availableParallelism(), MAX_THREADS) - 1;
    this.workers = Array.from({ length }, () => new SnapshotWorkerClient(setup));
  }

  check(jobs: readonly FilesJob[], fileCount: number): Promise<Map<number, FileCheck>> {
    return this.distribute(
      fileCount,
      (nextJob) => checkFiles(jobs, nextJob, this.setup.limits),
      (worker, nextJob) => worker.call('checkFiles', jobs, nextJob),
    );
  }

  store(jobs: readonly FilesJob[], fileCount: number): Promise<Map<number, StoredFiles>> {
    return this.distribute(
      fileCount,
      (nextJob) => storeFiles(jobs, nextJob, this.setup.limits, this.objects),
      (worker, nextJob) => worker.call('storeFiles', jobs, nextJob),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }

  private async distribute<T>(
    fileCount: number,
    runLocally: (nextJob: Int32Array) => Map<number, T>,
    runOnWorker: (worker: SnapshotWorkerClient, nextJob: Int32Array) => Promise<Map<number, T>>,
  ): Promise<Map<number, T>> {
    const newCounter = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
    const nextJob = newCounter();
    const workers = fileCount < MIN_PARALLEL_FILES ? [] : this.workers;
    const outcomes = Promise.allSettled(workers.map((worker) => runOnWorker(worker, nextJob)));
    const results = runLocally(nextJob);
    for (const outcome of await outcomes) {
      // A failed worker's results are lost. Redo all jobs on this thread, which either works or throws the error.
      if (outcome.status === 'rejected') return runLocally(newCounter());
      for (const [index, result] of outcome.value) results.set(index, result);
    }
    return results;
  }
}
