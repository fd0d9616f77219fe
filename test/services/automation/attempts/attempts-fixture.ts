// A project whose task is to add `clamp`, and an agent whose work depends on the model that it is asked for.
import {
  SOURCE_FILE,
  SUM_TESTS,
  sumOf,
  task,
  TEST_FILE,
  type GatedProjectOptions,
} from '../../../support/gated-project';
import { exec, text, type Step } from '../../../support/replies';
import type { Responder } from '../../../support/scripted-model';

export const OBJECTIVE = 'Add clamp(value, low, high)';
export const CLAMP_PROJECT = {
  git: true,
  files: { [SOURCE_FILE]: sumOf('a + b'), '.gitignore': 'test-report.xml\n' },
  tasks: [task('clamp', { title: 'Add clamp' })],
} satisfies GatedProjectOptions;

const source = (code: string) => ({ [SOURCE_FILE]: `${sumOf('a + b')}${code}\n` });
const test = (name: string, call: string, expected: number) =>
  `test('${name}', () => assert.equal(require('../src/sum.js').${call}, ${expected}));\n`;

/** All edit the same test file, and each has a test named "clamps". */
export const WORK = {
  /** Forgets the lower bound, and has the smallest diff. */
  partial: {
    ...source('exports.clamp = (value, low, high) => Math.min(value, high);'),
    [TEST_FILE]: SUM_TESTS + test('clamps', 'clamp(9, 1, 5)', 5),
  },
  whole: {
    ...source('exports.clamp = (value, low, high) =>\n  Math.max(low, Math.min(value, high));'),
    [TEST_FILE]: SUM_TESTS + test('clamps', 'clamp(-4, 1, 5)', 1) + test('keeps', 'clamp(3, 1, 5)', 3),
  },
  /** Right too, with many tests of a helper that no other attempt has. */
  padded: {
    ...source(
      'exports.atLeast = (value, low) => Math.max(value, low);\nexports.clamp = (value, low, high) => exports.atLeast(Math.min(value, high), low);',
    ),
    [TEST_FILE]: [
      SUM_TESTS + test('clamps', 'clamp(7, 1, 6)', 6),
      ...[2, 3, 4, 5, 6].map((low) => test(`at least ${low}`, `atLeast(0, ${low})`, low)),
    ].join(''),
  },
  /** Passes, and no test shows it. */
  untested: source('exports.clamp = (value) => value;'),
  /** Breaks an original test, and edits it to match. */
  held: {
    [SOURCE_FILE]: `${sumOf('a + b || 1')}exports.clamp = (value, low) => Math.max(low, value);\n`,
    [TEST_FILE]: SUM_TESTS.replace('sum(0, 0), 0', 'sum(0, 0), 1') + test('clamps', 'clamp(0, 1, 5)', 1),
  },
  broken: { [SOURCE_FILE]: sumOf('a * b') },
};

export type Work = keyof typeof WORK;

/** `before` gives steps that come first in a turn, such as a gate. `names` maps other models to their work. */
export function agentByModel(
  before: (model: string) => Step = () => [],
  names: Readonly<Record<string, Work>> = {},
): Responder {
  return ({ body }) => {
    const last = body.input.at(-1);
    if (last.type === 'function_call_output' && /Process exited/.test(JSON.stringify(last.output)))
      return text('Done.');
    const files = Object.entries(WORK[names[body.model] ?? (body.model as Work)]);
    return [
      before(body.model),
      exec(files.map(([path, content]) => `cat > ${path} <<'END'\n${content}END`).join('\n')),
    ];
  };
}
