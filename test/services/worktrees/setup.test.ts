import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseWorktreeConfig } from '../../../src/services/worktrees/setup/worktree-config';
import { isRunning, writeFiles } from '../../support/codex-fixture';
import { commitAll, git } from '../../support/git';
import { poll } from '../../support/poll';
import { tempDir } from '../../support/temp';
import { approved, createRepositoryFixture, read, type RepositoryFixture } from './fixture';

describe('The worktree file', () => {
  const parse = (text: string, encoding?: BufferEncoding) =>
    parseWorktreeConfig('w.json', Buffer.from(text, encoding));

  it('may have comments, trailing commas, a BOM and CRLF, or be empty', () => {
    const text = '\ufeff// Hello\r\n{\r\n"setup": "npm ci", /* x */\r\n"copy": [".env",],\r\n}';
    assert.deepEqual(parse(text), { setup: 'npm ci', copy: ['.env'], dependencies: true });
    assert.deepEqual(parse('// Nothing yet'), { setup: '', copy: [], dependencies: true });
  });

  it('reports the line and the cause of an error', () => {
    const faults = {
      '{\n"setup": "a"\n"copy": []}': /w\.json:3: Not valid JSON: comma expected/,
      '{\n"stup": "a"}': /:2: "stup" is not a setting/,
      '{\n"setup": "a",\n"setup": "b"}': /:3: "setup" is there twice/,
      '{\n"copy": ".env"}': /:2: "copy" must be a list/,
      '{"copy": [\n".env",\n"../x"]}': /:3: "copy\[1\]" must be relative/,
      '{"setup": "a\\nb"}': /:1: "setup" must be one line/,
      '[]': /:1: The file must be an object/,
    };
    for (const [text, message] of Object.entries(faults)) assert.throws(() => parse(text), message);
    assert.throws(() => parse('\ufeff{}', 'utf16le'), /not UTF-8/);
  });
});

describe('Setting up a worktree', () => {
  let f: RepositoryFixture;
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());

  it('starts from the commit, copies the ignored files that match, and then runs the command', async () => {
    f.setConfig({
      copy: ['**/.env*', '!.env.prod', './secrets/', 'loose.txt'],
      setup: 'git hash-object .env > built',
    });
    const files = ['.env', '.env.prod', 'lib/.env', 'secrets/deep/key', 'loose.txt', 'a.txt'];
    writeFiles(f.main, Object.fromEntries(files.map((path) => [path, 'local'])));
    const worktree = await f.readyWorktree(join(f.main, 'lib'));
    const isCopied = (path: string) =>
      existsSync(join(worktree.path, path)) && read(worktree.path, path) === 'local';
    assert.deepEqual(files.filter(isCopied), ['.env', 'lib/.env', 'secrets/deep/key']);
    assert.match(read(worktree.path, 'built'), /^\w{40}/);
    assert.equal(worktree.folder, join(worktree.path, 'lib'));
    assert.match(
      readFileSync(f.worktrees.setupLogPath(worktree), 'utf8'),
      /No ignored file matches loose\.txt/,
    );
    assert.deepEqual(await f.worktrees.unapplied(worktree), []);
  });

  it('leaves the main checkout alone when a Git hook or the editor has set variables for us', async () => {
    const gitFolder = join(f.main, '.git');
    const inherited = {
      GIT_DIR: gitFolder,
      GIT_INDEX_FILE: join(gitFolder, 'index'),
      ELECTRON_RUN_AS_NODE: '1',
    };
    const { worktrees } = f.openWindow('Hook', { env: { ...f.env, ...inherited } }).checkouts;
    f.setConfig({ setup: `${process.platform === 'win32' ? 'set' : 'env'} > built` });
    writeFiles(f.main, { 'a.txt': 'staged\n' });
    git(f.main, 'add', 'a.txt');

    const { path } = await worktrees.prepare(await worktrees.create(f.main), approved);
    assert.equal(git(f.main, 'diff', '--cached', '--name-only'), 'a.txt');
    assert.deepEqual(
      Object.keys(inherited).filter((name) => read(path, 'built').includes(name)),
      [],
    );
  });

  it('copies through no link, at either end', async function () {
    if (process.platform === 'win32') this.skip();
    const outside = tempDir();
    writeFiles(outside, { key: 'outside' });
    symlinkSync(outside, join(f.main, 'config'));
    commitAll(f.main);
    rmSync(join(f.main, 'config'));
    writeFiles(f.main, { 'config/.env': 'local' });
    symlinkSync(join(outside, 'key'), join(f.main, '.env'));
    symlinkSync(outside, join(f.main, 'secrets'));
    f.setConfig({ copy: ['**/.env', 'secrets', 'secrets/*', 'secrets/key'] });
    const { path } = await f.readyWorktree();
    assert.deepEqual(readdirSync(outside), ['key']);
    assert.deepEqual(
      ['.env', 'secrets'].filter((name) => existsSync(join(path, name))),
      [],
    );
  });

  it('asks before the first run and after a change, and runs nothing unasked', async () => {
    const asked: unknown[] = [];
    const approve = (command: string, previous?: string) => {
      asked.push([command, previous]);
      return approved.approve();
    };
    f.setConfig({ setup: 'echo 1 > built' });
    const worktree = await f.worktrees.create(f.main);
    assert.match((await f.worktrees.prepare(worktree)).problem ?? '', /not approved/);
    assert.equal(
      (await f.worktrees.prepare(worktree, { approve: async () => 'skip' as const })).state,
      'ready',
    );
    assert.ok(!existsSync(join(worktree.path, 'built')));

    await f.worktrees.prepare(worktree, { approve });
    await f.worktrees.prepare(worktree, { approve });
    f.setConfig({ setup: 'echo 2 > built' });
    await f.worktrees.prepare(worktree, { approve });
    assert.deepEqual(asked, [
      ['echo 1 > built', undefined],
      ['echo 2 > built', 'echo 1 > built'],
    ]);
  });

  it('makes nothing when the file is bad', async () => {
    f.setConfig({ setup: 1 });
    await assert.rejects(f.worktrees.create(f.main), /worktree\.json:1: "setup" must be a command/);
    assert.deepEqual(f.worktrees.list(), []);
  });

  it('ends the command and its children on cancel, and keeps the worktree', async () => {
    f.setConfig({ setup: 'node -e "console.log(process.pid); setInterval(Date, 1000)" && echo never' });
    const worktree = await f.worktrees.create(f.main);
    const started = Promise.withResolvers<number>();
    const onOutput = (line: string) => /^\d+$/.test(line) && started.resolve(Number(line));
    const prepared = f.worktrees.prepare(worktree, { ...approved, onOutput });
    const pid = await started.promise;
    await assert.rejects(f.openWindow('Second').checkouts.worktrees.remove(worktree), /“First” is busy/);
    f.worktrees.cancelSetup(worktree);
    assert.equal((await prepared).problem, 'The setup was cancelled.');
    await poll('the command to end', () => !isRunning(pid));
    assert.ok(existsSync(join(worktree.path, 'a.txt')));
  });
});
