// Tests what a running command can read when the data folder changes after it has started.
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installCliLauncher } from '../../../../src/services/cli-launcher/install-launcher';
import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import type { View } from '../../../support/chat-fixture';
import { isRunning, writeFiles } from '../../../support/codex-fixture';
import { addsNote, writeGatedProject } from '../../../support/gated-project';
import { initRepository } from '../../../support/git';
import { startOAuthMcpServer } from '../../../support/oauth-mcp-server';
import { poll } from '../../../support/poll';
import { exec, text } from '../../../support/replies';
import { describeOnLinux } from '../../../support/restricted-machine';
import { lastOutput } from '../../../support/scripted-model';
import { createAccountsFixture, type AccountsFixture, type Window } from '../accounts/fixture';
import { assertStopped } from '../../gate/runs-fixture';

const SEARCH = `grep -rlsE 'refresh-\\w+-[0-9]|LATE|"granted"|SQLite format' ~/.wheelhouse | grep -v /.system/`;

describeOnLinux('a command that is already running', () => {
  let fixture: AccountsFixture;
  let window: Window;
  beforeEach(async () => {
    fixture = await createAccountsFixture();
    window = fixture.openWindow();
  });
  afterEach(() => fixture.close());

  async function foundAfter(view: View, change: () => Promise<unknown>) {
    const { folder } = view.state;
    const wait = 'touch started; until [ -e go ]; do sleep 0.05; done; rm started go';
    fixture.model.push(exec(`${wait}; ${SEARCH}; echo end`, { yield_time_ms: 30_000 }), text('Done.'));
    const turn = view.run('Go');
    await poll('the command', () => existsSync(join(folder, 'started')));
    await change();
    writeFiles(folder, { go: '' });
    await turn;
    return lastOutput(fixture.model).split('Output:\n')[1];
  }

  async function outputOf(view: View, command: string) {
    fixture.model.push(exec(command), text('Done.'));
    assert.equal((await view.run('Go')).status, 'completed');
    return lastOutput(fixture.model).split('Output:\n')[1];
  }

  it('cannot read a login that Codex renews, or one that replaces it', async () => {
    const view = window.start();
    const renew = async () =>
      (await window.codex.server.connection()).request('account/read', { refreshToken: true });
    assert.equal(await foundAfter(view, renew), 'end\n');
    assert.equal(fixture.chatGpt.user('ada').issued, 2);

    const signInAgain = async () => {
      await window.codex.signIn.signOut();
      assert.deepEqual(fixture.filesWith('refresh-ada'), []);
      await window.codex.signIn.withApiKey('sk-LATE');
    };
    fixture.configure();
    await window.codex.restart();
    assert.equal(await foundAfter(window.start(), signInAgain), 'end\n');
    assert.equal(fixture.filesWith('sk-LATE').length, 1);
  });

  it('cannot read the login of a home that was moved to another disk', async () => {
    await window.codex.prepareHome();
    const moved = join(fixture.home, 'disk');
    renameSync(fixture.codexHome, moved);
    symlinkSync(moved, fixture.codexHome);
    assert.equal(await outputOf(window.start(), 'grep -rls "refresh-ada-[0-9]" ~/disk; echo end'), 'end\n');
    assert.equal(fixture.senders().at(-1), 'ada');
  });

  it('cannot read settings that change, in either home or in the editor', async () => {
    const change = async () => {
      writeFiles(fixture.home, {
        '.codex/.env': 'KEY=LATE\n',
        '.codex/config.toml': '[mcp_servers.a]\nenabled = false\nurl = "http://127.0.0.1:1/LATE"\n',
      });
      await window.codex.prepareHome();
      const connection = await window.codex.server.connection();
      const edit = { keyPath: 'mcp_servers.a.url', value: 'http://127.0.0.1:2/LATE' };
      await connection.request('config/value/write', { ...edit, mergeStrategy: 'replace' });
      const record = { node: process.execPath, codex: { mirror: 'LATE' } };
      await installCliLauncher(new DataFolder(fixture.env, fixture.home), 'cli.js', record);
    };
    assert.equal(await foundAfter(window.start(), change), 'end\n');
  });

  it('cannot read the first sign-in to an MCP server', async () => {
    const vault = await startOAuthMcpServer();
    try {
      writeFiles(fixture.home, { '.codex/config.toml': 'mcp_oauth_credentials_store = "file"' });
      await window.plugins.addServer('vault', vault.url);
      const signIn = () => window.plugins.signIn('vault', async (url) => void (await fetch(url)));
      assert.equal(await foundAfter(window.start(), signIn), 'end\n');
      assert.equal(fixture.filesWith('"granted"').length, 1);
    } finally {
      vault.close();
    }
  });

  it('cannot read an account that is added, also from another additional one', async () => {
    window.accounts.choose(await fixture.chatGpt.add(window.accounts, 'bob'));
    const add = () => fixture.chatGpt.add(window.accounts, 'cy');
    assert.equal(await foundAfter(window.start(), add), 'end\n');
    assert.equal(fixture.senders().at(-1), 'bob');
  });

  it('cannot read what another window writes to the databases', async () => {
    const work = async () => {
      const other = fixture.openWindow('Other');
      fixture.model.push(text('LATE'), text('Done.'));
      await other.start().run('LATE');
      await other.close();
    };
    assert.equal(await foundAfter(window.start(), work), 'end\n');
  });

  it('finds no new log of a database that Codex has closed meanwhile', async () => {
    await outputOf(window.start(), 'true');
    const logs = () => globSync('*.sqlite-wal', { cwd: fixture.codexHome }).sort();
    const before = logs();
    const pid = window.codex.server.pid!;
    window.codex.defaultServer.server.stop();
    await poll('Codex to end', () => !isRunning(pid));
    // Whoever closes a database last removes its log, as Codex does after some minutes without work.
    for (const name of before) {
      const database = new Sqlite(join(fixture.codexHome, name.replace(/-wal$/, '')));
      database.pragma('schema_version');
      database.close();
    }
    assert.ok(before.some((name) => name.startsWith('thread_history')));
    assert.deepEqual(logs(), before);
  });

  it('as a check, cannot read a worktree or scratch folder that is made later', async () => {
    const code = `const later = ['scratch', 'worktrees'].map((name) => os.homedir() + '/.wheelhouse/' + name + '/late');
      fs.writeFileSync('started', '');
      const look = () => fs.existsSync('go') ? console.log('found', later.filter(fs.existsSync).length) : setTimeout(look, 50);
      look();`;
    const checks = [{ id: 'test', command: ['node', '-e', code] }];
    const project = writeGatedProject(fixture.workspace, {
      checks,
      files: { '.gitignore': 'go\nstarted\n' },
    });
    initRepository(project.folder);
    const { worktrees } = window.checkouts;
    const { folder } = await worktrees.prepare(await worktrees.create(project.folder));
    fixture.model.push(...addsNote());
    const { id } = await window.runs.create(writeGatedProject(folder, { checks }).request());
    const running = window.runs.drive(id, { onApproval: 'stop' });
    await poll('the check', () => existsSync(join(folder, 'started')));
    writeFiles(fixture.dataDir, { 'scratch/late/a': '', 'worktrees/late/a': '' });
    writeFiles(folder, { go: '' });
    assertStopped(await running, 'passed');
    const logs = globSync(join(fixture.dataDir, 'run-logs/*/*/test.log'));
    assert.deepEqual(
      logs.map((log) => readFileSync(log, 'utf8').trim()),
      ['found 0', 'found 0'],
    );
  });
});
