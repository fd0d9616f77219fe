import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '../../../src/services/worktrees/worktree-store';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git } from '../../support/git';
import { createRepositoryFixture, edit, LINES, read, type RepositoryFixture } from './fixture';

describe('Applying a worktree', () => {
  let f: RepositoryFixture;
  let worktree: Worktree;
  const applied = (options = {}) => f.applied(worktree, options);
  beforeEach(async () => {
    f = await createRepositoryFixture();
    worktree = await f.readyWorktree();
  });
  afterEach(() => f.close());

  it('merges committed and uncommitted work with the user’s, and touches neither index', async () => {
    const bytes = Buffer.from([0, 255, 13, 10]);
    edit(worktree.path, 'one', 'ONE');
    commitAll(worktree.path);
    writeFiles(worktree.path, { 'new/数据.txt': 'new\r\n', '.env': 'ignored' });
    writeFileSync(join(worktree.path, 'image.bin'), bytes);
    rmSync(join(worktree.path, 'lib'), { recursive: true });
    edit(f.main, 'seven', 'SEVEN');
    git(f.main, 'add', 'a.txt');
    const indexes = () => [
      readFileSync(join(f.main, '.git/index')),
      git(worktree.path, 'ls-files', '--stage'),
    ];
    const before = indexes();

    assert.deepEqual(await applied(), ['done', 'a.txt', 'image.bin', 'lib/b.txt', 'new/数据.txt']);
    assert.equal(read(f.main, 'a.txt'), LINES.replace('one', 'ONE').replace('seven', 'SEVEN'));
    assert.equal(read(f.main, 'new/数据.txt'), 'new\r\n');
    assert.deepEqual(readFileSync(join(f.main, 'image.bin')), bytes);
    assert.deepEqual(
      ['lib', '.env'].filter((path) => existsSync(join(f.main, path))),
      [],
    );
    assert.deepEqual(indexes(), before);
  });

  it('applies modes and links, and a folder that became a file', async function () {
    if (process.platform === 'win32') this.skip();
    chmodSync(join(worktree.path, 'a.txt'), 0o755);
    symlinkSync('a.txt', join(worktree.path, 'link'));
    rmSync(join(worktree.path, 'lib'), { recursive: true });
    writeFiles(worktree.path, { lib: 'a file\n' });
    assert.deepEqual(await applied(), ['done', 'a.txt', 'lib', 'lib/b.txt', 'link']);
    assert.equal(statSync(join(f.main, 'a.txt')).mode & 0o777, 0o755);
    assert.deepEqual([readlinkSync(join(f.main, 'link')), read(f.main, 'lib')], ['a.txt', 'a file\n']);
  });

  it('changes nothing in a conflict, and applies once that is resolved', async () => {
    edit(worktree.path, 'two', 'theirs');
    writeFiles(worktree.path, { 'new.txt': 'new\n' });
    edit(f.main, 'two', 'mine');
    assert.deepEqual(await applied(), ['conflict', 'a.txt']);
    assert.equal(git(f.main, 'status', '--short'), ' M a.txt');
    edit(f.main, 'mine', 'theirs');
    assert.deepEqual(await applied(), ['done', 'new.txt']);
  });

  it('applies only what is new each time, also after Git has collected garbage', async () => {
    edit(worktree.path, 'one', 'ONE');
    writeFiles(worktree.path, { 'new.txt': 'new\n' });
    await applied();
    edit(f.main, 'ONE', 'reworded');
    assert.deepEqual(await applied(), ['done']);
    edit(worktree.path, 'seven', 'SEVEN');
    rmSync(join(worktree.path, 'new.txt'));
    git(f.main, 'gc', '--prune=now');
    assert.deepEqual(await applied(), ['done', 'a.txt', 'new.txt']);
    assert.equal(read(f.main, 'a.txt'), LINES.replace('one', 'reworded').replace('seven', 'SEVEN'));

    git(f.main, 'restore', 'a.txt');
    assert.deepEqual(await applied({ fromStart: true }), ['done', 'a.txt']);
    assert.equal(read(f.main, 'a.txt'), read(worktree.path, 'a.txt'));
  });

  it('does not count commits that it took from the main checkout', async () => {
    edit(f.main, 'one', 'ONE');
    commitAll(f.main);
    git(worktree.path, 'merge', 'main');
    assert.deepEqual(await f.worktrees.unapplied(worktree), []);
  });

  it('refuses a worktree whose files are not checked out yet', async () => {
    await assert.rejects(f.worktrees.apply(await f.worktrees.create(f.main)), /no files yet/);
  });

  it('previews the branch, files and ignored files, and refuses an outdated preview', async () => {
    writeFiles(f.main, { '.env': 'A=1\n', '.env.same': 'same\n' });
    writeFiles(worktree.path, { '.env': 'A=2\n', '.env.same': 'same\n', 'built/x': '', 'new.txt': 'new\n' });
    edit(worktree.path, 'one', 'ONE');
    rmSync(join(worktree.path, 'lib/b.txt'));
    const { id, branch, files, ignored } = await f.worktrees.previewApply(worktree);
    assert.deepEqual(
      [branch, files.map(({ path, change }) => `${path} ${change}`), ignored],
      ['main', ['a.txt modified', 'lib/b.txt deleted', 'new.txt added'], ['.env', 'built/x']],
    );

    git(f.main, 'switch', '-c', 'other');
    assert.deepEqual(await applied({ previewId: id }), ['outdated']);
    assert.equal(git(f.main, 'status', '--short'), '');
    git(f.main, 'switch', 'main');
    assert.deepEqual(await applied({ previewId: id }), ['done', 'a.txt', 'lib/b.txt', 'new.txt']);
  });

  describe('with conflicts', () => {
    const conflicts = async () => (await f.worktrees.previewApply(worktree)).conflicts;
    beforeEach(() => {
      edit(worktree.path, 'two', 'theirs');
      edit(f.main, 'two', 'mine');
    });

    it('writes each as it was resolved, once all are', async () => {
      writeFiles(worktree.path, { 'x.bin': '\0theirs', 'new.txt': 'new\n' });
      rmSync(join(worktree.path, 'lib/b.txt'));
      writeFiles(f.main, { 'x.bin': '\0mine', 'lib/b.txt': 'mine\n' });
      const [text, deleted, binary] = await conflicts();
      assert.deepEqual([text?.kind, deleted?.kind, binary?.kind], ['text', 'deletedInWorktree', 'binary']);

      const files = await f.worktrees.conflicts.writeMergeFiles(worktree.name, text!);
      assert.deepEqual(
        [files.base, files.current, files.incoming].map((file) => readFileSync(file, 'utf8')),
        [LINES, read(f.main, 'a.txt'), read(worktree.path, 'a.txt')],
      );
      writeFileSync(files.result, LINES.replace('two', 'both'));
      await f.worktrees.conflicts.writeMergeFiles(worktree.name, text!);
      await f.worktrees.conflicts.resolve(worktree.name, text!.id, 'merged');
      await f.worktrees.conflicts.resolve(worktree.name, deleted!.id, 'current');
      assert.deepEqual(await applied(), ['conflict', 'x.bin']);
      assert.equal(existsSync(join(f.main, 'new.txt')), false);

      await f.worktrees.conflicts.resolve(worktree.name, binary!.id, 'incoming');
      assert.deepEqual(await applied(), ['done', 'a.txt', 'new.txt', 'x.bin']);
      assert.deepEqual(
        ['a.txt', 'lib/b.txt', 'x.bin'].map((path) => read(f.main, path)),
        [LINES.replace('two', 'both'), 'mine\n', '\0theirs'],
      );
      assert.deepEqual(await applied(), ['done']);
    });

    it('drops a resolution when the file changes again', async () => {
      await f.worktrees.conflicts.resolve(worktree.name, (await conflicts())[0]!.id, 'incoming');
      edit(f.main, 'seven', 'later');
      assert.deepEqual(await applied(), ['conflict', 'a.txt']);
    });

    it('offers no merge by lines for text that is not UTF-8', async () => {
      writeFileSync(join(f.main, 'a.txt'), LINES.replace('two', 'é'), 'latin1');
      assert.equal((await conflicts())[0]?.kind, 'binary');
    });
  });

  it('does not replace a folder that holds the user’s files', async () => {
    writeFiles(worktree.path, { notes: 'a file\n' });
    writeFiles(f.main, { 'notes/mine.txt': 'mine\n' });
    assert.partialDeepStrictEqual(await f.worktrees.apply(worktree), {
      status: 'conflict',
      files: ['notes'],
    });
    assert.equal(read(f.main, 'notes/mine.txt'), 'mine\n');
  });
});
