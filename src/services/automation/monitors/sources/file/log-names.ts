// Which files in a folder belong to a log.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';

const NUMBER = String.raw`\d[\d._:T-]*`;
/** What rotation adds to a name: a number or a date, `old` or `bak`. */
const SUFFIX = new RegExp(`^[._-](${NUMBER}|old|bak)$`, 'i');
/** What svlogd, multilog and s6-log rename `current` to. */
const TIMESTAMPED = /^@[\da-f]{24}\.[su]$/;
export const COMPRESSED_SUFFIX = /\.(gz|zst|bz2|xz|lz4|zip)$/;

/** Sorts digits numerically, so that 9 comes before 10. */
export function compareLogNames(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

/** Whether `name` matches the last part of `path`, in which a `*` stands for a number or a date. */
export function matchesLogName(path: string, name: string): boolean {
  const [before = '', after] = basename(path).split('*');
  if (after === undefined) return name === before;
  return new RegExp(`^${NUMBER}$`).test(between(name, before, after));
}

/** The file that is being written: of those that match `path`, the last by name. */
export async function currentLogPath(path: string): Promise<string> {
  if (!basename(path).includes('*')) return path;
  const names = (await namesIn(dirname(path))).filter((name) => matchesLogName(path, name));
  return join(dirname(path), names.sort(compareLogNames).at(-1) ?? basename(path));
}

export interface Listing {
  /** Maps each path to whether it is foreign, that is, in a subfolder that has its own log of the same name. */
  readonly paths: ReadonlyMap<string, boolean>;
  readonly folders: readonly string[];
}

/**
 * Lists the files that may hold earlier lines of a log, in its folders and one level below (logrotate's `olddir`).
 * `marked` and `now` are files that `path` has resolved to. They differ from `path` if it has a link or a `*`.
 */
export async function listRotated(path: string, marked: readonly string[], now?: string): Promise<Listing> {
  const logs = [path, ...marked, now ?? path].map((log) => log.replace(COMPRESSED_SUFFIX, ''));
  const found = new Map<string, boolean>();
  const folders: string[] = [];
  for (const [folder, inFolder] of Map.groupBy(new Set(logs), (log) => dirname(log))) {
    const isEarlier = (name: string): boolean =>
      inFolder.some(
        (log) =>
          matchesLogName(log, name) ||
          isRotated(basename(log), name) ||
          isBetween(log, join(folder, name), now ?? log),
      );
    const filterEarlier = (names: string[]): string[] =>
      names.filter((name) => isEarlier(name.replace(COMPRESSED_SUFFIX, '')));
    folders.push(folder);
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    for (const name of filterEarlier(entries.map(({ name }) => name))) found.set(join(folder, name), false);
    // Skip subfolders while the log does not exist yet: it is polled for, perhaps in a large folder.
    if (now === undefined && marked.length === 0) continue;
    for (const { name: subfolder } of entries.filter((entry) => entry.isDirectory())) {
      folders.push(join(folder, subfolder));
      const names = await namesIn(join(folder, subfolder));
      const isForeign = names.some((name) => matchesLogName(path, name) || matchesLogName(now ?? path, name));
      for (const each of filterEarlier(names).map((name) => join(folder, subfolder, name)))
        found.set(each, found.get(each) ?? isForeign);
    }
  }
  found.delete(now ?? path);
  // A file that exists both plain and compressed is still being compressed, so use the plain one.
  const paths = [...found].filter(
    ([each]) => !(COMPRESSED_SUFFIX.test(each) && found.has(each.replace(COMPRESSED_SUFFIX, ''))),
  );
  return { paths: new Map(paths), folders };
}

/**
 * Whether `candidate` is named like another instance's log (`app-2.log`) or like a backup. Some loggers rotate to such
 * names too, so a name is accepted if it resembles one in `rotatedTo`, the log's known rotated files.
 */
export function isUnrelatedLog(log: string, candidate: string, rotatedTo: readonly string[]): boolean {
  const { base, name, ext } = parse(log);
  const plain = (path: string): string => basename(path).replace(COMPRESSED_SUFFIX, '');
  const infix = between(plain(candidate), name, ext);
  if (rotatedTo.length === 0) return /^[_-]\d{1,5}$/.test(infix);
  if (rotatedTo.some((known) => namePattern(plain(candidate)) === namePattern(plain(known)))) return false;
  const suffix = between(plain(candidate), base, '');
  return /^[._-](\d{1,5}|old|bak)$/i.test(infix) || /^[._-](old|bak)$/i.test(suffix);
}

function namePattern(name: string): string {
  return name.replace(/\d+/g, '0');
}

/** Whether `candidate` is a rotated name, such as `app.log.1` or `app-2027-01-31.log` for `app.log`. */
function isRotated(base: string, candidate: string): boolean {
  const { name, ext } = parse(base);
  if (base === 'current' && TIMESTAMPED.test(candidate)) return true;
  return SUFFIX.test(between(candidate, base, '')) || SUFFIX.test(between(candidate, name, ext));
}

/** Whether `candidate` sorts between the two, as `app-2.log` does for `app-1.log` and `app-3.log`. */
function isBetween(first: string, candidate: string, last: string): boolean {
  const shapes = new Set([first, candidate, last].map(namePattern));
  return shapes.size === 1 && compareLogNames(first, candidate) < 0 && compareLogNames(candidate, last) < 0;
}

/** The part of `name` between that prefix and suffix. Empty unless the name has both. */
function between(name: string, before: string, after: string): string {
  const fits = name.startsWith(before) && name.endsWith(after);
  return fits ? name.slice(before.length, name.length - after.length) : '';
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
