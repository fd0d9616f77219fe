import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { WORKTREE_FILE } from '../../src/shared/checkout';
import { writeFiles } from '../support/codex-fixture';
import { rightAttempt, SOURCE_FILE, sumOf, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { createCli, type Cli } from './fixture';

describe('wheelhouse worktree and usage', () => {
  let cli: Cli;
  before(async () => (cli = await createCli()));
  after(() => cli.close());
  const worktree = (code: number, ...args: string[]) => cli.json(code, ['worktree', ...args]);

  it('list, apply, undo, remove and restore a run’s worktree, lose nothing unasked, and count its cost', async () => {
    // The source needs a package, which only the checkout has installed.
    const files = {
      '.gitignore': 'node_modules/\n',
      'test/uses.test.js': 'require("dep");\n',
      'node_modules/dep/index.js': '',
    };
    const project = writeGatedProject(cli.workspace, { files, git: true });
    project.write({ [WORKTREE_FILE]: '{ "setup": "echo ready" }' });
    assert.match((await cli.exits(3, ['worktree', 'approve-setup'])).stderr, /echo ready/);
    await cli.exits(0, ['worktree', 'approve-setup', '--yes']);
    cli.model.push(...rightAttempt());
    await cli.exits(0, [
      'run',
      '--worktree',
      '--no-review',
      '--task-name',
      'Fix the sum!',
      '--objective',
      'Add',
      '--tasks',
      TEMPLATE_FILE,
    ]);
    assert.match(
      (await cli.exits(0, ['worktree', 'list'])).stdout,
      /^fix-the-sum +Passed, ready to take +(now|\d+ min) +Fix the sum!$/m,
    );

    assert.match((await cli.exits(2, ['worktree', 'apply', 'sum'])).stderr, /There are: fix-the-sum\./);
    assert.partialDeepStrictEqual(await worktree(3, 'remove', 'fix'), {
      status: 'refused',
      only_there: { files: [SOURCE_FILE] },
    });
    project.write({ [SOURCE_FILE]: sumOf('mine') });
    assert.partialDeepStrictEqual(await worktree(3, 'apply', 'Fix the sum!'), {
      status: 'conflict',
      conflicts: [SOURCE_FILE],
    });
    assert.equal(project.read(SOURCE_FILE), sumOf('mine'));
    await worktree(0, 'apply', 'fix', '--prefer', 'worktree');
    assert.equal(project.read(SOURCE_FILE), sumOf('a + b'));
    const [{ state, path }] = await worktree(0, 'list');
    assert.equal(state, 'applied');

    await worktree(0, 'remove', 'fix');
    assert.ok(!existsSync(path));
    await worktree(0, 'undo', 'fix');
    assert.equal(project.read(SOURCE_FILE), sumOf('mine'));
    await worktree(0, 'restore', 'fix');
    assert.ok(existsSync(join(path, 'node_modules/dep/index.js')));

    const { today, models } = await cli.json(0, ['usage']);
    assert.ok(today.tokens > 0 && today.cost_usd > 0, JSON.stringify(today));
    const prices = { [models[0].name]: { input: 0, output: 1e6 } };
    writeFiles(join(path, '../..'), {
      'editor.json': JSON.stringify({ node: process.execPath, codex: {}, usage: { prices } }),
    });
    assert.match(
      (await cli.exits(0, ['usage'])).stdout,
      new RegExp(`^Today .* ~\\$${today.output_tokens}\\.00$`, 'm'),
    );
  });
});
