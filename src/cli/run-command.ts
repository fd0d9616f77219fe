import { isSupportedNode } from '../services/platform/node-version';

/** Import order matters: execa needs the polyfills as soon as it loads. */
async function main(): Promise<void> {
  if (!isSupportedNode()) await import('./polyfills');
  const { runCommandLine } = await import('./program');
  const { flushOutput } = await import('./output/terminal');
  await runCommandLine(process.argv.slice(2));
  await flushOutput();
  process.exit();
}

void main();
