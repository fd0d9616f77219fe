// The two passes over files: check and store. Threads run each in parallel, claiming folders by a shared counter.
import { sep } from 'node:path';
import type { SnapshotLimits } from '../limits';
import type { ObjectStore } from '../store/object-store';
import { encodeTree, omittedNode, readFileList, type FileNode } from '../store/snapshot-tree';
import type { BlobId } from '../types';
import { hasInvalidUtf8, splitNames, type FolderListing } from './folder-listing';
import { isStampReliable, matchesStamp, STAMP_LENGTH, stampText, tryLstat, writeStamp } from './stamps';
import { storeFile } from './store-file';

const NEVER_STORED = -1;

export interface StoredFiles {
  readonly files: BlobId;
  readonly stamps: Float64Array;
}

/** File names joined by `/`, as in a `FolderListing`. */
interface FileNames extends Pick<FolderListing, 'ignored' | 'crowded'> {
  readonly names: string;
}

export function pickFileNames({ files, ignored, crowded }: FolderListing): FileNames {
  return { names: files, ignored, crowded };
}

/** The files of one folder. */
export interface FilesJob extends FileNames {
  readonly location: string;
  readonly previous?: StoredFiles & FileNames;
}

export interface FileCheck {
  readonly bytes: number;
  readonly changed: boolean;
}

/** Reads only metadata, so that nothing is stored of a folder that exceeds the size limit. */
export function checkFiles(
  jobs: readonly FilesJob[],
  nextJob: Int32Array,
  limits: SnapshotLimits,
): Map<number, FileCheck> {
  return runJobs(jobs, nextJob, (job) => {
    const { location, names, ignored, crowded, previous } = job;
    const prefix = location + sep;
    const sameNames =
      previous?.names === names && previous.ignored === ignored && previous.crowded === crowded;
    let stamps = sameNames ? previous.stamps : undefined;
    const maxBytesFor = sizeLimits(job, limits);
    let bytes = 0;
    let index = 0;
    for (const name of splitNames(names)) {
      const stats = tryLstat(prefix + name);
      if (typeof stats !== 'string' && stats.size <= maxBytesFor(name)) bytes += stats.size;
      if (typeof stats === 'string' || (stamps && !matchesStamp(stamps, index, stats))) stamps = undefined;
      index++;
    }
    return { bytes, changed: !stamps };
  });
}

export function storeFiles(
  jobs: readonly FilesJob[],
  nextJob: Int32Array,
  limits: SnapshotLimits,
  objects: ObjectStore,
): Map<number, StoredFiles> {
  const results = runJobs(jobs, nextJob, (job) => storeFolder(job, limits, objects));
  objects.flush();
  return results;
}

function storeFolder(job: FilesJob, limits: SnapshotLimits, objects: ObjectStore): StoredFiles {
  const { location, names, previous } = job;
  const maxBytesFor = sizeLimits(job, limits);
  const oldMaxBytesFor = previous && sizeLimits(previous, limits);
  const oldIndexes = new Map(splitNames(previous?.names ?? '').map((name, index) => [name, index]));
  const oldNodes = new Map(previous && readFileList(objects, previous.files));
  const list = splitNames(names);
  const stamps = new Float64Array(list.length * STAMP_LENGTH);
  const nodes: [string, FileNode][] = [];
  const now = Date.now();

  for (const [index, name] of list.entries()) {
    const path = location + sep + name;
    const stats = tryLstat(path);
    if (typeof stats === 'string') {
      if (stats === 'unreadable') nodes.push([name, omittedNode(stats)]);
      else if (hasInvalidUtf8(name)) nodes.push([name, omittedNode('special')]);
      continue;
    }
    const maxBytes = maxBytesFor(name);
    const unchanged =
      previous &&
      maxBytes === oldMaxBytesFor?.(name) &&
      matchesStamp(previous.stamps, oldIndexes.get(name) ?? -1, stats);
    let node: FileNode | undefined;
    if (unchanged) node = oldNodes.get(name);
    else if (maxBytes === NEVER_STORED) node = omittedNode('ignored', stampText(stats));
    else node = storeFile(objects, path, stats, maxBytes);
    if (!node) continue;
    nodes.push([name, node]);
    // Do not cache a failed read: it may be temporary, as when another program locks a file on Windows.
    const failed = node.kind === 'omitted' && node.reason === 'unreadable';
    if (!failed && isStampReliable(stats, now)) writeStamp(stamps, index, stats);
  }
  return { files: objects.add(encodeTree(nodes)), stamps };
}

/** The largest size at which each file is stored. */
function sizeLimits(files: FileNames, limits: SnapshotLimits): (name: string) => number {
  const lower = new Map([
    ...splitNames(files.ignored ?? '').map((name) => [name, limits.ignoredFileBytes] as const),
    ...splitNames(files.crowded ?? '').map((name) => [name, NEVER_STORED] as const),
  ]);
  return (name) => lower.get(name) ?? limits.fileBytes;
}

/** Returns the results of the jobs that this thread took, by job index. */
function runJobs<T>(jobs: readonly FilesJob[], next: Int32Array, work: (job: FilesJob) => T): Map<number, T> {
  const results = new Map<number, T>();
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const job = jobs[index];
    if (!job) return results;
    results.set(index, work(job));
  }
}
