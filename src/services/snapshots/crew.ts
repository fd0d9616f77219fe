import { availableParallelism } from 'node:os';
import type { Objects } from './store/objects';
import { WorkerClient, type WorkerSetup } from './worker-client';
import {
  type Checked,
  checkFiles,
  type FilesJob,
  type Share,
  type StoredFiles,
  storeFiles,
} from './scan/files';

const MAX_THREADS = 4;
/** For fewer files, another thread costs more than it saves. */
const MIN_SHARED_FILES = 2000;

/** Splits a pass over files between this thread and up to three worker threads. */
export class Crew {
  private readonly others: readonly WorkerClient[];

  constructor(
    private readonly setup: WorkerSetup,
    private readonly objects: Objects,
  ) {
    const length = Math.min(availableParallelism(), MAX_THREADS) - 1;
    this.others = Array.from({ length }, () => new WorkerClient(setup));
  }

  check(jobs: readonly FilesJob[], fileCount: number): Promise<Share<Checked>> {
    return this.share(
      fileCount,
      (next) => checkFiles(jobs, next, this.setup.limits),
      (other, next) => other.call('checkFiles', jobs, next),
    );
  }

  store(jobs: readonly FilesJob[], fileCount: number): Promise<Share<StoredFiles>> {
    return this.share(
      fileCount,
      (next) => storeFiles(jobs, next, this.setup.limits, this.objects),
      (other, next) => other.call('storeFiles', jobs, next),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.others.map((other) => other.close()));
  }

  private async share<T>(
    fileCount: number,
    here: (next: Int32Array) => Share<T>,
    there: (other: WorkerClient, next: Int32Array) => Promise<Share<T>>,
  ): Promise<Share<T>> {
    const counter = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
    const next = counter();
    const others = fileCount < MIN_SHARED_FILES ? [] : this.others;
    const outcomes = Promise.allSettled(others.map((other) => there(other, next)));
    const results = here(next);
    for (const outcome of await outcomes) {
      // A failed worker's results are lost. Redo all jobs on this thread, which either works or throws the error.
      if (outcome.status === 'rejected') return here(counter());
      for (const [index, result] of outcome.value) results.set(index, result);
    }
    return results;
  }
}
