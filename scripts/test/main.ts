// `npm test [layer | rest | long] [test files] [--codex=<version>] [mocha options]`
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../../test/support/temp';
import { describeError, runMain } from '../tooling/run-main';
import { chooseLayers, type LayerRun } from './layers';

interface Counts {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

runMain(async () => {
  const started = [];
  for (const run of chooseLayers(process.argv.slice(2))) {
    console.log(`\n=== ${run.name}${run.inBackground ? ', in the background' : ''} ===`);
    const result = count(run).then((counts) => ({ name: run.name, ...counts }));
    started.push(result);
    if (!run.inBackground) await result;
  }
  const results = await Promise.all(started);

  console.log();
  for (const { name, passed, failed, skipped } of results) {
    const skips = skipped > 0 ? `, skipped ${skipped}` : '';
    console.log(`${name.padEnd(10)} passed ${passed}, failed ${failed}${skips}`);
  }
  const passed = results.reduce((sum, result) => sum + result.passed, 0);
  const failed = results.reduce((sum, result) => sum + result.failed, 0);
  console.log(`${passed} passed, ${failed} failed`);
  return failed > 0 ? 1 : 0;
});

/** A layer that could not run, or ran nothing, counts as a failure. */
async function count({ name, start }: LayerRun): Promise<Counts> {
  const countsFile = join(tempDir(), 'counts.json');
  const problem = await start(countsFile).then(() => undefined, describeError);
  const counts: Counts = existsSync(countsFile)
    ? JSON.parse(readFileSync(countsFile, 'utf8'))
    : { passed: 0, failed: 0, skipped: 0 };
  if (counts.failed > 0 || (counts.passed > 0 && !problem)) return counts;
  console.error(`\nThe ${name} layer FAILED: ${problem ?? 'no test ran.'}`);
  return { ...counts, failed: 1 };
}
