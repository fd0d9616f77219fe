// @windows
// @slow
import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/codex-fixture';
import * as gated from '../support/gated-project';
import { commitAll, git, initRepository } from '../support/git';
import { needs } from '../support/needs';
import { tempDir } from '../support/temp';
import { createCli, type Cli } from './fixture';

const { PROFILE_FILE, SOURCE_FILE, SUM_TESTS, TEST_FILE, sumOf } = gated;
const BELOW_ZERO = `test('goes below zero', () => assert.equal(sum(1, -4), -3));\n`;
const FIX = { [SOURCE_FILE]: sumOf('a + b'), [TEST_FILE]: SUM_TESTS + BELOW_ZERO };

describe('wheelhouse gate --base', () => {
  let cli: Cli;
  before(async () => (cli = await createCli()));
  after(() => cli.close());

  /** A branch with these files committed, on a machine without Codex. */
  function branch(files: Record<string, string>, base: Record<string, string> = {}) {
    const checks = [{ id: 'test', command: ['node', '--test'] }];
    const project = gated.writeGatedProject(tempDir('a project'), {
      checks,
      git: true,
      files: { [SOURCE_FILE]: sumOf('Math.abs(a + b)'), ...base },
    });
    git(project.folder, 'switch', '-c', 'work');
    project.write(files);
    commitAll(project.folder);
    const options = { cwd: project.folder, env: { WHEELHOUSE_CODEX_PATH: join(project.folder, 'no-codex') } };
    const args = (more: string[]) => ['gate', '--base', 'main', ...more];
    return {
      ...project,
      exits: (code: number, ...more: string[]) => cli.exits(code, args(more), options),
      json: (code: number, ...more: string[]) => cli.json(code, args(more), options),
    };
  }

  it('prints the report of a proved branch, and leaves the checkout and the runs as they are', async () => {
    const { folder, exits, write } = branch(FIX);
    // What the base has gained since is not missing from the branch.
    git(folder, 'switch', 'main');
    write({ 'test/later.test.js': SUM_TESTS });
    commitAll(folder);
    git(folder, 'switch', 'work');

    const { stdout, stderr } = await exits(0);
    assert.match(
      stdout,
      /^## Gated run: Changes since main\n\n✓ \*\*Passed, proved by 1 test\.\*\*[^]*### Changed files\n\n- Changed src\/sum\.js\n- Changed test\/sum\.test\.js\n\n/,
    );
    assert.match(stderr, /Running the checks on the base[^]*Running the new tests on the old code/);
    assert.equal(git(folder, 'status', '--porcelain'), '');
    assert.equal(await cli.json(0, ['status'], { cwd: folder }), null);
    assert.equal(cli.model.requests.length + cli.model.sideRequests.length, 0);
  });

  it('holds a weakened test, also one that is not committed', async () => {
    const { json, write } = branch({ [SOURCE_FILE]: sumOf('a * b') });
    assert.equal((await json(1)).outcome, 'failed');
    write({ [TEST_FILE]: SUM_TESTS.replace('3), 5', '3), 6') });
    const held = await json(3);
    assert.partialDeepStrictEqual(held, { passed: false, outcome: 'held', held: [{ subject: TEST_FILE }] });
    assert.match(
      held.message,
      /1 original test fails on the new code: test\/sum\.test\.js > adds two numbers/,
    );
  });

  it('runs the base’s profile, and holds a branch that changes it', async () => {
    const weak = { [PROFILE_FILE]: JSON.stringify({ checks: [{ id: 'none', command: ['node', '-v'] }] }) };
    assert.equal((await branch({ ...weak, [SOURCE_FILE]: sumOf('0') }).json(1)).checks[0].id, 'test');
    assert.partialDeepStrictEqual((await branch({ ...weak, ...FIX }).json(3)).held, [
      { subject: PROFILE_FILE },
    ]);
  });

  it('changes nothing of the user’s, though the checks write to installed packages and above the project', async () => {
    const root = tempDir();
    const generate = `for (const to of ['node_modules/client/index.js', '../public/sum.js']) require('fs').copyFileSync('src/sum.js', to);`;
    const files = {
      '.gitignore': 'node_modules\n',
      '../public/sum.js': '',
      'package.json': JSON.stringify({ scripts: { test: 'generate && node --test' } }),
      [SOURCE_FILE]: sumOf('Math.abs(a + b)'),
    };
    const project = gated.writeGatedProject(join(root, 'web'), {
      files,
      checks: [{ id: 'test', command: ['npm', 'test'] }],
    });
    writeFiles(
      project.folder,
      { 'node_modules/client/generate.js': `#!/usr/bin/env node\n${generate}` },
      0o755,
    );
    mkdirSync(join(project.folder, 'node_modules/.bin'));
    symlinkSync('../client/generate.js', join(project.folder, 'node_modules/.bin/generate'));
    initRepository(root);
    project.write(FIX);

    assert.equal(
      (await cli.json(0, ['gate', '--base', 'main'], { cwd: project.folder })).evidence.level,
      'proved',
    );
    for (const path of ['node_modules/client/index.js', '../public/sum.js'])
      assert.equal(project.read(path), FIX[SOURCE_FILE]);
  });

  it('gives the base’s files the line endings of a checkout, in a project below the repository’s root', async () => {
    const root = tempDir();
    const files = {
      '.gitattributes': '/data/* eol=crlf\n',
      'data/rows.csv': 'old\r\n',
      'check.js': `require('assert').match(require('fs').readFileSync('data/rows.csv', 'utf8'), /\\r\\n/);`,
    };
    const checks = [{ id: 'test', command: ['node', 'check.js'] }];
    const project = gated.writeGatedProject(join(root, 'web'), { files, checks });
    initRepository(root);
    project.write({ 'data/rows.csv': 'new\r\n' });

    const judged = await cli.json(0, ['gate', '--base', 'main'], { cwd: project.folder });
    assert.deepEqual([judged.existing_failures, judged.evidence.level], [[], 'unproved']);
  });

  it('takes the flags of a run', async () => {
    const unproved = branch({ [SOURCE_FILE]: sumOf('a + b') });
    assert.equal((await unproved.json(0)).evidence.level, 'unproved');
    assert.match((await unproved.json(1, '--require-proof')).message, /No test shows this change/);

    const red = branch(FIX, {
      'test/red.test.js': `require('node:test').test('red', () => { throw 1; });\n`,
    });
    await red.exits(1);
    assert.equal((await red.json(0, '--allow-existing-failures')).existing_failures.length, 1);
  });

  it('takes no proof from a linter that fails on the base only because that runs in a copy', async () => {
    needs('a POSIX shell');
    const scripts = { lint: 'eslint .' };
    const checks = [
      { id: 'lint', command: ['npm', 'run', 'lint'] },
      { id: 'test', command: ['node', '--test'] },
    ];
    const { folder, json } = branch(
      { [SOURCE_FILE]: sumOf('a + b') },
      {
        [PROFILE_FILE]: JSON.stringify({ checks }),
        'package.json': JSON.stringify({ scripts }),
        '.gitignore': 'node_modules\n',
      },
    );
    writeFiles(folder, { 'node_modules/.bin/eslint': '#!/bin/sh\n! pwd | grep scratch\n' }, 0o755);
    assert.equal((await json(0)).evidence.level, 'unproved');
  });

  it('names what is wrong with its input', async () => {
    const same = branch({});
    assert.equal((await same.json(1)).outcome, 'no_change');
    const cwd = same.folder;
    assert.match(
      (await cli.exits(2, ['gate', '--base', 'nowhere'], { cwd })).stderr,
      /no commit called nowhere.*shallow/,
    );
    assert.match((await cli.exits(2, ['gate', '--require-proof'], { cwd })).stderr, /need --base/);
    assert.match(
      (await cli.exits(2, ['gate', '--base', 'main'], { cwd: tempDir() })).stderr,
      /not in a Git repository/,
    );
    assert.match(
      (await same.exits(2, '--profile', 'other')).stderr,
      /main has no profile at other.*default\.json/,
    );

    rmSync(join(cwd, '.codex'), { recursive: true });
    assert.match((await same.exits(3)).stdout, /default\.json was deleted/);
  });
});
