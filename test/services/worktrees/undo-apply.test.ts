// @slow
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DataFolder } from '../../../src/services/platform/files/data-folder';
import { Database } from '../../../src/services/platform/database/database';
import { WorktreeStore, type Worktree } from '../../../src/services/worktrees/worktree-store';
import { writeFiles } from '../../support/codex-fixture';
import { git } from '../../support/git';
import { poll } from '../../support/poll';
import { createRepositoryFixture, DAY_MS, edit, LINES, read, type RepositoryFixture } from './fixture';

describe('Undoing an apply', () => {
  let f: RepositoryFixture;
  let worktree: Worktree;
  const apply = async () => {
    const result = await f.worktrees.apply(worktree);
    assert.equal(result.status, 'done');
    return result.id;
  };
  const unreviewed = async () => (await f.window.review.unreviewed.list([f.main])).map(({ path }) => path);
  beforeEach(async () => {
    f = await createRepositoryFixture();
    worktree = await f.readyWorktree();
    edit(worktree.path, 'one', 'ONE');
    writeFiles(worktree.path, { 'new/c.txt': 'c\n' });
  });
  afterEach(() => f.close());

  it('takes it out of the files and the review, keeps other edits, and can be redone', async () => {
    const id = await apply();
    const both = ['a.txt', 'new/c.txt'].map((path) => join(f.main, path));
    assert.deepEqual(await unreviewed(), both);
    edit(f.main, 'seven', 'mine');

    assert.partialDeepStrictEqual(await f.worktrees.undoApply(id), { files: ['a.txt', 'new/c.txt'] });
    assert.deepEqual(
      [read(f.main, 'a.txt'), readdirSync(f.main).includes('new')],
      [LINES.replace('seven', 'mine'), false],
    );
    assert.deepEqual(await unreviewed(), []);
    assert.deepEqual(await f.worktrees.unapplied(worktree), ['a.txt', 'new/c.txt']);
    await assert.rejects(f.worktrees.undoApply(id), /undone already/);

    await f.worktrees.redoApply(id);
    assert.equal(read(f.main, 'a.txt'), LINES.replace('one', 'ONE').replace('seven', 'mine'));
    assert.deepEqual([await unreviewed(), await f.worktrees.unapplied(worktree)], [both, []]);
  });

  it('asks before it replaces a later edit, which a redo brings back', async () => {
    const id = await apply();
    edit(f.main, 'ONE', 'mine');
    const asked = { status: 'conflict', files: ['a.txt'], canOverwrite: true };
    assert.partialDeepStrictEqual(await f.worktrees.undoApply(id), asked);
    assert.equal(read(f.main, 'new/c.txt'), 'c\n');
    await f.worktrees.undoApply(id, { overwrite: true });
    assert.equal(git(f.main, 'status', '--short'), '');
    await f.worktrees.redoApply(id);
    assert.equal(read(f.main, 'a.txt'), LINES.replace('one', 'mine'));
  });

  it('needs neither the worktree nor the snapshot store, and works for 30 days', async () => {
    const id = await apply();
    await f.worktrees.remove(worktree);
    await f.window.review.unreviewed.keep(await unreviewed());
    await f.window.close();
    const data = new DataFolder(f.env, f.home);
    for (const suffix of ['', '-wal', '-shm']) rmSync(data.snapshots + suffix, { force: true });

    const { worktrees } = f.openWindow().checkouts;
    await worktrees.sweep(Date.now() + 29 * DAY_MS);
    await worktrees.undoApply(id);
    assert.equal(git(f.main, 'status', '--short'), '');
    await worktrees.sweep(Date.now() + 31 * DAY_MS);
    await assert.rejects(worktrees.redoApply(id), /for 30 days/);
    assert.deepEqual(readdirSync(data.worktreeBackups), []);
  });

  it('determines which checkout a turn’s work is in', async () => {
    const data = new DataFolder(f.env, f.home);
    const database = new Database(data.database);
    const store = new WorktreeStore(database, data.worktrees);
    const nextMoment = (after = Date.now()) =>
      poll('the clock to move', () => Date.now() > after && Date.now());
    const where = (...times: number[]) =>
      times.map((at) => store.appliedTo(join(worktree.path, 'lib'), at)?.folder);
    const lib = join(f.main, 'lib');

    const firstTurn = Date.now();
    const first = await apply();
    const secondTurn = await nextMoment();
    assert.deepEqual(where(firstTurn, secondTurn), [lib, undefined]);
    edit(worktree.path, 'seven', 'SEVEN');
    await apply();
    await f.worktrees.remove(worktree);
    assert.deepEqual(where(firstTurn, secondTurn), [lib, lib]);
    await f.worktrees.undoApply(first);
    assert.deepEqual(where(firstTurn, secondTurn), [undefined, lib]);
    assert.equal(store.appliedTo(lib, firstTurn), undefined);
    database.close();
  });
});
