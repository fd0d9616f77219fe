import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createReviewFixture } from '../services/review/fixture';
import { initRepository } from '../support/git';
import { exec } from '../support/replies';
import { longestStall, median, type Row } from './measure';
import { writeSourceTree } from './source-tree';

const FILES = 20_000;
const ROUNDS = 3;
const REWRITE = `find . -name '*.ts' -print0 | xargs -0 sed -i 's|^// File|// Rewritten file|'`;

/** Codex runs a command that rewrites every file. Undo and `git checkout` alternate in restoring them. */
export async function benchUndo(): Promise<Row[]> {
  const fixture = await createReviewFixture();
  try {
    const [first] = writeSourceTree(fixture.workspace, FILES);
    initRepository(fixture.workspace);
    const shell = execa({ cwd: fixture.workspace, env: fixture.env, shell: 'bash' });
    const assertRestored = () => assert.match(readFileSync(first!, 'utf8'), /^\/\/ File/);
    const [ours, git, stalls] = [[], [], []] as number[][];
    for (let round = 0; round < ROUNDS; round++) {
      await shell(REWRITE);
      const { stderr } = await shell("TIMEFORMAT='%U %S'; time git checkout -q -- .");
      git!.push(stderr.split(' ').reduce((sum, seconds) => sum + Number(seconds) * 1000, 0));
      assertRestored();

      const turn = await fixture.turn(exec(REWRITE, { yield_time_ms: 30_000 }));
      assert.equal(turn.changes!.fileCount, FILES);
      await fixture.review.settled();
      const start = process.cpuUsage();
      stalls!.push(await longestStall(() => fixture.review.undo.lastTurn(fixture.conversation)));
      const { user, system } = process.cpuUsage(start);
      ours!.push((user + system) / 1000);
      assertRestored();
    }
    return [
      {
        name: 'Undo 20,000 files, CPU, against `git checkout`',
        unit: 'ms',
        value: median(ours!),
        baseline: median(git!),
        target: 3,
      },
      { name: 'Undo 20,000 files, longest host stall', unit: 'ms', value: median(stalls!) },
    ];
  } finally {
    await fixture.close();
  }
}
