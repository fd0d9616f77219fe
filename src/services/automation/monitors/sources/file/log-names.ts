// Which files in a folder belong to a log.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';

const NUMBER = String.raw`\d[\d._:T-]*`;
/** What rotation adds to a name: a number or a date, `old` or `bak`. */
const SUFFIX = new RegExp(`^[._-](${NUMBER}|old|bak)$`, 'i');
/** What svlogd, multilog and s6-log rename `current` to. */
const TIMESTAMPED = /^@[\da-f]{24}\.[su]$/;
export const COMPRESSED = /\.(gz|zst|bz2|xz|lz4|zip)$/;

/** Numbers count as numbers, so that 9 comes before 10. */
export function compareNames(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

/** Whether a name is one that `path` stands for. A `*` in its last part stands for a number or a date. */
export function isNameOf(path: string, name: string): boolean {
  const [before = '', after] = basename(path).split('*');
  if (after === undefined) return name === before;
  return new RegExp(`^${NUMBER}$`).test(between(name, before, after));
}

/** The file that is being written: the last by name of those that `path` stands for. */
export async function currentPath(path: string): Promise<string> {
  if (!basename(path).includes('*')) return path;
  const names = (await namesIn(dirname(path))).filter((name) => isNameOf(path, name));
  return join(dirname(path), names.sort(compareNames).at(-1) ?? basename(path));
}

export interface Listing {
  /** Each with whether it is foreign: in a subfolder that has a log of the same name. */
  readonly paths: ReadonlyMap<string, boolean>;
  /** Where they were looked for. */
  readonly folders: readonly string[];
}

/**
 * The files that may hold earlier lines of a log, in its folders and in those just below, where logrotate's `olddir`
 * puts them. `marked` and `now` are files that `path` has led to, which differ from it if it has a link or a `*`.
 */
export async function earlierPaths(path: string, marked: readonly string[], now?: string): Promise<Listing> {
  const logs = [path, ...marked, now ?? path].map((log) => log.replace(COMPRESSED, ''));
  const found = new Map<string, boolean>();
  const folders: string[] = [];
  for (const [folder, inFolder] of Map.groupBy(new Set(logs), (log) => dirname(log))) {
    const isEarlier = (name: string): boolean =>
      inFolder.some(
        (log) =>
          isNameOf(log, name) ||
          isRotated(basename(log), name) ||
          isBetween(log, join(folder, name), now ?? log),
      );
    const earlierOf = (names: string[]): string[] =>
      names.filter((name) => isEarlier(name.replace(COMPRESSED, '')));
    folders.push(folder);
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    for (const name of earlierOf(entries.map(({ name }) => name))) found.set(join(folder, name), false);
    // A log that is still awaited is polled for, perhaps in a large folder.
    if (now === undefined && marked.length === 0) continue;
    for (const { name: subfolder } of entries.filter((entry) => entry.isDirectory())) {
      folders.push(join(folder, subfolder));
      const names = await namesIn(join(folder, subfolder));
      const isForeign = names.some((name) => isNameOf(path, name) || isNameOf(now ?? path, name));
      for (const each of earlierOf(names).map((name) => join(folder, subfolder, name)))
        found.set(each, found.get(each) ?? isForeign);
    }
  }
  found.delete(now ?? path);
  // One that is there in both forms is still being compressed.
  const paths = [...found].filter(
    ([each]) => !(COMPRESSED.test(each) && found.has(each.replace(COMPRESSED, ''))),
  );
  return { paths: new Map(paths), folders };
}

/**
 * Whether `candidate` is named like the log of another instance, as `app-2.log` is, or like a backup. Some loggers
 * rotate to such names too, which shows in `rotatedTo`: the files that the log is known to have become.
 */
export function isUnrelated(log: string, candidate: string, rotatedTo: readonly string[]): boolean {
  const { base, name, ext } = parse(log);
  const plain = (path: string): string => basename(path).replace(COMPRESSED, '');
  const infix = between(plain(candidate), name, ext);
  if (rotatedTo.length === 0) return /^[_-]\d{1,5}$/.test(infix);
  if (rotatedTo.some((known) => shapeOf(plain(candidate)) === shapeOf(plain(known)))) return false;
  return (
    /^[._-](\d{1,5}|old|bak)$/i.test(infix) || /^[._-](old|bak)$/i.test(between(plain(candidate), base, ''))
  );
}

function shapeOf(name: string): string {
  return name.replace(/\d+/g, '0');
}

/** `app.log.1` or `app-2027-01-31.log` for `app.log`. */
function isRotated(base: string, candidate: string): boolean {
  const { name, ext } = parse(base);
  if (base === 'current' && TIMESTAMPED.test(candidate)) return true;
  return SUFFIX.test(between(candidate, base, '')) || SUFFIX.test(between(candidate, name, ext));
}

/** `app-2.log` for `app-1.log` and `app-3.log`. */
function isBetween(first: string, candidate: string, last: string): boolean {
  const shapes = new Set([first, candidate, last].map(shapeOf));
  return shapes.size === 1 && compareNames(first, candidate) < 0 && compareNames(candidate, last) < 0;
}

/** Empty unless the name has both ends. */
function between(name: string, before: string, after: string): string {
  const fits = name.startsWith(before) && name.endsWith(after);
  return fits ? name.slice(before.length, name.length - after.length) : '';
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
