// `npm run bench -- [--json] [name…]`. Exits with 1 if a target is missed, and with 2 if a benchmark fails.
import { execaNode } from 'execa';
import { Console } from 'node:console';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { tempDir } from '../support/temp';
import { benchActivation, benchIdle } from './at-rest';
import { benchOpening, benchScrolling } from './chat/long-conversation';
import { benchLongMarkdown, benchMarkdown } from './chat/markdown';
import { benchOutput } from './chat/output';
import { benchTyping } from './chat/typing';
import { benchEnter } from './enter';
import { benchEvidence } from './evidence';
import { benchHistory } from './history';
import { benchLogScan } from './log-scan';
import { benchManyStreams } from './many-streams';
import type { Benchmark } from './measure';
import { benchMonitors } from './monitors';
import { benchSnapshots } from './snapshots';
import { judge, type JudgedRow, table } from './table';
import { benchUndo } from './undo';
import { benchVerify } from './verify';

const BENCHMARKS: Record<string, Benchmark> = {
  markdown: benchMarkdown,
  shapes: benchLongMarkdown,
  typing: benchTyping,
  open: benchOpening,
  scroll: benchScrolling,
  output: benchOutput,
  enter: benchEnter,
  streams: benchManyStreams,
  history: benchHistory,
  verify: benchVerify,
  evidence: benchEvidence,
  activation: benchActivation,
  idle: benchIdle,
  monitors: benchMonitors,
  logs: benchLogScan,
  snapshots: benchSnapshots,
  undo: benchUndo,
};

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { json: { type: 'boolean' } },
    allowPositionals: true,
  });
  const known = Object.keys(BENCHMARKS);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);

  // Only the result goes to standard output.
  globalThis.console = new Console(process.stderr);
  const machine = {
    cpu: cpus()[0]?.model,
    cores: availableParallelism(),
    node: process.version,
    load: loadavg()[0],
  };
  const names = positionals.length > 0 ? positionals : known;
  const rows: JudgedRow[] = [];
  for (const name of names) rows.push(...(await (names.length > 1 ? runApart(name) : run(name))));

  const about = `Measured on ${machine.cores} cores of ${machine.cpu} with Node ${machine.node}, at a load of ${machine.load?.toFixed(1)} before the run.`;
  const result = values.json ? JSON.stringify({ machine, rows }, null, 2) : `${table(rows)}\n\n${about}`;
  process.stdout.write(`${result}\n`);
  if (rows.some(({ met }) => met === false)) process.exitCode ??= 1;
}

async function run(name: string): Promise<JudgedRow[]> {
  // The user's Git configuration must not change either side.
  process.env.HOME = process.env.USERPROFILE = process.env.XDG_CONFIG_HOME = tempDir();
  return (await BENCHMARKS[name]!()).map((row) => judge(name, row));
}

/**
 * Runs a benchmark in its own process, so that it does not pay for the others' garbage, and a failure loses only
 * its own rows. The rows are printed at once, since the whole suite takes long.
 */
async function runApart(name: string): Promise<JudgedRow[]> {
  const child = execaNode({ stderr: 'inherit', reject: false, ipc: false });
  const { stdout, durationMs } = await child(__filename, ['--json', name]);
  if (!stdout) {
    fail(`${name} failed.`);
    return [];
  }
  const { rows } = JSON.parse(stdout) as { rows: JudgedRow[] };
  console.log(`${table(rows)}\n${name} took ${Math.round(durationMs / 1000)} s.`);
  return rows;
}

function fail(error: unknown): void {
  console.error(error);
  process.exitCode = 2;
}

main().catch(fail);
