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
import type { Worktree } from '../../../src/services/store/worktree-store';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git, initRepository } from '../../support/git';
import { createRepositoryFixture, LINES, read, type RepositoryFixture } from './fixture';

describe('Applying and removing a worktree', () => {
  let f: RepositoryFixture;
  let worktree: Worktree;
  const edit = (folder: string, from: string, to: string) =>
    writeFiles(folder, { 'a.txt': read(folder, 'a.txt').replace(from, to) });
  const applied = async (options = {}) => {
    const { status, files } = await f.worktrees.apply(worktree, options);
    return [status, ...files];
  };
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

  it('carries modes and links, and a folder that became a file', async function () {
    if (process.platform === 'win32') this.skip();
    chmodSync(join(worktree.path, 'a.txt'), 0o755);
    symlinkSync('a.txt', join(worktree.path, 'link'));
    rmSync(join(worktree.path, 'lib'), { recursive: true });
    writeFiles(worktree.path, { lib: 'a file\n' });
    assert.deepEqual(await applied(), ['done', 'a.txt', 'lib', 'lib/b.txt', 'link']);
    assert.equal(statSync(join(f.main, 'a.txt')).mode & 0o777, 0o755);
    assert.deepEqual([readlinkSync(join(f.main, 'link')), read(f.main, 'lib')], ['a.txt', 'a file\n']);
  });

  it('merges in a repository that checks out CRLF', async () => {
    git(f.main, 'config', 'core.autocrlf', 'true');
    writeFiles(f.main, { 'a.txt': LINES.replaceAll('\n', '\r\n') });
    worktree = await f.readyWorktree();
    edit(worktree.path, 'one', 'ONE');
    edit(f.main, 'seven', 'SEVEN');
    assert.deepEqual(await applied(), ['done', 'a.txt']);
    assert.match(read(f.main, 'a.txt'), /^ONE\r\n[^]*SEVEN\r\n$/);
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

  it('does not take a worktree without files for one that deleted them', async () => {
    await assert.rejects(f.worktrees.apply(await f.worktrees.create(f.main)), /no files yet/);
  });

  it('names unapplied work instead of removing it, nested repositories included', async () => {
    edit(worktree.path, 'one', 'ONE');
    commitAll(worktree.path);
    writeFiles(worktree.path, { 'vendor/x.txt': 'x\n' });
    initRepository(join(worktree.path, 'vendor'));
    assert.deepEqual(await f.worktrees.remove(worktree), { status: 'unapplied', files: ['a.txt', 'vendor'] });
    assert.deepEqual(await f.worktrees.apply(worktree), {
      status: 'done',
      files: ['a.txt'],
      skipped: ['vendor'],
    });
    assert.deepEqual(await f.worktrees.remove(worktree), { status: 'unapplied', files: ['vendor'] });

    await f.worktrees.remove(worktree, { discard: true });
    assert.deepEqual([existsSync(worktree.path), f.worktrees.list()], [false, []]);
    assert.equal(git(f.main, 'worktree', 'list').split('\n').length, 1);
    assert.equal(git(f.main, 'for-each-ref', 'refs/wheelhouse'), '');
  });

  it('leaves a locked worktree, and removes one whose repository is gone', async () => {
    git(f.main, 'worktree', 'lock', worktree.path);
    await assert.rejects(f.worktrees.remove(worktree), /locked/);
    assert.equal(f.worktrees.containing(worktree.path)?.state, 'ready');
    rmSync(f.main, { recursive: true });
    await f.worktrees.remove(worktree, { discard: true });
    assert.ok(!existsSync(worktree.path));
  });
});
