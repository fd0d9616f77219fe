// @slow
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../support/chat-fixture';
import { isRunning } from '../../support/codex-fixture';
import { freeze } from '../../support/freeze';
import { withSettings } from '../../support/settings';
import { trackedMcpServer } from '../../support/tracked-mcp-server';
import { poll } from '../../support/poll';
import { escalatedExec, exec, gate, text } from '../../support/replies';

const RELEASE_MS = 40;

describe('an idle conversation @long', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  const releaseAfter = (releaseAfterSeconds: number) =>
    withSettings(() => ({ chat: { releaseAfterSeconds } }));
  const options = releaseAfter(RELEASE_MS / 1000);
  before(async () => {
    fixture = await createChatFixture(() => text('Fine.'));
    window = fixture.openWindow('First', options);
  });
  beforeEach(() => {
    fixture.model.reset();
    fixture.configure();
  });
  afterEach(() => assert.deepEqual(fixture.errors, []));
  after(() => fixture.close());

  const loaded = async () =>
    (await (await window.codex.server.connection()).request('thread/loaded/list', {})).data;
  const released = () => poll('the release', async () => (await loaded()).length === 0);

  async function assertKept() {
    await sleep(RELEASE_MS * 4);
    assert.equal((await loaded()).length, 1);
  }

  it('stops its MCP server even while it is shown, and the next message silently restarts it', async () => {
    const server = trackedMcpServer();
    fixture.configure({ tables: server.tables });
    const view = window.start();
    await view.run('One');
    await poll('the server to end', () => server.started() === 1 && server.running() === 0);
    await released();

    const second = window.show(view.id);
    await second.request({ type: 'reload' });
    await view.conversation.settled();
    assert.deepEqual(await loaded(), []);
    await view.run('Two');
    assert.equal(server.started(), 2);
    assert.deepEqual(userTexts(fixture.model.requests[1]!), ['One', 'Two']);
    assert.deepEqual([view.texts('reply'), view.items('notice'), view.errors], [['Fine.', 'Fine.'], [], []]);
    await released();
  });

  it('stays loaded for an approval, a queued message and a goal', async () => {
    const held = gate();
    fixture.model.push(escalatedExec('true'), [held.step]);
    const view = window.start();
    await view.send('One');
    await view.prompt();
    await assertKept();

    await view.send('Queued');
    await view.request({ type: 'stop' });
    await assertKept();

    await view.request({ type: 'setGoal', objective: 'Go on' });
    await view.request({ type: 'removePending', messageId: view.conversation.state.pending[0]!.id });
    await held.reached;
    await assertKept();
    await view.request({ type: 'stop' });
    await released();
  });

  it('gets no changes card for the folders that a background terminal’s sandbox creates', async () => {
    fixture.model.push(exec('sleep 600', { yield_time_ms: 1000, login: false }), text('Started.'));
    const view = window.start();
    await view.run('Start it');
    const [terminal] = await view.until(() => view.state.terminals);
    await view.conversation.settled();
    const card = view.conversation.transcript.lastTurn!.changes;
    await view.request({ type: 'stopTerminal', terminalId: terminal!.id });
    await released();
    assert.equal(card, undefined);
  });

  it('lists its background terminals, and stays loaded until they have ended or are stopped', async () => {
    const waits = 'until [ -e finish ]; do sleep 0.1; done';
    const beats = 'while :; do echo >> beats; sleep 0.05; done';
    const inBackground = (command: string) => exec(command, { yield_time_ms: 250, login: false });
    fixture.model.push(inBackground(waits), inBackground(beats), text('Started.'), exec('touch finish'));
    const view = window.start();
    const commands = () => view.state.terminals?.map(({ command }) => command).sort();
    await view.run('Start them');
    assert.deepEqual(await view.until(commands), [waits, beats]);
    assert.deepEqual(
      view.items('command').map(({ status }) => status),
      ['running', 'running'],
    );
    await assertKept();

    await view.run('Finish one');
    await view.until(() => commands()?.length === 1);
    await view.request({ type: 'stopTerminal', terminalId: view.state.terminals![0]!.id });
    await view.until(() => !commands());
    const beaten = () => readFileSync(join(fixture.workspace, 'beats')).length;
    await released();
    const atEnd = beaten();
    await sleep(150);
    assert.equal(beaten(), atEnd);
  });

  it('delivers each message once, however close to the release it is sent, from either window', async () => {
    const other = fixture.openWindow('Second', options);
    const view = window.start();
    await view.run('0');
    const views: View[] = [view, other.show(view.id)];
    const step = fc.record({ waitMs: fc.integer({ min: 0, max: RELEASE_MS * 2 }), from: fc.nat(1) });
    const steps = fc.sample(step, { seed: 7, numRuns: 10, unbiased: true });
    for (const [index, { waitMs, from }] of steps.entries()) {
      await sleep(waitMs);
      await views[from]!.send(String(index + 1));
      await view.until(
        () => view.turns.at(-1)?.status === 'completed' && view.texts('user').includes(String(index + 1)),
      );
    }
    const all = Array.from({ length: steps.length + 1 }, (_, index) => String(index));
    assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), all);
    assert.equal(fixture.model.requests.length, all.length);
    await other.close();
  });

  it('is not updated again by a window that closes while Codex unloads it', async () => {
    const closing = fixture.openWindow('Closing', options);
    const connection = await closing.codex.server.connection();
    const request = connection.request.bind(connection);
    const closed = Promise.withResolvers();
    const methods: string[] = [];
    connection.request = (method, params) => {
      methods.push(method);
      if (method === 'thread/unsubscribe') closed.resolve(closing.close());
      return request(method, params);
    };
    await closing.start().run('One');
    await closed.promise;
    const order = ['thread/settings/update', 'thread/unsubscribe'];
    assert.deepEqual(
      methods.filter((method) => order.includes(method)),
      order,
    );
  });

  it('does not keep a window from closing when Codex is stuck', async function () {
    if (process.platform === 'win32') this.skip();
    const closing = fixture.openWindow('Closing', releaseAfter(0));
    const view = closing.start();
    await view.run('One');
    await view.conversation.settled();
    const pid = closing.codex.server.pid!;
    await freeze(pid);
    await closing.close();
    assert.equal(isRunning(pid), false);
  });

  it('runs no timer once it is released', async () => {
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;
    const slow = fixture.openWindow('Slow', releaseAfter(600));
    const view = slow.start();
    await view.run('One');
    await released();
    await view.conversation.settled();
    const waiting = timers();
    await view.conversation.unloadIfIdle();
    await poll('its timer to go', () => timers() < waiting);
    await slow.close();
  });
});
