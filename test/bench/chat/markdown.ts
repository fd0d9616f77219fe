// The CPU that a streamed answer costs: ours against other renderers, and a long one against a short one.
import { chromium, type Browser } from 'playwright-core';
import { browserPath, ensureBrowser } from '../../../scripts/tooling/browser';
import { type Row, takeTurns } from '../measure';
import { answer, SHAPES, type ShapeName } from './answers';
import { installPeers } from './peers';
import { openRenderer } from './renderer-page';

const ROUNDS = 5;
const LONG_ROUNDS = 3;
const PEERS = [
  { name: 'streamdown', target: 0.4 },
  { name: 'react-markdown' },
  { name: 'streaming-markdown' },
];

export async function benchMarkdown(): Promise<Row[]> {
  const modules = await installPeers();
  await using browser = await launchBrowser();
  const text = answer('prose', 20);
  const runs = [];
  for (const name of ['wheelhouse', ...PEERS.map((peer) => peer.name)]) {
    const { cpuFor } = await openRenderer(browser, name, [modules]);
    runs.push(() => cpuFor(text));
  }
  const [value = NaN, ...baselines] = await takeTurns(ROUNDS, runs, 1);
  return PEERS.map(({ name, target }, index) => ({
    name: `Stream 20 kB of Markdown, CPU, against ${name}`,
    ...{ unit: 'ms', value, baseline: baselines[index], target },
  }));
}

export async function benchLongMarkdown(): Promise<Row[]> {
  await using browser = await launchBrowser();
  const { cpuFor } = await openRenderer(browser, 'wheelhouse');
  const rows: Row[] = [];
  for (const shape of Object.keys(SHAPES) as ShapeName[]) {
    const [long, short] = [answer(shape, 200), answer(shape, 20)];
    // Warm up first, or compile time would count against the short answer and improve the ratio.
    await cpuFor(answer(shape, 40));
    const [value = NaN, baseline] = await takeTurns(LONG_ROUNDS, [() => cpuFor(long), () => cpuFor(short)]);
    rows.push({
      name: `Stream 200 kB of ${shape}, CPU, against 20 kB`,
      unit: 'ms',
      value,
      baseline,
      target: 12,
    });
  }
  return rows;
}

async function launchBrowser(): Promise<Browser> {
  await ensureBrowser();
  return chromium.launch({ executablePath: browserPath() });
}
