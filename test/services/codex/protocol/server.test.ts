import fc from 'fast-check';
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import {
  CRASH_LIMIT,
  CRASH_WINDOW_MS,
  restartDelay,
} from '../../../../src/services/codex/protocol/server/restarts';
import type { CodexServer } from '../../../../src/services/codex/protocol/server/server-supervisor';
import {
  actionsOf,
  banner,
  createFixture,
  isRunning,
  nextEvent,
  ready,
} from '../../../support/codex-fixture';
import type { CodexFixture } from '../../../support/codex-fixture';
import { poll } from '../../../support/poll';

async function crash(server: CodexServer): Promise<void> {
  const { closed } = await server.connection();
  process.kill(server.pid!, 'SIGKILL');
  await closed;
}

describe('CodexServer', () => {
  let fixture: CodexFixture;
  beforeEach(async () => {
    fixture = await createFixture();
    fixture.configure();
  });
  afterEach(() => fixture.close());

  it('starts once, on first use, and fires onConnected before connection() resolves', async () => {
    const { server } = fixture.open();
    assert.equal(server.status.state, 'idle');
    assert.equal(server.pid, undefined);
    const order: string[] = [];
    server.onConnected(() => order.push('announced'));
    const [first, second] = await Promise.all([server.connection(), server.connection()]);
    order.push('resolved');
    assert.equal(first, second);
    assert.deepEqual(order, ['announced', 'resolved']);
    const { config } = await first.request('config/read', {});
    assert.equal(config.thread_unload_delay_secs, 0);
  });

  it('transmits line separators and long text intact', async () => {
    const instructions = 'a\u2028b\u2029项目🙂'.repeat(30_000);
    fixture.configure({ top: `developer_instructions = "${instructions}"` });
    const connection = await fixture.open().server.connection();
    const { config } = await connection.request('config/read', {});
    assert.equal(config.developer_instructions, instructions);
  });

  it('starts again after a crash, and is not ready in between', async () => {
    const codex = fixture.open();
    await ready(codex);
    const before = codex.server.pid;
    const down = nextEvent(codex.setup.onChange, (setup) => !setup.ready);
    await crash(codex.server);
    const connection = await codex.server.connection();
    assert.equal((await down).banners[0]?.title, 'Codex stopped. Starting it again…');
    assert.notEqual(codex.server.pid, before);
    assert.equal((await connection.request('config/read', {})).config.model, 'gpt-5.5');
    assert.deepEqual((await ready(codex)).banners, []);
  });

  it('gives up at the fifth crash, until it is reconnected', async () => {
    const codex = fixture.open();
    for (let crashes = 0; crashes < 5; crashes++) await crash(codex.server);
    await assert.rejects(codex.server.connection(), /Codex stopped 5 times in 3 minutes/);
    const shown = await banner(codex, 'server');
    assert.equal(shown.title, 'Codex keeps stopping');
    assert.deepEqual(actionsOf(shown), ['reconnect', 'showLog']);

    await codex.server.reconnect();
    await crash(codex.server);
    await ready(codex);
  });

  it('ends the old process before a reconnect starts the next, however often it is asked', async () => {
    const { server } = fixture.open();
    await server.connection();
    const before = server.pid!;
    const oldStillRan: boolean[] = [];
    server.onOpened(() => oldStillRan.push(isRunning(before)));
    await Promise.all([server.reconnect(), server.reconnect(), server.reconnect()]);
    assert.equal(server.status.state, 'connected');
    assert.deepEqual(oldStillRan, [false]);
  });

  it('leaves no process when it is disposed in the middle of a start', async () => {
    const { server } = fixture.open().defaultServer;
    const refused = assert.rejects(server.connection(), /shut down/);
    await nextEvent(server.onOpened);
    const pid = server.pid!;
    await server.dispose();
    await refused;
    assert.equal(isRunning(pid), false);
    await server.reconnect();
    assert.equal(server.status.state, 'disposed');
  });

  it('does not restart when it is disposed during the back-off', async () => {
    const { server } = fixture.open().defaultServer;
    await crash(server);
    await server.dispose();
    assert.equal(fixture.logged.filter((line) => line.startsWith('Starting Codex')).length, 1);
  });

  it('does not outlive a window that is killed', async () => {
    const window = fork(join(__dirname, 'window-process.ts'), { env: fixture.env });
    const [pid] = await once(window, 'message');
    assert.equal(isRunning(pid), true);
    window.kill('SIGKILL');
    await poll('Codex to exit', () => !isRunning(pid), 10_000);
  });
});

describe('restartDelay', () => {
  it('doubles, then gives up', () => {
    const delays = [1, 2, 3, 4, 5].map((crashes) => restartDelay(Array(crashes).fill(0), 0));
    assert.deepEqual(delays, [200, 400, 800, 1600, undefined]);
  });

  it('never gives up on crashes that are far enough apart', () => {
    const gap = fc.integer({ min: CRASH_WINDOW_MS / (CRASH_LIMIT - 1), max: CRASH_WINDOW_MS * 2 });
    const property = fc.property(fc.array(gap, { minLength: 1 }), (gaps) => {
      let now = 0;
      const times = gaps.map((ms) => (now += ms));
      return restartDelay(times, now) !== undefined;
    });
    fc.assert(property, { seed: 1 });
  });
});
