// The CPU time of reading a log of 1 GB through a monitor's filter, against `grep -ci`.
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileSource } from '../../src/services/automation/monitors/sources/file/file-source';
import { tempDir } from '../support/temp';
import { type Row, takeTurns } from './measure';

const FILTER = 'error';
const MATCHES = 250;
const BYTES = 1e9;
const ROUNDS = 3;

export async function benchLogScan(): Promise<Row[]> {
  return [
    { name: 'Scan a log of 1 GB, CPU, against `grep -ci`', ...(await scan('served')), target: 3 },
    { name: 'The same with Japanese in each line', ...(await scan('完了しました')) },
  ];
}

async function scan(word: string): Promise<Pick<Row, 'unit' | 'value' | 'baseline'>> {
  const folder = tempDir();
  const path = join(folder, 'app.log');
  const sourceOf = () =>
    new FileSource({ kind: 'file', path, format: 'lines', filter: FILTER }, { folder, userHome: folder });
  writeFileSync(path, '');
  const cursor = await sourceOf().firstCursor();
  const piece = pieceOf(word);
  for (let count = 0; count < MATCHES; count++) appendFileSync(path, piece);

  async function ours(): Promise<number> {
    const before = process.cpuUsage();
    assert.equal((await sourceOf().read(cursor, 1000)).events.length, MATCHES);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  }

  async function grep(): Promise<number> {
    const script = 'TIMEFORMAT="%U %S"; time grep -ci "$0" "$1"';
    const { stdout, stderr } = await execa('bash', ['-c', script, FILTER, path], { env: { LC_ALL: 'C' } });
    assert.equal(Number(stdout), MATCHES);
    return stderr.split(' ').reduce((sum, seconds) => sum + Number(seconds) * 1000, 0);
  }

  const [value = NaN, baseline] = await takeTurns(ROUNDS, [ours, grep]).finally(() => rmSync(path));
  return { unit: 'ms', value, baseline };
}

/** Ordinary lines of a server, and one that matches. */
function pieceOf(word: string): Buffer {
  const lines = ['2027-01-31T12:00:00.000Z ERROR [worker-1] the database is gone\n'];
  for (let index = 0, bytes = 0; bytes < BYTES / MATCHES; index++) {
    const [time, id] = [
      new Date(1.8e12 + index * 7).toISOString(),
      ((index * 2654435761) >>> 0).toString(16),
    ];
    lines.push(
      `${time} INFO [worker-${index % 8}] request ${id} GET /orders/${index} ${word} in ${index % 300} ms\n`,
    );
    bytes += Buffer.byteLength(lines.at(-1)!);
  }
  return Buffer.from(lines.join(''));
}
