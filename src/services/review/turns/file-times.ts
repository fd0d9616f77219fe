// What a file's times prove. Some disks keep whole seconds, have no birth time, or give the modification time as the
// change time. A network disk has a clock of its own.
import { join } from 'node:path';
import type { TimeSpan } from '../../codex/protocol';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths } from '../../platform/files/paths';
import type { TurnChange } from '../store/turn-store';

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;
/** FAT keeps every other second, and drivers round either way. */
const ROUNDING_MS = 2000;

export function isSurelyBefore(fileTime: number, moment: number): boolean {
  return fileTime + roundingOf(fileTime) < moment - CLOCK_SLACK_MS;
}

/** A time of 0 means that the disk does not record it. */
export function isSurelySince(fileTime: number, moment: number): boolean {
  return fileTime - roundingOf(fileTime) >= moment - CLOCK_SLACK_MS;
}

/** Whether a change that was made after `since` was made within the span. One in its last `slackMs` counts as later. */
export function placeInSpan(
  folder: string,
  change: TurnChange,
  since: number,
  { from, to }: TimeSpan,
  slackMs = CLOCK_SLACK_MS,
): 'inside' | 'outside' | 'unknown' {
  const time = changeTimes(folder, change).find(
    (each) => !isSurelyBefore(each, since) && each - roundingOf(each) <= Date.now() + CLOCK_SLACK_MS,
  );
  if (time === undefined) return 'unknown';
  const [earliest, latest] = [time - roundingOf(time), time + roundingOf(time)];
  if (latest < from || earliest > to - slackMs) return 'outside';
  return earliest >= from && latest <= to - slackMs ? 'inside' : 'unknown';
}

/** The times that may date a change, best first. */
function changeTimes(folder: string, { path, after }: TurnChange): number[] {
  const parents = ['', ...ancestorPaths(path)]
    .reverse()
    .flatMap((parent) => lstatIfExists(join(folder, parent)) ?? []);
  // A deleted file has no timestamp, but its removal changed that of the nearest remaining folder.
  const own = after ? lstatIfExists(join(folder, path)) : parents[0];
  // A move changes the ctime of a folder, but neither its mtime nor the times of what is in it.
  const moved = parents.filter(({ ctimeMs, mtimeMs }) => ctimeMs > mtimeMs);
  return own ? [own.ctimeMs, own.mtimeMs, ...moved.map(({ ctimeMs }) => ctimeMs)] : [];
}

function roundingOf(fileTime: number): number {
  return fileTime % 1000 === 0 ? ROUNDING_MS : 0;
}
