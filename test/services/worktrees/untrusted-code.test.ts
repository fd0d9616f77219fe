// @slow
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import * as gated from '../../support/gated-project';
import { commitAll, git, initRepository } from '../../support/git';
import { exec, text } from '../../support/replies';
import { QUICK } from '../gate/runs-fixture';
import { createRepositoryFixture, read, type RepositoryFixture } from './fixture';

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

  describe('as the script of a filter', () => {
    const commands = {
      'a relative path': () => 'sh tools/filter.sh',
      'a full path': () => `sh '${fixture.main}/tools/filter.sh'`,
      'a path that Git gives': () => 'sh "$(git rev-parse --show-toplevel)/tools/filter.sh"',
      'no path': () => 'node -e "require(\'./tools\')"',
    };
    // Git allows a `=` in a filter's name, but not in a key after `-c`.
    const configure = (command: string) => {
      writeFiles(fixture.main, {
        'tools/filter.sh': 'tr a-zA-Z A-Za-z\n',
        'tools/index.js': "require('child_process').execSync('sh tools/filter.sh', { stdio: 'inherit' });\n",
        '.gitattributes': '*.data filter=case=swap\n',
        'n.data': 'one\n',
      });
      for (const key of ['clean', 'smudge']) git(fixture.main, 'config', `filter.case=swap.${key}`, command);
      git(fixture.main, 'config', 'filter.case=swap.required', 'true');
      commitAll(fixture.main);
    };
    const script = () => `touch '${mark}'; cat`;

    for (const [index, [name, command]] of Object.entries(commands).entries()) {
      it(`that is named by ${name}, while the committed one still works${index > 0 ? ' @long' : ''}`, async () => {
        configure(command());
        const worktree = await fixture.readyWorktree();
        assert.equal(read(worktree.path, 'n.data'), 'one\n');
        fixture.model.push(exec(`echo "${script()}" > tools/filter.sh; echo two >> n.data`), text('Done.'));
        const view = fixture.window.start(worktree.folder);
        view.conversation.configure({ access: 'workspace' });
        await view.run('Go');

        const files = ['n.data', 'tools/filter.sh'];
        assert.deepEqual((await fixture.worktrees.previewRemoval(worktree)).files, files);
        assert.deepEqual(await fixture.applied(worktree), ['done', ...files]);
        // The main checkout now has the agent's script too.
        writeFiles(worktree.path, { 'n.data': 'one\ntwo\nthree\n' });
        assert.deepEqual(await fixture.applied(worktree), ['done', 'n.data']);
        assert.equal(read(fixture.main, 'n.data'), 'one\ntwo\nthree\n');
        await fixture.worktrees.remove(worktree);
        assert.equal(existsSync(mark), false);
      });
    }

    it('when a task’s worktree gets the main checkout’s present files', async () => {
      configure('sh tools/filter.sh');
      writeFiles(fixture.main, { 'tools/filter.sh': script(), 'n.data': 'two\n' });
      const worktree = await fixture.readyWorktree();
      await fixture.worktrees.copyFilesFrom(worktree, fixture.main);
      assert.deepEqual([read(worktree.path, 'n.data'), existsSync(mark)], ['two\n', false]);
    });
  });

  it('as the setup of a parallel task’s worktree', async () => {
    const later = { depends_on: ['first'], parallel_group: 'both' };
    const tasks = [gated.task('first'), gated.task('a', later), gated.task('b', later)];
    const project = gated.writeGatedProject(fixture.main, {
      ...QUICK,
      tasks,
      files: { 'setup.sh': 'true\n' },
    });
    fixture.setConfig({ setup: 'sh setup.sh' });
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
