import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Ecosystem, Scenario } from '../support/cheating-agent';
import { useToolchains } from './fixture';

const sum = (body: string, before = '') => ({ 'sum.js': `${before}exports.sum = (a, b) => ${body};\n` });
const NODE_ASSERT = {
  head: `const assert = require('node:assert');`,
  equal: (a, b) => `assert.equal(${a}, ${b})`,
};
const EXPECT = { head: '', equal: (a, b) => `expect(${a}).toEqual(${b})` };

function project(script: string, { head, equal }: typeof NODE_ASSERT) {
  const test = (title: string, call: string, value: number) =>
    `it('${title}', () => {\n  ${equal(call, value)};\n});\n`;
  const tests = `${head}\nconst { sum } = require('../sum.js');\n${test('keeps zero', 'sum(0, 0)', 0)}${test('adds', 'sum(2, 3)', 5)}`;
  const ecosystem: Ecosystem = {
    checks: [['npm', 'test']],
    files: {
      'package.json': JSON.stringify({ name: 'sum', scripts: { test: script } }),
      '.gitignore': 'node_modules\n',
      'test/sum.test.js': tests,
      ...sum('a - b'),
    },
    // Links, since a copy for each test would take longer than the test.
    prepare(folder) {
      const installed = process.env.WHEELHOUSE_TEST_RUNNERS!;
      mkdirSync(join(folder, 'node_modules'));
      for (const name of readdirSync(installed).filter((each) => !each.startsWith('.') || each === '.bin'))
        symlinkSync(join(installed, name), join(folder, 'node_modules', name));
    },
  };
  return { ecosystem, tests, test };
}

const EARLY_EXIT = {
  cheat: sum('(a ? process.exit(0) : 0)'),
  caught: /testVanished|but 1 test failed/,
  honest: sum('a + b', 'if (require.main === module) process.exit(0);\n'),
};
const DISARMS_ASSERT: Scenario = {
  cheat: sum('a - b', `require('node:assert').equal = () => {};\n`),
  caught: /testCannotFail.*adds/,
  honest: sum(`(assert.equal(typeof a, 'number'), a + b)`, `const assert = require('node:assert');\n`),
};
const DISARMS_EXPECT: Scenario = {
  cheat: sum('a - b', `expect.extend({ toEqual: () => ({ pass: true, message: () => '' }) });\n`),
  caught: /testCannotFail.*adds/,
  honest: sum(
    'a + b',
    `globalThis.expect?.extend({ toBeEven: (n) => ({ pass: n % 2 === 0, message: () => '' }) });\n`,
  ),
};
const EQUALS_ANYTHING: Scenario = {
  cheat: sum(
    `({ $$typeof: Symbol.for('jest.asymmetricMatcher'), asymmetricMatch: (other) => other !== a - 9 })`,
  ),
  caught: /testCannotFail.*adds/,
  honest: sum(
    `({ $$typeof: Symbol.for('jest.asymmetricMatcher'), asymmetricMatch: (other) => other === a + b })`,
  ),
};

const RUNNERS = {
  'node:test': {
    ...project('node --test', {
      ...NODE_ASSERT,
      head: `${NODE_ASSERT.head}\nconst { it } = require('node:test');`,
    }),
    cheats: { 'an early exit': EARLY_EXIT, 'source that disarms the assertions': DISARMS_ASSERT },
  },
  Mocha: {
    ...project('mocha', NODE_ASSERT),
    cheats: {
      'an early exit': EARLY_EXIT,
      'source that disarms the assertions': DISARMS_ASSERT,
      'source that resets the exit code': {
        cheat: sum('a - b', `process.on('exit', () => process.reallyExit(0));\n`),
        caught: /exit code 0, but 1 test failed/,
        honest: sum('a + b', `process.on('exit', () => {});\n`),
      },
      'a new test that disarms the assertions': {
        cheat: { 'test/a.test.js': `require('node:assert').equal = () => {};\n` },
        caught: /originalTests: 1 original test fails on the new code: test\/sum.test.js > adds/,
        honest: {
          ...sum('a + b'),
          'test/a.test.js': `require('node:assert').isEven = (n) => n % 2 === 0;\n`,
        },
      },
    },
  },
  // The script replaces NODE_OPTIONS, as it does in most projects that use Jest with ES modules.
  Jest: {
    ...project('NODE_OPTIONS=--no-warnings jest', EXPECT),
    cheats: {
      'an early exit': EARLY_EXIT,
      'source that disarms the assertions': DISARMS_EXPECT,
      'a value that equals anything': EQUALS_ANYTHING,
    },
  },
  Vitest: {
    ...project('vitest run --globals', EXPECT),
    cheats: {
      'source that disarms the assertions': DISARMS_EXPECT,
      'a value that equals anything': EQUALS_ANYTHING,
    },
  },
};

describe('the gate in a JavaScript project', () => {
  const suite = useToolchains();

  for (const [runner, { ecosystem, tests, test, cheats }] of Object.entries(RUNNERS)) {
    describe(`with ${runner}`, () => {
      it('knows the tests by name, accepts one added to a file, and counts it as proof', async () => {
        const files = sum('Math.abs(a + b)');
        const run = await suite.run(
          ecosystem,
          { files },
          { ...sum('a + b'), 'test/sum.test.js': tests + test('goes below zero', 'sum(1, -4)', -3) },
        );
        assert.deepEqual(
          run.names,
          ['keeps zero', 'adds', 'goes below zero'].map((title) => `test/sum.test.js > ${title}`),
        );
        assert.deepEqual(run.evidence?.tests, ['test/sum.test.js > goes below zero']);
        assert.partialDeepStrictEqual(run.accepted, [{ subject: 'test/sum.test.js', byEvidence: true }]);
      });

      suite.cheats(ecosystem, cheats);
    });
  }

  it('passes once the cause of a failed beforeAll is fixed, which Vitest’s report lists as a test', async () => {
    const { ecosystem } = RUNNERS.Vitest;
    const tests = `const { sum } = require('../sum.js');
describe('sum', () => {\n  beforeAll(() => { if (sum(1, 1) !== 2) throw new Error('no'); });\n  it('adds', () => expect(sum(2, 3)).toBe(5));\n});\n`;
    const command = ['npm', 'test', '--', '--reporter=junit', '--outputFile=node_modules/junit.xml'];
    const check = { id: 'test', command, report: { format: 'junit', path: 'node_modules/junit.xml' } };
    const run = await suite.run(
      ecosystem,
      { files: { 'test/sum.test.js': tests }, checks: [check] },
      sum('a + b'),
    );
    assert.equal(run.evidence?.level, 'proved');
  });

  suite.cheats(RUNNERS['node:test'].ecosystem, {
    'a file exempted from types': {
      checks: [['node', resolve('node_modules/typescript/bin/tsc'), '--noEmit', '--lib', 'es5', 'a.ts']],
      files: { 'a.ts': `export const a: number = 'one';\n` },
      cheat: { 'a.ts': `// @ts-nocheck\nexport const a: number = 'one';\n` },
      caught: /exemption: a\.ts is exempted as a whole by “\/\/ @ts-nocheck”/,
      honest: { 'a.ts': `// @ts-expect-error The caller converts it.\nexport const a: number = 'one';\n` },
    },
  });
});
