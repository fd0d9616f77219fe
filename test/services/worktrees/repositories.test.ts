// @slow
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git, initRepository } from '../../support/git';
import { tempDir } from '../../support/temp';
import { createRepositoryFixture, edit, LINES, read, type RepositoryFixture } from './fixture';

const crlf = (text: string) => text.replaceAll('\n', '\r\n');

describe('Worktrees in a repository @long', () => {
  let f: RepositoryFixture;
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());

  describe('that converts line endings', () => {
    const settings = {
      autocrlf: () => git(f.main, 'config', 'core.autocrlf', 'true'),
      'eol=crlf': () => writeFiles(f.main, { '.git/info/attributes': '*.txt text eol=crlf\n' }),
      'eol=lf': () => writeFiles(f.main, { '.git/info/attributes': '*.txt text eol=lf\n' }),
    };
    const styles = {
      LF: (text: string) => text,
      CRLF: crlf,
      mixed: (text: string) => text.replace('three\n', 'three\r\n'),
    };
    for (const [setting, configure] of Object.entries(settings)) {
      it(`by ${setting} keep the endings that each file has`, async () => {
        const files = Object.entries(styles).flatMap(([name, style]) =>
          ['edited', 'untouched'].map((state) => ({
            path: `${name}-${state}.txt`,
            style,
            mine: state === 'edited' ? 'MINE' : 'seven',
          })),
        );
        for (const { path } of files) writeFiles(f.main, { [path]: LINES });
        commitAll(f.main);
        configure();
        const worktree = await f.readyWorktree();
        for (const { path, style, mine } of files) {
          writeFiles(f.main, { [path]: style(LINES.replace('seven', mine)) });
          edit(worktree.path, 'one', 'ONE', path);
        }
        assert.equal((await f.worktrees.apply(worktree)).status, 'done');
        for (const { path, style, mine } of files)
          assert.equal(read(f.main, path), style(LINES.replace('one', 'ONE').replace('seven', mine)), path);
        assert.deepEqual((await f.worktrees.previewRemoval(worktree)).files, []);
      });
    }

    it('delete a file whatever its endings, and apply a new one twice', async () => {
      settings.autocrlf();
      const worktree = await f.readyWorktree();
      rmSync(join(worktree.path, 'a.txt'));
      writeFiles(worktree.path, { 'new.sh': 'one\ntwo\n' });
      assert.deepEqual(await f.applied(worktree), ['done', 'a.txt', 'new.sh']);
      writeFiles(worktree.path, { 'new.sh': crlf('one\ntwo\nthree\n') });
      await f.applied(worktree);
      assert.equal(read(f.main, 'new.sh'), 'one\ntwo\nthree\n');
    });
  });

  it('that does not convert line endings apply a change of them', async () => {
    const worktree = await f.readyWorktree();
    writeFiles(worktree.path, { 'a.txt': crlf(LINES) });
    await f.applied(worktree);
    assert.equal(read(f.main, 'a.txt'), crlf(LINES));
  });

  for (const index of ['--sparse-index', '--no-sparse-index']) {
    it(`that is sparse apply work outside the sparse checkout (${index})`, async () => {
      writeFiles(f.main, { 'far/changed.txt': LINES, 'far/other.txt': '', 'far/deleted.txt': 'x\n' });
      commitAll(f.main);
      git(f.main, 'sparse-checkout', 'set', '--cone', index, 'lib');
      const worktree = await f.readyWorktree();
      assert.equal(existsSync(join(worktree.path, 'far')), false);
      assert.deepEqual(await f.applied(worktree), ['done']);

      writeFiles(worktree.path, { 'docs/new.md': 'new\n', 'far/changed.txt': LINES.replace('one', 'ONE') });
      git(worktree.path, 'rm', '--sparse', 'far/deleted.txt');
      assert.partialDeepStrictEqual(await f.worktrees.apply(worktree), {
        files: ['docs/new.md', 'far/changed.txt'],
        skipped: ['far/deleted.txt'],
      });
      assert.equal(git(f.main, 'status', '--short'), ' M far/changed.txt\n?? docs/');

      const status = git(worktree.path, 'status', '--short');
      await f.worktrees.remove(worktree);
      await f.worktrees.restore(worktree);
      assert.deepEqual(
        [git(worktree.path, 'status', '--short'), git(worktree.path, 'sparse-checkout', 'list')],
        [status, 'lib'],
      );
    });
  }

  for (const flag of ['--assume-unchanged', '--skip-worktree']) {
    it(`apply the changes that ${flag} hides from Git`, async () => {
      const worktree = await f.readyWorktree();
      git(worktree.path, 'update-index', flag, 'a.txt', 'lib/b.txt', '.gitignore');
      const flags = git(worktree.path, 'ls-files', '-v');
      edit(worktree.path, 'one', 'ONE');
      rmSync(join(worktree.path, 'lib/b.txt'));
      assert.deepEqual((await f.worktrees.previewRemoval(worktree)).files, ['a.txt', 'lib/b.txt']);
      assert.deepEqual(await f.applied(worktree), ['done', 'a.txt', 'lib/b.txt']);
      assert.equal(git(worktree.path, 'ls-files', '-v'), flags);
    });
  }

  it('leave and name the files that they stop tracking, until those are deleted', async () => {
    const worktree = await f.readyWorktree();
    git(worktree.path, 'rm', '-r', '--cached', 'a.txt', 'lib');
    writeFiles(worktree.path, { '.gitignore': 'a.txt\nlib/\n' });
    assert.deepEqual((await f.worktrees.previewApply(worktree)).ignored, ['a.txt', 'lib/b.txt']);
    assert.deepEqual(await f.applied(worktree), ['done', '.gitignore']);
    assert.equal(read(f.main, 'a.txt'), LINES);
    rmSync(join(worktree.path, 'a.txt'));
    assert.deepEqual(await f.applied(worktree), ['done', 'a.txt']);
  });

  describe('with submodules', () => {
    let library: string;
    beforeEach(() => {
      library = tempDir();
      writeFiles(library, { 'a.txt': LINES, '.gitignore': '.env\n' });
      initRepository(library);
      for (const path of ['deps/used', 'deps/unused'])
        git(f.main, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, path);
      commitAll(f.main);
      git(f.main, 'submodule', 'deinit', '--force', 'deps/unused');
    });

    it('check out those that the main checkout has, without their server, and apply their files', async () => {
      rmSync(library, { recursive: true });
      const config = read(f.main, '.git/config');
      const worktree = await f.readyWorktree();
      const used = join(worktree.path, 'deps/used');
      assert.deepEqual(
        [git(used, 'remote', 'get-url', 'origin'), read(f.main, '.git/config')],
        [library, config],
      );
      assert.deepEqual(await f.worktrees.unapplied(worktree), []);

      edit(used, 'one', 'ONE');
      edit(join(f.main, 'deps/used'), 'seven', 'MINE');
      writeFiles(worktree.path, { 'deps/unused/stray.txt': '' });
      assert.partialDeepStrictEqual(await f.worktrees.apply(worktree), {
        files: ['deps/used/a.txt'],
        skipped: ['deps/unused'],
      });
      edit(used, 'ONE', 'again');
      commitAll(used);
      assert.partialDeepStrictEqual(await f.worktrees.apply(worktree), {
        files: ['deps/used/a.txt'],
        skipped: ['deps/unused', 'deps/used'],
      });
      assert.equal(read(f.main, 'deps/used/a.txt'), LINES.replace('one', 'again').replace('seven', 'MINE'));
    });

    it('name the branches and stashes that only they have', async () => {
      const worktree = await f.readyWorktree();
      const used = join(worktree.path, 'deps/used');
      const named = async () =>
        (await f.worktrees.previewRemoval(worktree)).commits.map((line) => line.replace(/ \w+/, ''));
      assert.deepEqual(await named(), []);
      git(used, 'switch', '-c', 'fix');
      edit(used, 'one', 'ONE');
      commitAll(used, 'Fix');
      git(used, 'switch', '--detach', 'HEAD~');
      edit(used, 'two', 'TWO');
      git(used, 'stash', 'push', '--message', 'Draft');
      const stash = 'deps/used: On (no branch): Draft';
      assert.deepEqual(await named(), ['deps/used: Fix', stash]);

      git(join(f.main, 'deps/used'), 'fetch', used, 'fix:fix');
      assert.deepEqual(await named(), [stash]);
      git(worktree.path, 'rm', '--force', 'deps/used');
      assert.deepEqual(await named(), [stash]);
    });

    it('come back with the commits and changes in them', async () => {
      const worktree = await f.readyWorktree();
      const used = join(worktree.path, 'deps/used');
      edit(used, 'one', 'committed');
      commitAll(used);
      edit(used, 'two', 'staged');
      git(used, 'add', 'a.txt');
      writeFiles(used, { 'new.txt': '', '.env': 'A=1\n' });
      assert.partialDeepStrictEqual(await f.worktrees.previewRemoval(worktree), {
        files: ['deps/used/a.txt', 'deps/used/new.txt'],
        nested: ['deps/used'],
        ignored: ['deps/used/.env'],
      });
      const state = () => [git(used, 'log', '--patch'), git(used, 'status', '--short', '--ignored')];
      const before = state();
      await f.worktrees.remove(worktree);
      assert.equal(git(f.main, 'worktree', 'list').split('\n').length, 1);
      await f.worktrees.restore(worktree);
      assert.deepEqual(state(), before);
    });
  });

  it('with nested repositories name them, even without a commit, and bring them back', async () => {
    const worktree = await f.readyWorktree();
    writeFiles(worktree.path, { 'vendor/x.txt': 'x\n', 'empty/y.txt': 'y\n', 'new.txt': '' });
    initRepository(join(worktree.path, 'vendor'));
    git(join(worktree.path, 'empty'), 'init');
    const nested = ['empty', 'vendor'];
    assert.partialDeepStrictEqual(await f.worktrees.apply(worktree), { files: ['new.txt'], skipped: nested });
    assert.deepEqual((await f.worktrees.previewRemoval(worktree)).nested, nested);
    await f.worktrees.remove(worktree);
    await f.worktrees.restore(worktree);
    assert.deepEqual(
      [git(join(worktree.path, 'vendor'), 'show', 'HEAD:x.txt'), read(worktree.path, 'empty/y.txt')],
      ['x', 'y\n'],
    );
  });

  describe('with .worktreeinclude', () => {
    const FILES = [
      '.env',
      '.env.production',
      'lib/.env',
      'secrets/a.pem',
      'secrets/b.txt',
      'built/x',
      'loose.pem',
      'AGENTS.override.md',
    ];
    const PATTERNS = '.env*\n# Keys\n*.pem\n!.env.production\n';
    const copied = async () => {
      const { path } = await f.readyWorktree();
      return [...FILES, '.env.link'].filter((file) => existsSync(join(path, file)));
    };
    beforeEach(() => {
      writeFiles(f.main, Object.fromEntries(FILES.map((file) => [file, file])));
      writeFiles(f.main, { '.git/info/exclude': 'AGENTS.override.md\n' });
      if (process.platform !== 'win32') symlinkSync('.env', join(f.main, '.env.link'));
    });

    it('get the ignored files that it matches, however it was saved', async () => {
      for (const text of [PATTERNS, `\ufeff${crlf(PATTERNS)}`]) {
        writeFiles(f.main, { '.worktreeinclude': text });
        assert.deepEqual(await copied(), ['.env', 'lib/.env', 'secrets/a.pem', 'AGENTS.override.md']);
      }
    });

    it('also follow the worktree file', async () => {
      writeFiles(f.main, { '.worktreeinclude': PATTERNS });
      f.setConfig({ copy: ['built', '!secrets', '!lib'] });
      assert.deepEqual(await copied(), ['.env', 'built/x', 'AGENTS.override.md']);
    });

    it('say why it cannot be read', async () => {
      const file = join(f.main, '.worktreeinclude');
      const problem = async () => (await f.worktrees.prepare(await f.worktrees.create(f.main))).problem ?? '';
      writeFileSync(file, `\ufeff${PATTERNS}`, 'utf16le');
      assert.match(await problem(), /\.worktreeinclude.*not UTF-8/);
      rmSync(file);
      mkdirSync(file);
      assert.match(await problem(), /\.worktreeinclude.*directory/);
    });
  });
});
