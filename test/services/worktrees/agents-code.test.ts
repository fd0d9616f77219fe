import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import * as gated from '../../support/gated-project';
import { git, initRepository } from '../../support/git';
import { text } from '../../support/replies';
import { QUICK } from '../gate/runs-fixture';
import { createRepositoryFixture, type RepositoryFixture } from './fixture';

describe('what an agent can write in a checkout does not run outside the sandbox', () => {
  let fixture: RepositoryFixture;
  let mark: string;
  beforeEach(async () => {
    fixture = await createRepositoryFixture();
    mark = join(fixture.home, 'ran');
  });
  afterEach(() => fixture.close());

  it('as a Git hook', async () => {
    const hook = `#!/bin/sh\ntouch '${mark}'\n`;
    writeFiles(
      fixture.main,
      { '.husky/reference-transaction': hook, '.husky/post-index-change': hook },
      0o755,
    );
    git(fixture.main, 'config', 'core.hooksPath', join(fixture.main, '.husky'));
    const worktree = await fixture.readyWorktree();
    writeFiles(worktree.path, { 'new.txt': 'new\n' });
    await fixture.worktrees.apply(worktree);
    await fixture.worktrees.remove(worktree);
    assert.equal(existsSync(mark), false);
  });

  it('as the filter of a nested repository', async () => {
    const worktree = await fixture.readyWorktree();
    const nested = join(worktree.path, 'nested');
    writeFiles(nested, { a: '1', '.gitattributes': '* filter=own\n' });
    initRepository(nested);
    git(nested, 'config', 'filter.own.clean', `touch '${mark}'; cat`);
    writeFiles(nested, { a: '2' });
    await assert.rejects(fixture.worktrees.apply(worktree), /has a Git filter of its own/);
    assert.equal(existsSync(mark), false);
  });

  it('as the setup of a parallel task’s worktree', async () => {
    const later = { depends_on: ['first'], parallel_group: 'both' };
    const tasks = [gated.task('first'), gated.task('a', later), gated.task('b', later)];
    const project = gated.writeGatedProject(fixture.main, {
      ...QUICK,
      tasks,
      files: { 'setup.sh': 'true\n' },
    });
    fixture.setRecipe({ setup: 'sh setup.sh' });
    git(fixture.main, 'add', '.');
    git(fixture.main, 'commit', '-m', 'Set up');
    await fixture.readyWorktree();

    fixture.model.push(...gated.writes({ 'setup.sh': `touch '${mark}'\n` }), text('Done.'), text('Done.'));
    const { runs } = fixture.window;
    const run = await runs.drive((await runs.create(project.request())).id);
    assert.deepEqual(
      [run.halt.kind, run.tasks.filter(({ conversationId }) => conversationId).length],
      ['passed', 2],
    );
    assert.equal(existsSync(mark), false);
  });
});
