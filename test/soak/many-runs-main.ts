// `npm run soak:schedules -- [--runs <number>]`
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { runMain } from '../../scripts/tooling/run-main';
import { KEPT_CONVERSATIONS } from '../../src/services/conversations/open-conversations';
import { createManyRuns, KINDS, type Kind } from './many-runs';

/** Caches still fill during the first runs, so only the second half counts. */
const MAX_BYTES_PER_RUN = 5000;

runMain(async () => {
  const { values } = parseArgs({ options: { runs: { type: 'string', default: '200' } } });
  const kinds = Object.keys(KINDS) as Kind[];
  const rounds = Math.ceil(Number(values.runs) / kinds.length);
  if (!(rounds >= 10)) throw new Error(`--runs takes a number from ${kinds.length * 10}.`);
  const many = await createManyRuns(kinds);
  try {
    const samples: Awaited<ReturnType<typeof many.measure>>[] = [];
    for (let round = 1; round <= rounds; round++) {
      for (const kind of kinds) await many.run(kind);
      samples.push(await many.measure());
      console.log(JSON.stringify(samples.at(-1)));
    }
    const [half, end] = [samples[Math.floor(rounds / 2)]!, samples.at(-1)!];
    const bytesPerRun = Math.round((end.heapBytes - half.heapBytes) / (end.runs - half.runs));
    console.log(`The heap grew by ${bytesPerRun} bytes a run over the last ${end.runs - half.runs} runs.`);
    await many.assertBounded();
    assert.ok(end.conversations <= KEPT_CONVERSATIONS + kinds.length, 'Conversations stay in memory.');
    assert.ok(bytesPerRun <= MAX_BYTES_PER_RUN, 'The heap keeps growing.');
    return 0;
  } finally {
    await many.close();
  }
});
