import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { TIME_SLACK_MS } from './rotated-files';

/** Detects that folders and files are unchanged, which is cheaper than listing them again. */
export class ChangeTimes {
  private constructor(
    private readonly paths: readonly string[],
    private readonly times: readonly number[],
  ) {}

  /** Undefined if a path changed near or after `listedAt`: the listing may have missed a change with the same time. */
  static async capture(paths: readonly string[], listedAt: number): Promise<ChangeTimes | undefined> {
    const times = await readChangeTimes(paths);
    return times.every((time) => time < listedAt - TIME_SLACK_MS) ? new ChangeTimes(paths, times) : undefined;
  }

  async areUnchanged(): Promise<boolean> {
    return isDeepStrictEqual(await readChangeTimes(this.paths), this.times);
  }
}

function readChangeTimes(paths: readonly string[]): Promise<number[]> {
  return Promise.all(paths.map(async (path) => (await stat(path).catch(() => undefined))?.ctimeMs ?? 0));
}
