// @slow
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { existsSync, globSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pinnedCodex } from '../../scripts/pinned-codex.mjs';
import { commandToPaste } from '../../src/services/platform/process/quoting';
import { createServices, type Services } from '../../src/services/create-services';
import { openView } from '../support/chat-fixture';
import { isRunning } from '../support/codex-fixture';
import { writeCodexHome } from '../support/codex-home';
import { startOtherServer, type OtherServer } from '../support/other-server';
import { poll } from '../support/poll';
import { errors, escalatedExec, exec, gate, httpError, text } from '../support/replies';
import { tempDir } from '../support/temp';
import { builtScript, createCli, printed, type Cli } from './fixture';

describe('reaching threads from the command line @long', () => {
  let cli: Cli;
  let cwd: string;

  before(async () => (cli = await createCli()));
  beforeEach(() => {
    cwd = tempDir();
    cli.model.reset();
  });
  after(() => cli.close());

  describe('on another server', () => {
    let server: OtherServer;
    const there = (code: number, ...args: string[]) =>
      cli.exits(code, ['--endpoint', server.endpoint, ...args], { cwd });

    before(async () => {
      const home = writeCodexHome(join(cli.userHome, '.codex'), cli.model.url);
      mkdirSync(join(home, 'app-server-control'), { mode: 0o700 });
      const socket = `unix://${join(home, 'app-server-control', 'app-server-control.sock')}`;
      server = await startOtherServer(cli.env, home, process.platform === 'win32' ? undefined : socket);
      if (process.platform === 'win32') Object.assign(cli.env, { CDXM_ENDPOINT: server.endpoint });
    });
    after(() => server.kill());

    it('lists servers and threads as tab-separated rows', async () => {
      const threadId = await server.startThread(cwd);
      cli.model.push(text('Done.'));
      await server.say(threadId, 'A\ttitle');
      await server.idle(threadId);
      const source = process.platform === 'win32' ? 'CDXM_ENDPOINT' : 'codex-app-control-socket';
      assert.equal((await cli.exits(0, ['targets'])).stdout, `${source}\t${server.endpoint}`);
      assert.equal((await cli.exits(0, ['threads', '--cwd', cwd])).stdout, `${threadId}\tA title\t${cwd}`);
      assert.equal((await there(0, 'loaded')).stdout, threadId);
    });

    it('returns on acknowledgement, steers only a running turn, and waits when asked', async () => {
      const threadId = await server.startThread(cwd);
      assert.match((await there(1, 'steer', '--text', 'Early')).stderr, /No turn is running/);
      const blocker = gate();
      cli.model.push([blocker.step, text('One.')], [blocker.step, text('Two.')], errors.overloaded());
      assert.equal((await there(0, 'send', '--text', 'First')).stdout, '');
      await blocker.reached;
      assert.match(
        (await there(1, 'steer', '--turn', 'other', '--text', 'Wrong')).stderr,
        /other is not running/,
      );
      const steered = there(0, 'steer', '--thread', threadId, '--text', 'Second', '--wait');
      await poll('the steer', () => cli.model.requests.length === 2);
      blocker.open();
      await steered;
      const third = await there(1, 'send', '--text', 'Third', '--turn', 'other', '--wait');
      assert.match(third.stderr, /--turn is ignored.*The turn failed/s);
      assert.deepEqual(await server.messages(threadId), [['First', 'Second'], ['Third']]);
    });

    it('refuses an unknown thread and bad flags', async () => {
      assert.match((await there(1, 'send', '--thread', 'nope', '--text', 'Hi')).stderr, /nope is not open/);
      const { stderr } = await cli.exits(2, ['loaded', '--endpoint', '4500']);
      assert.match(stderr, /must be ws:\/\/127.0.0.1:PORT or unix:\/\/PATH/);
    });

    it('reads the remote control, and says what it cannot do', async () => {
      assert.match(
        (await there(0, 'remote', 'monitor', '--count', '1')).stdout,
        /^status\tdisabled\t.+\t.+\t-$/,
      );
      const { stdout } = await there(0, 'remote', 'doctor', '--skip-backend');
      assert.match(
        stdout,
        /^doctor\tapp-server-status\tok\tdisabled\t.*\ndoctor\tapp-server-clients\terror\t/,
      );
      assert.match((await there(1, 'remote', 'disable')).stderr, /requires ChatGPT authentication/);
      assert.match((await there(1, 'remote', 'connect', '--max-messages', '1')).stderr, /device key/);
    });
  });

  describe('among our conversations', () => {
    let window: Services;
    const open = () => {
      const { env, userHome, log } = cli;
      window = createServices({
        env,
        userHome,
        log,
        label: 'Editor',
        clientVersion: '1',
        settings: () => ({}),
      });
      return openView(window, window.conversations.create(cwd));
    };

    it('lets an agent that may read the data folder send to its own thread, from outside the sandbox', async () => {
      cli.configure({
        top: 'default_permissions = "open"',
        tables: '[permissions.open]\nextends = ":workspace"\nfilesystem = { "~/.wheelhouse" = "read" }',
      });
      const view = open();
      const command = commandToPaste([process.execPath, builtScript(), 'send', '--text', 'Note to self']);
      cli.model.push(
        exec(command, { yield_time_ms: 30_000 }),
        escalatedExec(command),
        text('One.'),
        text('Two.'),
      );
      await view.send('Go');
      const { id: promptId } = await view.prompt();
      assert.match(view.items('command')[0]!.outputTail, /Ask for approval to run it outside the sandbox/);
      await view.request({ type: 'answer', promptId, answer: { kind: 'decision', decision: 'accept' } });
      await view.until(() => view.texts('user').length === 2 && view.state.activity === 'idle');
      assert.deepEqual(view.texts('user'), ['Go', 'Note to self']);

      cli.model.reset();
      cli.model.push(text('Waited.'));
      await cli.exits(0, ['send', '--text', 'More', '--wait'], { cwd });
      await view.until(() => view.texts('reply').at(-1) === 'Waited.');
      await window.dispose();
      cli.configure();
    });

    it('waits through retries at capacity, with a window and without, and reports a real failure', async () => {
      const view = open();
      cli.model.push(text('Hi.'));
      await view.run('Hello');
      const waitFor = (code: number) =>
        cli.exits(code, ['--target', 'managed', 'send', '--text', 'Go', '--wait'], { cwd });
      for (const close of [() => window.dispose(), () => {}]) {
        cli.model.reset();
        cli.model.push(errors.overloaded(), text('Recovered.'), errors.unauthorized());
        await waitFor(0);
        assert.equal(cli.model.requests.length, 2);
        assert.match((await waitFor(1)).stderr, /The turn failed/);
        await close();
      }
    });

    it('stops waiting for a retry when the window that would retry is closed', async () => {
      const view = open();
      cli.model.push(text('Hi.'), ...Array.from({ length: 10 }, errors.overloaded));
      await view.run('Hello');
      const child = cli.spawn(['send', '--text', 'Go', '--wait'], { cwd });
      await printed(child.stderr, /will be tried again/);
      await window.dispose();
      assert.equal((await child).exitCode, 1);
    });

    it('does not show, in a later process, the key that a failure quoted @long', async () => {
      const key = 'words-that-only-the-command-knows';
      cli.model.push(text('Hi.'), httpError(401, { message: `Who is ${key}?` }));
      const first = open();
      await first.run('Hello');
      const { id, threadId } = first.conversation;
      await window.dispose();
      cli.configure({ provider: `experimental_bearer_token = "${key}"` });
      const { stderr } = await cli.exits(1, ['send', '--thread', threadId!, '--text', 'Again']);
      cli.configure();

      open();
      const exported = await window.exporter.markdown(window.conversations.get(id)!);
      const view = openView(window, window.conversations.get(id)!);
      const { detail } = await view.until(() => view.turns.at(-1)?.failure);
      await window.dispose();
      assert.deepEqual(
        [stderr, exported, detail].map((shown) => /Who is (.*)\?/.exec(shown)?.[1]),
        Array(3).fill('[redacted]'),
      );
    });

    it('says that it waits behind a queued message whose edit was left open @long', async () => {
      const view = open();
      const turn = gate();
      cli.model.push([turn.step, text('Hi.')], text('One.'), text('Two.'));
      await view.send('Hello');
      await turn.reached;
      await view.send('Queued');
      const messageId = view.conversation.state.pending.at(-1)!.id;
      await view.request({ type: 'markEditing', messageId, editing: true });
      turn.open();
      await view.ended();
      const child = cli.spawn(['send', '--text', 'Go', '--mode', 'start', '--wait'], { cwd });
      await printed(child.stderr, /being edited/);
      await view.request({ type: 'markEditing', messageId, editing: false });
      assert.equal((await child).exitCode, 0);
      await window.dispose();
    });

    it('runs the turn itself when no window does, and exits with 3 for an approval', async () => {
      cli.model.push(text('Hi.'), text('Done.'), escalatedExec('touch made'));
      await open().run('Hello');
      await window.dispose();
      const [thread] = await cli.json(0, ['--endpoint', 'stdio://', 'threads'], { cwd });
      assert.partialDeepStrictEqual(thread, { title: 'Hello', endpoint: 'managed', loaded: false });
      const cached = readdirSync(join(cli.dataFolder, 'compile-cache'), {
        recursive: true,
        withFileTypes: true,
      });
      assert.ok(
        cached.some((entry) => entry.isFile()),
        'The compiled services were not kept.',
      );
      await cli.exits(0, ['send', '--thread', thread.id, '--text', 'Again']);
      assert.equal(cli.model.requests.length, 2);
      await cli.exits(3, ['--target', 'managed', 'send', '--text', 'Once more'], { cwd });
      assert.equal(existsSync(join(cwd, 'made')), false);
    });
  });

  describe('on a listening server of ours', () => {
    async function serve(...args: string[]) {
      const child = cli.spawn(['codex', 'serve', ...args]);
      const [, endpoint] = await printed(child.stdout, /^(.+)\n/);
      return { child, endpoint: endpoint!, pid: Number(readdirSync(join(cli.dataFolder, 'servers'))[0]) };
    }

    it('gives the terminal interface its arguments, and a server that ends with it', async () => {
      assert.match((await cli.exits(0, ['tui', '--', '--version'])).stdout, /^codex-cli \d/);
      assert.deepEqual(readdirSync(join(cli.dataFolder, 'servers')), []);
    });

    it('leaves no copy of the key after Codex itself signs out', async () => {
      const copies = () =>
        globSync('**/auth.json', { cwd: cli.dataFolder }).filter((name) =>
          existsSync(join(cli.dataFolder, name)),
        );
      await cli.exits(0, ['login', '--with-api-key'], { input: 'sk-made-up' });
      const { child } = await serve();
      assert.notDeepEqual(copies(), []);
      await execa(pinnedCodex().path, ['logout'], {
        env: { ...cli.env, CODEX_HOME: cli.codexHome },
        extendEnv: false,
      });
      child.kill('SIGINT');
      await child;
      assert.deepEqual(copies(), []);
    });

    it('ends with its parent even on SIGKILL, and can then start again at the same endpoint', async () => {
      const first = await serve();
      const targets = await cli.json(0, ['targets']);
      assert.deepEqual(targets.at(-1), { source: 'wheelhouse', endpoint: first.endpoint });
      first.child.kill('SIGKILL');
      await poll('the server’s end', () => !isRunning(first.pid));
      if (process.platform === 'win32') return;

      const second = await serve();
      assert.equal(second.endpoint, first.endpoint);
      assert.match((await cli.exits(1, ['codex', 'serve'])).stderr, /already listens/);
      second.child.kill('SIGINT');
      assert.deepEqual([(await second.child).exitCode, isRunning(second.pid)], [0, false]);
      assert.deepEqual(readdirSync(join(cli.dataFolder, 'servers')), []);
    });
  });
});
