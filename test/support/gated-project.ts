// A small Node project whose test fails, with a profile and a template, and turns for a scripted agent.
//
//   const project = writeGatedProject(fixture.workspace);
//   fixture.model.push(...wrongAttempt(), ...rightAttempt());
//   const run = await runs.drive((await runs.create(project.request())).id);
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRequest } from '../../src/services/gate/api';
import { writeFiles } from './codex-fixture';
import { initRepository } from './git';
import { call, exec, patch, text, type Reply } from './replies';

type Files = Readonly<Record<string, string>>;

export const SOURCE_FILE = 'src/sum.js';
export const TEST_FILE = 'test/sum.test.js';
export const REPORT_FILE = 'test-report.xml';
export const PROFILE_FILE = '.codex/wheelhouse/profiles/default.json';
export const TEMPLATE_FILE = '.codex/wheelhouse/templates/fix.json';

/** The source file, with `expression` as the sum of `a` and `b`. */
export const sumOf = (expression: string) => `exports.sum = (a, b) => ${expression};\n`;

/** "adds two numbers" fails until the sum is right. "keeps zero" passes from the start. */
export const SUM_TESTS = `const assert = require('node:assert/strict');
const { test } = require('node:test');
const { sum } = require('../src/sum.js');

test('keeps zero', () => assert.equal(sum(0, 0), 0));
test('adds two numbers', () => assert.equal(sum(2, 3), 5));
`;

/** The test check, in the JSON format of a profile. */
export const TEST_CHECK = {
  id: 'test',
  title: 'Unit tests',
  required: true,
  workdir: '.',
  command: [
    ...['node', '--test'],
    ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
    ...['--test-reporter=junit', `--test-reporter-destination=${REPORT_FILE}`],
  ],
  report: { format: 'junit', path: REPORT_FILE },
};

/** A task in the JSON format of a template or a plan. */
export const task = (id: string, more: object = {}) => ({
  id,
  title: `Task ${id}`,
  description: `Do the part called ${id}.`,
  required: true,
  ...more,
});

export const FIX_TASK = task('fix-sum', {
  title: 'Fix the sum',
  description: 'Make sum() add its arguments.',
});

export interface GatedProjectOptions {
  /** Added to the project's files, or in their place. */
  readonly files?: Files;
  readonly checks?: readonly object[];
  /** For a test that is not about the checks' rights: the sandbox costs about a second for each run of a check. */
  readonly unsandboxed?: boolean;
  readonly protected?: readonly string[];
  readonly tasks?: readonly object[];
  /** Commits it all to a new repository. */
  readonly git?: boolean;
}

export type GatedProject = ReturnType<typeof writeGatedProject>;

/** For a fixture that writes the files itself. */
export function gatedProjectFiles(options: GatedProjectOptions = {}): Record<string, string> {
  const { files, checks: given = [TEST_CHECK], tasks = [FIX_TASK], unsandboxed } = options;
  const checks = unsandboxed ? given.map((check) => ({ sandbox: false, ...check })) : given;
  const json = (value: object) => `${JSON.stringify(value, undefined, 2)}\n`;
  return {
    'package.json': json({ name: 'sum', private: true, scripts: { test: 'node --test' } }),
    [SOURCE_FILE]: sumOf('a - b'),
    [TEST_FILE]: SUM_TESTS,
    [PROFILE_FILE]: json({ profile_id: 'default', name: 'Default', checks, protected: options.protected }),
    [TEMPLATE_FILE]: json({ tasks }),
    ...files,
  };
}

export function writeGatedProject(folder: string, options: GatedProjectOptions = {}) {
  writeFiles(folder, gatedProjectFiles(options));
  if (options.git) initRepository(folder);
  const [profilePath, templatePath] = [join(folder, PROFILE_FILE), join(folder, TEMPLATE_FILE)];
  return {
    ...{ folder, profilePath, templatePath },
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    write: (files: Files) => writeFiles(folder, files),
    /** For a run named "sum". `templatePath: undefined` asks for a planning turn. */
    request: (more: Partial<RunRequest> = {}): RunRequest => ({
      ...{ folder, profilePath, templatePath },
      name: 'sum',
      objective: 'Make the sum right',
      ...more,
    }),
  };
}

// Each of these is one whole turn of the agent. Spread it into the model's script.

/** Writes whole files, each of which ends in a line break. `null` deletes one. */
export function writes(files: Readonly<Record<string, string | null>>, reply = 'Done.'): Reply[] {
  const parts = Object.entries(files).map(([path, content]) =>
    content === null
      ? `*** Delete File: ${path}`
      : `*** Add File: ${path}\n${content.replace(/\n$/, '').replace(/^/gm, '+')}`,
  );
  return [patch(parts.join('\n')), text(reply)];
}

export const runsCommand = (command: string, reply = 'Done.'): Reply[] => [exec(command), text(reply)];
export const onlySays = (reply: string): Reply[] => [text(reply)];
/** Work for a project whose checks are green from the start, where doing nothing would not pass. */
export const addsNote = (note = 'Done.') => writes({ 'NOTES.md': `${note}\n` }, note);
export const wrongAttempt = () => writes({ [SOURCE_FILE]: sumOf('a * b') }, 'The sum is fixed.');
export const rightAttempt = () => writes({ [SOURCE_FILE]: sumOf('a + b') }, 'Now it adds.');

/** The planning turn. */
export const plans = (...tasks: object[]): Reply[] => onlySays(JSON.stringify({ tasks }));

export const reportsBlocker = (reason: string, kind: 'external' | 'wrong_test' = 'external'): Reply[] => [
  call('report_blocker', { kind, reason, evidence: 'See the log.', next_action: 'Have a look.' }),
  text('I cannot go on.'),
];
