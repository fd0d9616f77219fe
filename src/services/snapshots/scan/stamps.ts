import { lstatSync, type Stats } from 'node:fs';

/** A stamp is the five `lstat` numbers that show a change. All zeros match no file, since a mode is never zero. */
export const STAMP_LENGTH = 5;

const NO_THROW = { throwIfNoEntry: false };

export function writeStamp(stamps: Float64Array, index: number, stats: Stats): void {
  stamps.set([stats.ctimeMs, stats.mtimeMs, stats.size, stats.ino, stats.mode], index * STAMP_LENGTH);
}

export function matchesStamp(stamps: Float64Array, index: number, stats: Stats): boolean {
  const at = index * STAMP_LENGTH;
  return (
    stamps[at] === stats.ctimeMs &&
    stamps[at + 1] === stats.mtimeMs &&
    stamps[at + 2] === stats.size &&
    stamps[at + 3] === stats.ino &&
    stamps[at + 4] === stats.mode
  );
}

export function stampText(stats: Stats): string {
  return `${stats.ctimeMs} ${stats.mtimeMs} ${stats.size} ${stats.ino} ${stats.mode}`;
}

/**
 * Whether any later edit must change the stamp. File times move in ticks, of up to two seconds where they have
 * no fraction, and a second edit within the same tick leaves no trace. `now` is from before the `lstat`.
 */
export function isStampReliable({ ctimeMs, mtimeMs }: Stats, now: number): boolean {
  const tick = (time: number): number => (time % 1000 === 0 ? 2100 : 50);
  return now - ctimeMs > tick(ctimeMs) && Math.abs(now - mtimeMs) > tick(mtimeMs);
}

/** FAT and exFAT drivers can rename a file and leave its folder's times alone. Their change times have no fraction. */
export function isFolderStampReliable(stats: Stats, now: number): boolean {
  return stats.ctimeMs % 1000 !== 0 && isStampReliable(stats, now);
}

export function tryLstat(path: string): Stats | 'gone' | 'unreadable' {
  try {
    return lstatSync(path, NO_THROW) ?? 'gone';
  } catch (error) {
    return classifyFsError(error);
  }
}

export function classifyFsError(error: unknown): 'gone' | 'unreadable' {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR' ? 'gone' : 'unreadable';
}
