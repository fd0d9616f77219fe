// The entry point of every snapshot worker thread. It only wires.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../shared/errors';
import { isStorageError } from '../platform/database/storage-error';
import { compare, omissionsOf } from './compare';
import { Coverage } from './coverage';
import type { Surroundings } from './rules/outer-rules';
import { readRules } from './rules/rules';
import { Crew } from './crew';
import { checkFiles, type FilesJob, storeFiles } from './scan/files';
import { Scanner } from './scanner';
import { collect } from './store/collect';
import { bytesInUse, bytesStoredBefore, openSnapshotDatabase } from './store/format';
import { Objects } from './store/objects';
import type { BlobId, Roots, Snapshot } from './types';
import type { Reply, Request, WorkerSetup } from './worker-client';

const setup = workerData as WorkerSetup;
const { limits } = setup;
const database = openSnapshotDatabase(setup.databasePath);
const objects = new Objects(database);
const coverage = new Coverage(objects);
const crew = new Crew(setup, objects);
const scanner = new Scanner(database, objects, crew, setup);

const operations = {
  take: (folder: string, around: Surroundings, rulesFrom?: Snapshot) =>
    scanner.take(folder, around, rulesFrom),
  checkFiles: (jobs: readonly FilesJob[], next: Int32Array) => checkFiles(jobs, next, limits),
  storeFiles: (jobs: readonly FilesJob[], next: Int32Array) => storeFiles(jobs, next, limits, objects),
  compare: (before: Snapshot, after: Snapshot) => compare(objects, before, after),
  omissions: (snapshot: Snapshot) => omissionsOf(objects, snapshot),
  repositories: (snapshot: Snapshot) => readRules(objects, snapshot.rules).repositories,
  look: (snapshot: Snapshot, paths: readonly string[]) => paths.map((path) => coverage.look(snapshot, path)),
  read: (blobs: readonly BlobId[]) => objects.readSome(blobs),
  write: (bytes: Uint8Array) => objects.write(bytes),
  size: () => bytesInUse(database),
  sizeBefore: (time: number) => bytesStoredBefore(database, time),
  collect: (roots: Roots) => collect(database, objects, roots, limits),
};

export type Operations = typeof operations;

async function answer(request: Request): Promise<void> {
  if (request === 'close') {
    await crew.close();
    database.close();
    parentPort?.close();
    return;
  }
  const operation = operations[request.method] as (...args: readonly unknown[]) => unknown;
  try {
    parentPort?.postMessage({ value: await operation(...request.args) } satisfies Reply);
  } catch (error) {
    const fault = isStorageError(error) ? error.fault : undefined;
    parentPort?.postMessage({ error: messageOf(error), fault } satisfies Reply);
  }
}

let queue = Promise.resolve();
parentPort?.on('message', (request: Request) => {
  queue = queue.then(() => answer(request));
});
