import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Git } from '../../../../src/services/platform/git/git';
import { readUncommittedChanges } from '../../../../src/services/platform/git/uncommitted-changes';
import { isSecretFile } from '../../../../src/shared/secret-files';
import { createPrivateEnvironment } from '../../../support/private-environment';

describe('uncommitted changes', () => {
  let folder: string;
  let env: NodeJS.ProcessEnv;
  beforeEach(() => {
    const own = createPrivateEnvironment();
    [folder, env] = [own.workspace, { ...process.env, ...own.env }];
  });

  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: folder,
      env,
    });
  const read = (within = '') =>
    readUncommittedChanges(new Git(env), join(folder, within), {
      maxChars: 10_000,
      deniedAmong: async (paths) => new Set(paths.filter((path) => path.includes('denied'))),
    });

  function write(files: Record<string, string>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  }

  function commit(files: Record<string, string>) {
    git('init', '-q');
    write(files);
    git('add', '.');
    git('commit', '-qm', 'Start');
  }

  it('says why there is nothing', async () => {
    await assert.rejects(read(), /not in a Git repository/);
    commit({ 'a.txt': 'a\n' });
    await assert.rejects(read(), /no uncommitted changes/);
    write({ '.env': 'A=1', 'denied.txt': 'no' });
    await assert.rejects(read(), /may not read/);
  });

  it('has staged, unstaged and untracked files of the folder, before the first commit too', async () => {
    git('init', '-q');
    write({ 'app/[a] 项.txt': 'staged\n', 'outside.txt': 'outside\n' });
    git('add', '.');
    write({ 'app/[a] 项.txt': 'edited\n', 'app/new.txt': 'fresh\n', 'app/new.bin': 'a\0b' });
    const { files, text } = await read('app');

    assert.equal(files, 3);
    assert.match(
      text,
      /^# Staged.*\+staged.*# Not staged.*\+edited.*# Untracked\nnew binary file new.bin\nnew file new.txt\n\+fresh$/s,
    );
    assert.doesNotMatch(text, /outside/);
  });

  it('shows nothing of a denied or secret file, by a link or a folder either', async () => {
    commit({ 'denied.txt': 'HIDDEN\n', 'a.txt': 'a\n', was: 'a file\n' });
    rmSync(join(folder, 'was'));
    write({ 'denied.txt': 'HIDDEN too\n', 'was/denied.txt': 'HIDDEN\n', 'a.txt': 'b\n' });
    git('add', '.');
    write({ '.env.local': 'HIDDEN\n' });
    symlinkSync('denied.txt', join(folder, 'link'));
    const { text } = await read();

    assert.doesNotMatch(text, /HIDDEN|denied/);
    assert.match(text, /\+b\n.*new link link\n\[4 more changed files left out\]$/s);
  });

  it('cuts a large file and not the small ones, and counts those beyond the limit', async () => {
    commit({ 'a.lock': '', 'z.ts': '' });
    const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`new/${index}`, 'new\n']));
    write({ 'a.lock': 'line\n'.repeat(50_000), 'z.ts': 'the real change\n', ...many });
    const { text } = await read();

    assert.ok(text.length <= 10_000, `${text.length}`);
    assert.match(text, /part left out.*\+the real change.*\[10 more changed files left out\]$/s);
  });

  it('tells files of secrets from code about secrets', () => {
    const secret =
      '.env a/.env.production prod.env .npmrc tls/a.KEY id_rsa config/secrets.yml app-credentials.json .git/config';
    const plain =
      '.env.example env.ts src/secrets.ts secret-masker.ts id_rsa.pub keys.json .github/ci.yml .environment.ts';
    assert.deepEqual(`${secret} ${plain}`.split(' ').filter(isSecretFile), secret.split(' '));
  });
});
