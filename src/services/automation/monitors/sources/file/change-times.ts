import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { TIME_SLACK_MS } from './rotation';

/** Tells that folders and files are as they were, for less than it takes to list them again. */
export class ChangeTimes {
  private constructor(
    private readonly paths: readonly string[],
    private readonly times: readonly number[],
  ) {}

  /** Nothing if one changed about `listedAt` or later, since the listing may lack a change that has the same time. */
  static async of(paths: readonly string[], listedAt: number): Promise<ChangeTimes | undefined> {
    const times = await timesOf(paths);
    return times.every((time) => time < listedAt - TIME_SLACK_MS) ? new ChangeTimes(paths, times) : undefined;
  }

  async areUnchanged(): Promise<boolean> {
    return isDeepStrictEqual(await timesOf(this.paths), this.times);
  }
}

function timesOf(paths: readonly string[]): Promise<number[]> {
  return Promise.all(paths.map(async (path) => (await stat(path).catch(() => undefined))?.ctimeMs ?? 0));
}
