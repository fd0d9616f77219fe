import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { LogFile, type Place } from './log-file';

/** What rotation adds to a name: a number or a date, `old` or `bak`. */
const SUFFIX = /^[._-](\d[\d._:T-]*|old|bak)$/i;

/**
 * Where reading goes on when the file at `path` is no longer the one that has the place: the file that it
 * was renamed or copied to, then those that were rotated after that. None if it is gone.
 */
export async function rotatedFrom(
  path: string,
  place: Place,
  { mayBeCopy }: { mayBeCopy: boolean },
): Promise<string[]> {
  const { dir, base } = parse(path);
  const names = await readdir(dir).catch(() => []);
  const found = [];
  for (const name of names.filter((each) => isRotated(base, each))) {
    await using file = await LogFile.open(join(dir, name)).catch(() => undefined);
    if (!file) continue;
    const hasPlace =
      (file.inode === place.inode || (mayBeCopy && place.offset > 0)) && (await file.continues(place));
    const isSame = hasPlace && file.inode === place.inode;
    found.push({ path: join(dir, name), modifiedAt: file.modifiedAt, hasPlace, isSame });
  }
  // Within one tick of the clock, the higher number is the older file.
  found.sort((a, b) => a.modifiedAt - b.modifiedAt || b.path.localeCompare(a.path, 'en', { numeric: true }));
  const first = found.find(({ isSame }) => isSame) ?? found.findLast(({ hasPlace }) => hasPlace);
  return first ? found.slice(found.indexOf(first)).map((file) => file.path) : [];
}

/** `app.log.1` or `app-2027-01-31.log` for `app.log`. */
function isRotated(base: string, candidate: string): boolean {
  const { name, ext } = parse(base);
  const adds = (before: string, after: string): boolean =>
    candidate.startsWith(before) &&
    candidate.endsWith(after) &&
    SUFFIX.test(candidate.slice(before.length, candidate.length - after.length));
  return adds(base, '') || adds(name, ext);
}
