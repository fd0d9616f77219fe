import { execaSync } from 'execa';
import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { relocateFile, relocateYarnMap } from '../../../src/services/worktrees/dependencies/relocate';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git } from '../../support/git';
import { tempDir } from '../../support/temp';
import { createRepositoryFixture, DAY_MS, read, type RepositoryFixture } from './fixture';

describe('The installed packages of a worktree', () => {
  let f: RepositoryFixture;
  const inode = (folder: string, path: string) => statSync(join(folder, path)).ino;

  beforeEach(async () => {
    f = await createRepositoryFixture();
    writeFiles(f.main, {
      '.gitignore': 'node_modules/\n/vendor/\npackage-lock.json\n',
      'package.json': JSON.stringify({ workspaces: ['lib'], dependencies: { dep: '1.0.0' } }),
      'lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0' }),
      'lib/index.js': 'module.exports = "committed";',
    });
    commitAll(f.main);
    writeFiles(f.main, {
      'node_modules/dep/package.json': JSON.stringify({ name: 'dep', version: '1.0.0' }),
      'node_modules/dep/index.js': 'module.exports = "dep";',
      'node_modules/dep/more.js': 'more',
      'node_modules/.vite/results.json': '{}',
      'lib/node_modules/inner/index.js': 'inner',
      'vendor/acme/a.php': 'acme',
    });
    symlinkSync(
      process.platform === 'win32' ? join(f.main, 'lib') : '../lib',
      join(f.main, 'node_modules/lib'),
      'junction',
    );
  });
  afterEach(() => f.close());

  it('are its own, lead to its code, take an install, and are in no apply and no backup', async () => {
    writeFiles(f.main, { 'node_modules/.bin/tool': `NODE_PATH="${join(f.main, 'node_modules')}"` });
    const worktree = await f.readyWorktree();
    const { path } = worktree;
    assert.equal(read(path, 'node_modules/.bin/tool'), `NODE_PATH="${join(path, 'node_modules')}"`);
    assert.ok(!existsSync(join(path, 'node_modules/.vite')));

    const added = tempDir();
    writeFiles(added, {
      'package.json': '{"name":"added","version":"1.0.0"}',
      'index.js': 'module.exports = "added";',
    });
    const options = { cwd: path, env: { npm_config_cache: tempDir() } };
    execaSync('npm', ['install', '--offline', '--no-audit', '--install-links', added], options);
    const edits = {
      'node_modules/dep/index.js': 'module.exports = "edited";',
      'vendor/acme/a.php': 'edited',
    };
    writeFiles(path, {
      ...edits,
      'lib/index.js': 'module.exports = "changed";',
      '.gitignore': 'package-lock.json\n',
    });
    const loaded = execaSync(
      process.execPath,
      ['-p', '["dep", "lib", "added"].map(require).join()'],
      options,
    );
    assert.equal(loaded.stdout, 'edited,changed,added');
    assert.deepEqual(
      [read(f.main, 'node_modules/dep/index.js'), read(f.main, 'vendor/acme/a.php')],
      ['module.exports = "dep";', 'acme'],
    );
    assert.ok(!existsSync(join(f.main, 'node_modules/added')));

    const preview = await f.worktrees.previewApply(worktree);
    assert.deepEqual(
      [preview.files.map((file) => file.path), preview.ignored],
      [['.gitignore', 'lib/index.js', 'package.json'], ['package-lock.json']],
    );
    await f.worktrees.remove(worktree);
    const backup = readdirSync(join(f.dataDir, 'worktree-backups'), { recursive: true, encoding: 'utf8' });
    assert.deepEqual(
      backup.filter((entry) => /node_modules|vendor/.test(entry)),
      [],
    );
    await f.worktrees.restore(worktree);
    assert.equal(read(path, 'vendor/acme/a.php'), 'acme');
  });

  it('pass to the next worktree, without anything that was done to them', async () => {
    const first = await f.readyWorktree();
    const untouched = statSync(join(first.path, 'node_modules/dep/package.json'));
    const { atime, mtime } = statSync(join(first.path, 'node_modules/dep/index.js'));
    writeFiles(first.path, {
      'node_modules/dep/index.js': 'module.exports = "bad";',
      'node_modules/stray/a.js': '',
    });
    utimesSync(join(first.path, 'node_modules/dep/index.js'), atime, mtime);
    rmSync(join(first.path, 'lib/node_modules/inner'), { recursive: true });
    symlinkSync(join(f.main, 'vendor'), join(first.path, 'lib/node_modules/inner'), 'junction');
    assert.equal(await f.worktrees.removeIfUnchanged(first), true);
    writeFiles(f.main, { 'node_modules/dep/more.js': 'newer' });

    const [second, third] = [await f.readyWorktree(), await f.readyWorktree()];
    assert.partialDeepStrictEqual(statSync(join(second.path, 'node_modules/dep/package.json')), {
      ino: untouched.ino,
      ctimeMs: untouched.ctimeMs,
    });
    assert.notEqual(inode(third.path, 'node_modules/dep/package.json'), untouched.ino);
    assert.deepEqual(
      ['dep/index.js', 'dep/more.js', '../lib/node_modules/inner/index.js'].map((path) =>
        read(second.path, `node_modules/${path}`),
      ),
      ['module.exports = "dep";', 'newer', 'inner'],
    );
    assert.equal(inode(second.path, 'node_modules/lib'), inode(second.path, 'lib'));
    assert.deepEqual(
      [existsSync(join(second.path, 'node_modules/stray')), readdirSync(join(f.main, 'vendor'))],
      [false, ['acme']],
    );

    await f.worktrees.sweep(Date.now() + 8 * DAY_MS);
    const left = readdirSync(join(f.dataDir, 'scratch/dependencies'), { recursive: true });
    assert.deepEqual(left.sort(), ['in-use', 'spare']);
  });

  it('leave to a setup command what it installs, follow no link to other files, and can be turned off', async () => {
    const secrets = tempDir();
    writeFiles(secrets, { key: 'secret' });
    writeFiles(f.main, { 'app/a.js': '' });
    commitAll(f.main);
    symlinkSync(secrets, join(f.main, 'app/node_modules'), 'junction');
    assert.ok(!existsSync(join((await f.readyWorktree()).path, 'app/node_modules')));

    const has = ({ path }: { path: string }) =>
      ['node_modules/dep', 'lib/node_modules', 'vendor'].filter((entry) => existsSync(join(path, entry)));
    f.setConfig({ setup: 'mkdir node_modules' });
    assert.deepEqual(has(await f.readyWorktree()), ['vendor']);
    f.setConfig({ dependencies: false });
    const bare = await f.readyWorktree();
    assert.deepEqual([has(bare), git(bare.path, 'status', '--porcelain', '--ignored')], [[], '']);
  });
});

describe('An installed file that holds a path', () => {
  before(function () {
    if (process.platform === 'win32') this.skip();
  });
  const moves = [
    ['/app/.venv', '/my data/w/.venv'],
    ['/app', '/my data/w'],
  ] as const;
  const moved = (path: string, text: string) => relocateFile(moves, path, Buffer.from(text))?.toString();

  it('gets the copy’s, where that is the start of a path', () => {
    assert.equal(
      moved('a.pth', '/app/src\r\n/app\n/app2\n/usr/app/x\n/app é'),
      '/my data/w/src\r\n/my data/w\n/app2\n/usr/app/x\n/app é',
    );
    assert.equal(moved('direct_url.json', '{"url": "file:///app"}'), '{"url": "file:///my%20data/w"}');
  });

  it('gets the quotes that the new path needs', () => {
    assert.equal(
      moved('bin/pip', '#!/app/.venv/bin/python -I\nimport pip'),
      `#!/bin/sh\n'''exec' "/my data/w/.venv/bin/python" -I "$0" "$@"\n' '''\nimport pip`,
    );
    assert.equal(
      moved('bin/activate', 'A=/app/.venv\nB="/app/.venv"'),
      `A='/my data/w/.venv'\nB="/my data/w/.venv"`,
    );
  });

  it('is left out if it is a launcher that would still start the original', () => {
    const launcher = (python: string) => `MZ\0#!${python}\nPK\u0003\u0004`;
    assert.equal(
      moved('Scripts/pip.exe', launcher('/app/.venv/python.exe')),
      launcher('"/my data/w/.venv/python.exe"'),
    );
    assert.equal(moved('Scripts/pip.exe', 'MZ\0/app/.venv/python.exe\0'), undefined);
  });

  it('finds Yarn’s global cache from the new place', () => {
    const map = (up: string, depth: number, home: string) =>
      [
        `${up}${home}cache/a.zip/`,
        `./.yarn/__virtual__/b-virtual-1/${depth}/${home}cache/b.zip/`,
        './.yarn/__virtual__/c-virtual-1/1/c/',
        './c/',
      ]
        .map((path) => `"packageLocation": "${path}"`)
        .join();
    const files = ['/home/app/.pnp.cjs', '/data/trees/w/.pnp.cjs'] as const;
    assert.equal(
      relocateYarnMap([['/home/app', '/data/trees/w']], files, map('../', 2, '')),
      map('../../../', 4, 'home/'),
    );
  });
});
