// The two passes over files: check and store. Threads run each in parallel, claiming folders by a shared counter.
import { sep } from 'node:path';
import type { Limits } from '../limits';
import type { Objects } from '../store/objects';
import { encode, type FileNode, readFiles } from '../store/trees';
import type { BlobId } from '../types';
import { isMangled, type Listing, splitNames } from './listing';
import { storeFile } from './read-file';
import { hasSettled, look, matchesStamp, STAMP_LENGTH, stampText, writeStamp } from './stamps';

const NEVER_STORED = -1;

export interface StoredFiles {
  readonly files: BlobId;
  readonly stamps: Float64Array;
}

/** File names joined by `/`, as in a `FolderListing`. */
interface Names extends Pick<Listing, 'ignored' | 'crowded'> {
  readonly names: string;
}

export function namesOf({ files, ignored, crowded }: Listing): Names {
  return { names: files, ignored, crowded };
}

/** The files of one folder. */
export interface FilesJob extends Names {
  readonly location: string;
  readonly previous?: StoredFiles & Names;
}

export interface Checked {
  readonly bytes: number;
  readonly changed: boolean;
}

/** The results of the jobs that one thread took, by job index. */
export type Share<T> = Map<number, T>;

/** Reads only metadata, so that nothing is stored of a folder that exceeds the size limit. */
export function checkFiles(jobs: readonly FilesJob[], next: Int32Array, limits: Limits): Share<Checked> {
  return takeShare(jobs, next, (job) => {
    const { location, names, ignored, crowded, previous } = job;
    const prefix = location + sep;
    const isAlike = previous?.names === names && previous.ignored === ignored && previous.crowded === crowded;
    let stamps = isAlike ? previous.stamps : undefined;
    const maxBytesOf = sizeLimits(job, limits);
    let bytes = 0;
    let index = 0;
    for (const name of splitNames(names)) {
      const stats = look(prefix + name);
      if (typeof stats !== 'string' && stats.size <= maxBytesOf(name)) bytes += stats.size;
      if (typeof stats === 'string' || (stamps && !matchesStamp(stamps, index, stats))) stamps = undefined;
      index++;
    }
    return { bytes, changed: !stamps };
  });
}

export function storeFiles(
  jobs: readonly FilesJob[],
  next: Int32Array,
  limits: Limits,
  objects: Objects,
): Share<StoredFiles> {
  const share = takeShare(jobs, next, (job) => storeFolder(job, limits, objects));
  objects.flush();
  return share;
}

function storeFolder(job: FilesJob, limits: Limits, objects: Objects): StoredFiles {
  const { location, names, previous } = job;
  const [maxBytesOf, oldMaxBytesOf] = [sizeLimits(job, limits), previous && sizeLimits(previous, limits)];
  const oldIndexes = new Map(splitNames(previous?.names ?? '').map((name, index) => [name, index]));
  const oldNodes = new Map(previous && readFiles(objects, previous.files));
  const list = splitNames(names);
  const stamps = new Float64Array(list.length * STAMP_LENGTH);
  const nodes: [string, FileNode][] = [];
  const now = Date.now();

  for (const [index, name] of list.entries()) {
    const path = location + sep + name;
    const stats = look(path);
    if (typeof stats === 'string') {
      if (stats === 'unreadable') nodes.push([name, { kind: 'omitted', reason: stats, stamp: '' }]);
      else if (isMangled(name)) nodes.push([name, { kind: 'omitted', reason: 'special', stamp: '' }]);
      continue;
    }
    const maxBytes = maxBytesOf(name);
    const unchanged =
      previous &&
      maxBytes === oldMaxBytesOf?.(name) &&
      matchesStamp(previous.stamps, oldIndexes.get(name) ?? -1, stats);
    const node = unchanged
      ? oldNodes.get(name)
      : maxBytes === NEVER_STORED
        ? ({ kind: 'omitted', reason: 'ignored', stamp: stampText(stats) } as const)
        : storeFile(objects, path, stats, maxBytes);
    if (!node) continue;
    nodes.push([name, node]);
    // Do not cache a failed read: it may be temporary, as when another program locks a file on Windows.
    const failed = node.kind === 'omitted' && node.reason === 'unreadable';
    if (!failed && hasSettled(stats, now)) writeStamp(stamps, index, stats);
  }
  return { files: objects.add(encode(nodes)), stamps };
}

/** The largest size at which each file is stored. */
function sizeLimits({ ignored = '', crowded = '' }: Names, limits: Limits): (name: string) => number {
  const lower = new Map([
    ...splitNames(ignored).map((name) => [name, limits.ignoredFileBytes] as const),
    ...splitNames(crowded).map((name) => [name, NEVER_STORED] as const),
  ]);
  return (name) => lower.get(name) ?? limits.fileBytes;
}

function takeShare<T>(jobs: readonly FilesJob[], next: Int32Array, work: (job: FilesJob) => T): Share<T> {
  const share: Share<T> = new Map();
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const job = jobs[index];
    if (!job) return share;
    share.set(index, work(job));
  }
}
