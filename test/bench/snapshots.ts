import { execa } from 'execa';
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Snapshots } from '../../src/services/snapshots/snapshots';
import type { Snapshot } from '../../src/services/snapshots/types';
import { bundled } from '../support/bundle';
import '../support/bundled-threads';
import { tempDir } from '../support/temp';
import { diskMegabytes, longestStall, median, type Row, time } from './measure';
import { writeSourceTree } from './source-tree';

const FILES = 50_000;
const COLD_RUNS = 3;
const WARM_RUNS = 15;
const BLOBS = 1000;

/** Our snapshots and a shadow Git repository alternate on one tree, so that both run under the same load. */
export async function benchSnapshots(): Promise<Row[]> {
  // Bundle the worker now, so that the first round does not pay for the build.
  bundled(require.resolve('../../src/services/snapshots/snapshot-worker'));
  const folder = tempDir();
  const paths = writeSourceTree(folder, FILES);
  const cold = { ours: [] as number[], git: [] as number[] };
  const warm = { ours: [] as number[], git: [] as number[] };
  const taken: Snapshot[] = [];
  let stall = 0;

  async function take(snapshots: Snapshots): Promise<void> {
    const longest = await longestStall(async () => {
      const result = await snapshots.takeForUndo(folder);
      assert.ok('snapshot' in result);
      taken.push(result.snapshot);
    });
    stall = Math.max(stall, longest);
  }

  async function runCold() {
    const [data, shadow] = [tempDir(), tempDir()];
    const snapshots = new Snapshots(join(data, 'snapshots.db'), console);
    const takeWithGit = await shadowRepository(shadow, folder);
    await flushDisk();
    cold.git.push(await time(takeWithGit));
    await flushDisk();
    cold.ours.push(await time(() => take(snapshots)));
    return { snapshots, takeWithGit, data, shadow };
  }

  for (let run = 1; run < COLD_RUNS; run++) await (await runCold()).snapshots.dispose();
  const { snapshots, takeWithGit, data, shadow } = await runCold();
  const disk = { value: diskMegabytes(data), baseline: diskMegabytes(shadow) };
  const comparisons: number[] = [];
  for (let run = 0; run < WARM_RUNS; run++) {
    appendFileSync(paths[(run * 3331) % FILES]!, '// An edit\n');
    warm.git.push(await time(takeWithGit));
    warm.ours.push(await time(() => take(snapshots)));
    const compare = async () =>
      assert.equal((await snapshots.compare(taken.at(-2)!, taken.at(-1)!)).changes.length, 1);
    comparisons.push(await time(compare));
  }
  const rows: Row[] = [
    {
      name: 'Snapshot, cold',
      unit: 'ms',
      value: median(cold.ours),
      baseline: median(cold.git),
      target: 0.35,
    },
    { name: 'Snapshot, warm', unit: 'ms', value: median(warm.ours), baseline: median(warm.git), target: 0.8 },
    { name: 'Snapshot, disk', unit: 'MB', ...disk, target: 0.5 },
    { name: 'Snapshot, longest host stall', unit: 'ms', value: stall, target: 50 },
    { name: 'Compare, one file changed', unit: 'ms', value: median(comparisons) },
    ...(await benchStore(snapshots)),
  ];
  await snapshots.dispose();
  return rows;
}

async function benchStore(snapshots: Snapshots): Promise<Row[]> {
  const blobs: string[] = [];
  const write = await time(async () => {
    for (let index = 0; index < BLOBS; index++)
      blobs.push(await snapshots.write(Buffer.alloc(4096, `${index} `)));
  });
  const read = await time(async () => {
    for (const blob of blobs) await snapshots.read(blob);
  });
  const collect = await time(() => snapshots.collectGarbage({ snapshots: [], blobs: [] }));
  return [
    { name: `Write ${BLOBS} blobs in a row`, unit: 'ms', value: write },
    { name: `Read ${BLOBS} blobs in a row`, unit: 'ms', value: read },
    { name: 'Collect, nothing to drop', unit: 'ms', value: collect },
  ];
}

async function shadowRepository(gitFolder: string, folder: string): Promise<() => Promise<void>> {
  const env = { GIT_DIR: gitFolder, GIT_WORK_TREE: folder, GIT_CONFIG_NOSYSTEM: '1' };
  const git = execa({ cwd: folder, env });
  await git`git init`;
  return async () => {
    await git`git add -A`;
    await git`git write-tree`;
  };
}

/** So that neither side pays for what the other has written. */
async function flushDisk(): Promise<void> {
  if (process.platform !== 'win32') await execa('sync');
}
