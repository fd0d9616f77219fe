// A gated run on a large project, from the end of the agent's turn to the verdict: our own time beside the checks'.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture } from '../support/chat-fixture';
import * as gated from '../support/gated-project';
import { initRepository } from '../support/git';
import { tempDir } from '../support/temp';
import type { Row } from './measure';
import { writeSourceTree } from './source-tree';

const FILES = 5000;
const PACKAGES = 600;
const FILES_PER_PACKAGE = 40;
const TEST_MS = 10_000;

export async function benchEvidence(): Promise<Row[]> {
  const fixture = await createChatFixture();
  try {
    const [folder, notes] = [tempDir(), tempDir()];
    writeSourceTree(folder, FILES);
    installPackages(folder);
    // Each check times itself, so that starting the sandbox counts as ours.
    const timed = (id: string, command: string) => ({
      id,
      command: [
        'sh',
        '-c',
        `echo ${id} $(date +%s%3N) >> "$0"; ${command}; code=$?; echo end $(date +%s%3N) >> "$0"; exit $code`,
        join(notes, 'times'),
      ],
      sandbox: { write: [notes] },
    });
    const slow = `require('node:test').test('is slow', () => require('node:timers/promises').setTimeout(${TEST_MS}));\n`;
    const project = gated.writeGatedProject(folder, {
      checks: [
        {
          id: 'lint',
          command: ['sh', '-c', 'echo lint 0 >> "$0" || eslint', join(notes, 'times')],
          sandbox: { write: [notes] },
        },
        timed('test', 'node --test test/*.test.js'),
      ],
      files: { [gated.SOURCE_FILE]: gated.sumOf('Math.abs(a + b)'), 'test/slow.test.js': slow },
    });
    initRepository(folder);

    const { runs } = fixture.openWindow();
    const tests = `${gated.SUM_TESTS}test('goes below zero', () => assert.equal(sum(1, -4), -3));\n`;
    const [edit, reply] = gated.writes({
      [gated.SOURCE_FILE]: gated.sumOf('a + b'),
      [gated.TEST_FILE]: tests,
    });
    let turnEnd = 0;
    fixture.model.push(edit!, () => ((turnEnd = Date.now()), reply));
    const start = Date.now();
    const run = await runs.drive((await runs.create(project.request({ review: false }))).id);
    const end = Date.now();
    assert.equal(run.evidence?.level, 'proved', run.halt.message);

    const marks = readFileSync(join(notes, 'times'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
    const spans = marks.flatMap(([id, from], at) =>
      id === 'test' ? [[Number(from), Number(marks[at + 1]![1])] as const] : [],
    );
    const share = (since: number) => {
      const inTests = spans.filter(([from]) => from >= since).reduce((sum, [from, to]) => sum + to - from, 0);
      return 100 * (1 - inTests / (end - since));
    };
    return [
      {
        name: 'A gated run, our share from the turn’s end to the verdict',
        unit: '%',
        value: share(turnEnd),
        target: 15,
      },
      {
        name: 'Our share of the whole run, with the baseline and Codex',
        unit: '%',
        value: share(start),
        target: 15,
      },
      {
        name: 'Further runs of the tests for the evidence',
        unit: 'processes',
        value: spans.length - 2,
        target: 3,
      },
      {
        name: 'Further runs of the linter',
        unit: 'processes',
        value: marks.filter(([id]) => id === 'lint').length - 2,
        target: 0,
      },
    ];
  } finally {
    await fixture.close();
  }
}

function installPackages(folder: string): void {
  for (let index = 0; index < PACKAGES; index++) {
    const root = join(folder, 'node_modules', `package-${index}`);
    mkdirSync(join(root, 'lib'), { recursive: true });
    writeFileSync(join(root, 'package.json'), '{ "version": "1.0.0" }');
    for (let file = 1; file < FILES_PER_PACKAGE; file++)
      writeFileSync(join(root, 'lib', `${file}.js`), `// ${index} ${file}\n`.repeat(600));
  }
}
