// @slow
import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Database } from '../../../src/services/platform/database/database';
import { WorktreeStore, type Worktree } from '../../../src/services/worktrees/worktree-store';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git } from '../../support/git';
import { createRepositoryFixture, DAY_MS, edit, read, type RepositoryFixture } from './fixture';

describe('Removing a worktree', () => {
  let f: RepositoryFixture;
  let worktree: Worktree;
  const inWorktree = (...args: string[]) => git(worktree.path, ...args);
  /** The lists that are not empty, with commits by their subjects. */
  const onlyHere = async () => {
    const preview = await f.worktrees.previewRemoval(worktree);
    const lists = { ...preview, commits: preview.commits.map((line) => line.replace(/^\w+ /, '')) };
    return Object.fromEntries(Object.entries(lists).filter(([, list]) => list?.length));
  };
  const collectGarbage = () => {
    git(f.main, 'reflog', 'expire', '--expire=now', '--all');
    git(f.main, 'gc', '--prune=now');
  };
  beforeEach(async () => {
    f = await createRepositoryFixture();
    writeFiles(f.main, { '.env': 'A=1\n', 'secrets/key': 'key\n', '.git/info/exclude': 'node_modules\n' });
    f.setConfig({ copy: ['.env', 'secrets'] });
    worktree = await f.readyWorktree();
  });
  afterEach(() => f.close());

  describe('previews', () => {
    it('the copied ignored files that were changed, and the caches that will be deleted', async () => {
      assert.deepEqual(await onlyHere(), {});
      writeFiles(worktree.path, { '.env': 'A=2\n', 'secrets/key': 'new\n', 'lib/node_modules/x/x.js': '' });
      assert.deepEqual(await onlyHere(), { ignored: ['.env', 'secrets/key'], caches: ['lib/node_modules/'] });
    });

    it('an ignored file in a new folder', async () => {
      writeFiles(worktree.path, { 'new/.env': 'A=2\n', 'new/x.txt': '', 'only/.env': '' });
      assert.deepEqual(await onlyHere(), { files: ['new/x.txt'], ignored: ['new/.env', 'only/.env'] });
    });

    it('work that was applied and then discarded', async () => {
      edit(worktree.path, 'one', 'ONE');
      await f.applied(worktree);
      edit(f.main, 'seven', 'mine');
      assert.deepEqual(await onlyHere(), {});
      git(f.main, 'restore', 'a.txt');
      assert.deepEqual(await onlyHere(), { files: ['a.txt'] });
    });

    it('commits on no branch, also once applied or left behind', async () => {
      edit(worktree.path, 'one', 'ONE');
      commitAll(worktree.path, 'Mine');
      assert.deepEqual(await onlyHere(), { files: ['a.txt'], commits: ['Mine'] });
      await f.applied(worktree);
      assert.deepEqual(await onlyHere(), { commits: ['Mine'] });
      inWorktree('switch', '--detach', 'main');
      assert.deepEqual(await onlyHere(), { commits: ['Mine'] });
    });

    it('no work that is safe on a branch', async () => {
      inWorktree('switch', '-c', 'topic');
      edit(worktree.path, 'one', 'ONE');
      commitAll(worktree.path);
      assert.deepEqual(await onlyHere(), { branch: 'topic' });
      inWorktree('switch', '--detach');
      writeFiles(worktree.path, { 'new.txt': 'new\n' });
      commitAll(worktree.path, 'Later');
      assert.deepEqual(await onlyHere(), { files: ['new.txt'], commits: ['Later'] });
    });

    it('a version that is only staged', async () => {
      edit(worktree.path, 'one', 'staged');
      inWorktree('add', 'a.txt');
      edit(worktree.path, 'staged', 'one');
      assert.deepEqual(await onlyHere(), { files: ['a.txt'] });
    });
  });

  it('can be undone, with commits, staged and unstaged work and ignored files', async () => {
    writeFiles(worktree.path, { 'left.txt': 'left behind\n' });
    commitAll(worktree.path, 'Left behind');
    const left = inWorktree('rev-parse', 'HEAD');
    inWorktree('switch', '--detach', 'main');
    edit(worktree.path, 'one', 'committed');
    commitAll(worktree.path);
    edit(worktree.path, 'two', 'staged');
    inWorktree('add', 'a.txt');
    edit(worktree.path, 'staged', 'unstaged');
    writeFiles(worktree.path, { '.env': 'A=2\n', 'new.txt': 'new\n', 'node_modules/x.js': '' });
    const state = () => [
      ...[['log', '--patch'], ['diff', '--cached'], ['diff'], ['show', left]].map((args) =>
        inWorktree(...args),
      ),
      ...['.env', 'new.txt'].map((path) => read(worktree.path, path)),
    ];
    const before = state();

    await f.worktrees.remove(worktree);
    assert.deepEqual([existsSync(worktree.path), f.worktrees.list()], [false, []]);
    assert.equal(git(f.main, 'worktree', 'list').split('\n').length, 1);
    collectGarbage();

    const { worktrees } = f.openWindow('Later').checkouts;
    assert.partialDeepStrictEqual(await worktrees.restore(worktrees.listRemoved()[0]!), {
      worktree: { state: 'ready' },
    });
    assert.deepEqual(state(), before);
    assert.deepEqual([existsSync(join(worktree.path, 'node_modules')), worktrees.listRemoved()], [false, []]);
    assert.deepEqual(await f.applied(worktree), ['done', 'a.txt', 'new.txt']);
  });

  it('can be undone in the middle of a merge', async () => {
    edit(f.main, 'one', 'mine');
    commitAll(f.main);
    edit(worktree.path, 'one', 'theirs');
    commitAll(worktree.path);
    assert.throws(() => inWorktree('merge', 'main'), /CONFLICT/);
    assert.partialDeepStrictEqual(await onlyHere(), { files: ['a.txt'] });
    await f.worktrees.remove(worktree);
    collectGarbage();
    await f.worktrees.restore(worktree);
    assert.equal(inWorktree('status', '--short', 'a.txt'), 'UU a.txt');
    inWorktree('merge', '--abort');
    assert.match(read(worktree.path, 'a.txt'), /^theirs/);
  });

  it('frees its branch, and a restore returns to the branch only if it is unchanged and free', async () => {
    inWorktree('switch', '-c', 'topic');
    const removeAndRestore = async (meanwhile: () => void) => {
      inWorktree('switch', 'topic');
      await f.worktrees.remove(worktree);
      meanwhile();
      const { leftBranch } = await f.worktrees.restore(worktree);
      return [leftBranch, inWorktree('branch', '--show-current'), inWorktree('status', '--short')];
    };
    assert.deepEqual(await removeAndRestore(() => {}), [undefined, 'topic', '']);
    assert.deepEqual(await removeAndRestore(() => git(f.main, 'switch', 'topic')), ['topic', '', '']);
    commitAll(f.main);
    git(f.main, 'switch', 'main');
    assert.deepEqual(await removeAndRestore(() => git(f.main, 'branch', '-f', 'topic', 'main')), [
      'topic',
      '',
      '',
    ]);
    assert.deepEqual(await removeAndRestore(() => git(f.main, 'branch', '-D', 'topic')), ['topic', '', '']);
  });

  it('leaves nothing behind after 30 days', async () => {
    edit(worktree.path, 'one', 'ONE');
    await f.applied(worktree);
    await f.worktrees.remove(worktree);
    await f.worktrees.sweep(Date.now() + 29 * DAY_MS);
    assert.equal(f.worktrees.listRemoved().length, 1);
    await f.worktrees.sweep(Date.now() + 31 * DAY_MS);
    assert.deepEqual(
      [
        git(f.main, 'for-each-ref', 'refs/wheelhouse'),
        ...['worktrees', 'worktree-backups'].flatMap((name) => readdirSync(join(f.dataDir, name))),
      ],
      [''],
    );
    await assert.rejects(f.worktrees.restore(worktree), /cannot be restored/);
  });

  it('leaves the worktree in use if its window died before the folder moved', async () => {
    const database = new Database(join(f.dataDir, 'wheelhouse.db'));
    const removal = { at: Date.now(), state: 'ready' } as const;
    new WorktreeStore(database, dirname(worktree.path)).update(worktree.name, { state: 'gone', removal });
    database.close();
    await f.worktrees.recover();
    assert.partialDeepStrictEqual(f.worktrees.list(), [{ name: worktree.name, state: 'ready' }]);
  });

  it('says where the files are if the repository was deleted meanwhile', async () => {
    await f.worktrees.remove(worktree);
    rmSync(f.main, { recursive: true });
    await assert.rejects(f.worktrees.restore(worktree), /no longer at .* files are in .*worktree-backups/);
  });

  it('leaves a locked worktree, and removes one whose repository is gone', async () => {
    git(f.main, 'worktree', 'lock', worktree.path);
    await assert.rejects(f.worktrees.remove(worktree), /locked/);
    assert.equal(f.worktrees.containing(worktree.path)?.state, 'ready');
    rmSync(f.main, { recursive: true });
    await f.worktrees.remove(worktree);
    assert.ok(!existsSync(worktree.path));
    await f.worktrees.restore(worktree);
    assert.equal(read(worktree.path, '.env'), 'A=1\n');
  });
});
