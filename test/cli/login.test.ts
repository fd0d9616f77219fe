import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/codex-fixture';
import { rightAttempt, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { startAuth } from '../support/scripted-auth';
import { initRepository } from '../support/git';
import { createCli, printed, type Cli } from './fixture';

const KEY = 'sk-test-0123456789abcdef';

describe('signing in on the command line', function () {
  this.timeout(90_000);
  let cli: Cli;
  beforeEach(async () => {
    cli = await createCli();
    cli.configure({ provider: 'requires_openai_auth = true' });
  });
  afterEach(() => cli.close());
  const isSignedIn = () => existsSync(join(cli.codexHome, 'auth.json'));

  it('exits a run with 3 until an API key is piped in, and signs out again', async () => {
    writeGatedProject(cli.workspace);
    initRepository(cli.workspace);
    const run = ['run', '--objective', 'Add', '--tasks', TEMPLATE_FILE];
    for (const more of [[], ['--worktree'], ['--branch', 'sum'], ['--attempts', '2']]) {
      const { stdout, stderr } = await cli.exits(3, [...run, ...more]);
      assert.match(stderr, /not signed in.*wheelhouse login/);
      assert.doesNotMatch(stdout + stderr, /BASELINE/);
    }
    writeFiles(cli.userHome, { 'bad.json': '{}' });
    for (const flag of ['--profile', '--tasks'])
      await cli.exits(2, ['run', '--objective', 'Add', flag, join(cli.userHome, 'bad.json')]);
    assert.deepEqual([await cli.json(0, ['status']), await cli.json(0, ['worktree', 'list'])], [null, []]);
    // A user who has used Codex before is also offered that home.
    writeFiles(cli.userHome, { '.codex/config.toml': '' });
    assert.match((await cli.exits(3, ['plan', '--objective', 'Add'])).stderr, /not signed in/);

    const { stdout } = await cli.exits(0, ['login', '--with-api-key'], { input: `\ufeff${KEY}\r\n` });
    assert.match(stdout, /Signed in with an API key/);
    cli.model.push(...rightAttempt());
    await cli.exits(0, run);
    assert.equal(cli.model.requests[0]?.headers.authorization, `Bearer ${KEY}`);

    await cli.exits(0, ['logout']);
    assert.equal(isSignedIn(), false);
  });

  it('rejects a key given as an argument, without echoing it', async () => {
    for (const args of [['--with-api-key', KEY], [`--with-api-key=${KEY}`], [`--api-key=${KEY}`]])
      assert.doesNotMatch((await cli.exits(2, ['login', ...args])).stderr, /0123456789/);
    assert.match((await cli.exits(2, ['login', '--with-api-key'])).stderr, /the key alone/);
    assert.equal(isSignedIn(), false);
  });

  it('shows a device code, and waits until it is entered or until Ctrl-C', async () => {
    const auth = await startAuth();
    try {
      const config = join(cli.codexHome, 'config.toml');
      const chatGpt = `chatgpt_base_url = "${auth.url}/backend-api/"`;
      writeFileSync(config, readFileSync(config, 'utf8').replace(/chatgpt_base_url.*/, chatGpt));

      const abandoned = cli.spawn(['login', '--device-auth'], { env: auth.env });
      await printed(abandoned.stderr, /ABCD-1234/);
      abandoned.kill('SIGINT');
      assert.deepEqual([(await abandoned).exitCode, isSignedIn()], [1, false]);

      const child = cli.spawn(['login', '--device-auth'], { env: auth.env });
      await printed(child.stderr, /ABCD-1234/);
      auth.enterDeviceCode();
      assert.match((await child).stdout, /Signed in with ChatGPT as ada@example.com/);
    } finally {
      auth.close();
    }
  });
});
