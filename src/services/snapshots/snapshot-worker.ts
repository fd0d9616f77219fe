// The entry point of every snapshot worker thread. It only wires.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../shared/errors';
import { isStorageError } from '../platform/database/storage-error';
import { compareTrees } from './compare';
import { SnapshotCoverage } from './coverage';
import { readSnapshotRules } from './rules/ignore-scope';
import type { OuterRuleInputs } from './rules/outer-rules';
import { checkFiles, storeFiles, type FilesJob } from './scan/file-passes';
import { SnapshotScanner } from './scanner';
import { collectGarbage } from './store/collect-garbage';
import { ObjectStore } from './store/object-store';
import { bytesInUse, bytesStoredBefore, openSnapshotDatabase } from './store/snapshot-database';
import type { BlobId, GcRoots, Snapshot } from './types';
import type { SnapshotWorkerSetup, WorkerReply, WorkerRequest } from './worker-client';
import { WorkerPool } from './worker-pool';

const setup = workerData as SnapshotWorkerSetup;
const { limits } = setup;
const database = openSnapshotDatabase(setup.databasePath);
const objects = new ObjectStore(database);
const coverage = new SnapshotCoverage(objects);
const pool = new WorkerPool(setup, objects);
const scanner = new SnapshotScanner(database, objects, pool, setup);

const operations = {
  take: (folder: string, inputs: OuterRuleInputs, rulesFrom?: Snapshot) =>
    scanner.take(folder, inputs, rulesFrom),
  checkFiles: (jobs: readonly FilesJob[], nextJob: Int32Array) => checkFiles(jobs, nextJob, limits),
  storeFiles: (jobs: readonly FilesJob[], nextJob: Int32Array) => storeFiles(jobs, nextJob, limits, objects),
  compare: (before: Snapshot, after: Snapshot) => compareTrees(objects, before.tree, after.tree),
  omissions: (snapshot: Snapshot) => compareTrees(objects, undefined, snapshot.tree).omissions,
  repositories: (snapshot: Snapshot) => readSnapshotRules(objects, snapshot.rules).repositories,
  lookup: (snapshot: Snapshot, paths: readonly string[]) =>
    paths.map((path) => coverage.lookup(snapshot, path)),
  read: (blobs: readonly BlobId[]) => objects.readBatch(blobs),
  write: (bytes: Uint8Array) => objects.write(bytes),
  size: () => bytesInUse(database),
  sizeBefore: (time: number) => bytesStoredBefore(database, time),
  collect: (roots: GcRoots) => collectGarbage(database, objects, roots, limits),
};

export type WorkerOps = typeof operations;

async function handleRequest(request: WorkerRequest): Promise<void> {
  if (request === 'close') {
    await pool.close();
    database.close();
    parentPort?.close();
    return;
  }
  const operation = operations[request.method] as (...args: readonly unknown[]) => unknown;
  try {
    parentPort?.postMessage({ value: await operation(...request.args) } satisfies WorkerReply);
  } catch (error) {
    const fault = isStorageError(error) ? error.fault : undefined;
    parentPort?.postMessage({ error: messageOf(error), fault } satisfies WorkerReply);
  }
}

let queue = Promise.resolve();
parentPort?.on('message', (request: WorkerRequest) => {
  queue = queue.then(() => handleRequest(request));
});
