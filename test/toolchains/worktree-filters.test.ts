// Worktrees with the real git-lfs and git-crypt.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  createRepositoryFixture,
  edit,
  LINES,
  read,
  type RepositoryFixture,
} from '../services/worktrees/fixture';
import { writeFiles } from '../support/codex-fixture';
import { commitAll, git } from '../support/git';
import { tempDir } from '../support/temp';

const FILTERS = {
  lfs: { init: ['lfs', 'install', '--local', '--skip-repo'], stored: /^version https:\/\/git-lfs/ },
  'git-crypt': { init: ['crypt', 'init'], stored: /^\0GITCRYPT/ },
};

describe('Worktrees with a Git filter', () => {
  let f: RepositoryFixture;
  const use = (filter: keyof typeof FILTERS, folder = f.main) => {
    git(folder, ...FILTERS[filter].init);
    writeFiles(folder, { '.gitattributes': `*.dat filter=${filter} -text\n`, 'x.dat': LINES });
    commitAll(folder);
    assert.match(git(folder, 'show', 'HEAD:x.dat'), FILTERS[filter].stored);
  };
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());

  for (const filter of ['lfs', 'git-crypt'] as const) {
    it(`${filter}: are made, applied, removed and restored with the real content`, async () => {
      use(filter);
      git(f.main, 'switch', '-c', 'feature');
      edit(f.main, 'four', 'feature', 'x.dat');
      commitAll(f.main);
      git(f.main, 'switch', 'main');
      const worktree = await f.readyWorktree();
      assert.deepEqual(readdirSync(worktree.path), readdirSync(f.main));
      assert.deepEqual([read(worktree.path, 'x.dat'), await f.worktrees.unapplied(worktree)], [LINES, []]);

      edit(worktree.path, 'one', 'ONE', 'x.dat');
      writeFiles(worktree.path, { 'new.dat': '\0binary' });
      edit(f.main, 'seven', 'MINE', 'x.dat');
      assert.deepEqual(await f.applied(worktree), ['done', 'new.dat', 'x.dat']);
      assert.deepEqual(
        [read(f.main, 'new.dat'), (await f.worktrees.previewRemoval(worktree)).files],
        ['\0binary', []],
      );

      await f.worktrees.remove(worktree);
      await f.worktrees.restore(worktree);
      edit(worktree.path, 'ONE', 'again', 'x.dat');
      assert.deepEqual(await f.applied(worktree), ['done', 'x.dat']);
      assert.equal(read(f.main, 'x.dat'), LINES.replace('one', 'again').replace('seven', 'MINE'));
      commitAll(worktree.path);
      assert.match(git(worktree.path, 'show', 'HEAD:x.dat'), FILTERS[filter].stored);
    });

    it(`${filter}: have the real content of a submodule that uses it`, async () => {
      const library = join(f.main, 'library');
      git(f.main, 'init', '--initial-branch=main', library);
      use(filter, library);
      git(f.main, 'submodule', 'add', './library', 'library');
      commitAll(f.main);
      const worktree = await f.readyWorktree();
      assert.equal(read(worktree.path, 'library/x.dat'), LINES);
      edit(worktree.path, 'one', 'ONE', 'library/x.dat');
      assert.deepEqual(await f.applied(worktree), ['done', 'library/x.dat']);
      assert.equal(read(library, 'x.dat'), LINES.replace('one', 'ONE'));
    });
  }

  it('lfs: keep the pointer of a file that was never downloaded', async () => {
    use('lfs');
    rmSync(join(f.main, '.git/lfs'), { recursive: true });
    git(f.main, 'remote', 'add', 'origin', tempDir());
    writeFiles(f.main, { 'x.dat': `${git(f.main, 'show', 'HEAD:x.dat')}\n` });
    const worktree = await f.readyWorktree();
    assert.match(read(worktree.path, 'x.dat'), FILTERS.lfs.stored);
    assert.deepEqual(await f.applied(worktree), ['done']);
  });

  it('git-crypt: write no plain text into a checkout that was locked since', async () => {
    use('git-crypt');
    const worktree = await f.readyWorktree();
    edit(worktree.path, 'one', 'ONE', 'x.dat');
    git(f.main, 'crypt', 'lock');
    await assert.rejects(f.worktrees.apply(worktree), /locked with git-crypt/);
    assert.match(read(f.main, 'x.dat'), FILTERS['git-crypt'].stored);

    const locked = await f.readyWorktree();
    writeFiles(locked.path, { 'new.txt': '' });
    assert.deepEqual(await f.applied(locked), ['done', 'new.txt']);
  });
});
