// @slow
import assert from 'node:assert/strict';
import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import { WakeMarkers } from '../../../../src/services/automation/jobs/wake-markers';
import { webhookToken } from '../../../../src/services/automation/monitors/sources/webhook/webhook-token';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { MAX_LOG_ENTRIES, MonitorStore } from '../../../../src/services/automation/monitors/monitor-store';
import type { Monitor, MonitorConfig } from '../../../../src/shared/monitors';
import { createAgmsg } from '../../../support/agmsg';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { poll } from '../../../support/poll';
import { text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { FAST_LIMITS, monitorConfig, delivered, eventsSeen, waitForMonitor } from './fixture';
import { freePort } from './sources/fixture';

describe('managing monitors @long', () => {
  let fixture: ChatFixture;
  /** This window runs no monitors. */
  let window: ReturnType<ChatFixture['openWindow']>;
  const started: (typeof window)[] = [];

  before(async () => {
    fixture = await createChatFixture(() => text('Noted.'));
    window = fixture.openWindow('Onlooker', { monitorRateLimits: FAST_LIMITS });
  });
  beforeEach(() => fixture.model.reset());
  afterEach(async () => {
    for (const { id } of await window.monitors.list()) await window.monitors.remove(id);
    await Promise.all(started.splice(0).map((each) => each.close()));
  });
  after(() => fixture.close());

  function startWindow(...[label, options]: Parameters<ChatFixture['openWindow']>) {
    const opened = fixture.openWindow(label, { monitorRateLimits: FAST_LIMITS, ...options });
    started.push(opened);
    opened.monitors.start();
    return opened;
  }

  function mail(more: Partial<MonitorConfig> = {}, folder = fixture.workspace) {
    const agmsg = createAgmsg();
    const target = { kind: 'conversation', conversationId: window.conversations.create(folder).id } as const;
    return {
      agmsg,
      config: monitorConfig({ folder: fixture.workspace, source: agmsg.source, target, ...more }),
    };
  }

  const lastSeen = () =>
    fixture.model.requests
      .slice(-1)
      .flatMap(eventsSeen)
      .map(({ body }) => body);

  it('refuses what can never work, and names the cause', async () => {
    const { config } = mail({ name: 'Inbox' });
    const hook = { kind: 'webhook', port: 8765 } as const;
    await window.monitors.save({ ...config, source: hook });
    const work = { kind: 'work', work: { access: 'workspace' }, maxConcurrent: 1 } as const;
    const faults: [Partial<MonitorConfig>, RegExp][] = [
      [{ name: ' INBOX ' }, /named “INBOX” already/],
      [{ name: ' ' }, /name is empty/],
      [{ instruction: 'x'.repeat(10_001) }, /instruction is longer than 10,000/],
      [{ folder: join(fixture.home, 'absent') }, /no folder at .*absent/],
      [{ source: { kind: 'webhook', port: 70_000 } }, /source.port must be a whole number from 1 to 65,535/],
      [{ target: { kind: 'conversation', conversationId: 'nope' } }, /no conversation with the id nope/],
      [{ target: { ...work, maxConcurrent: 0 } }, /maxConcurrent must be a whole number/],
      [{ target: work, instruction: '' }, /needs an instruction/],
      [{ target: { ...work, work: { access: 'workspace', worktree: true } } }, /needs a Git repository/],
      [{ source: hook }, /“Inbox” has port 8765 already/],
    ];
    for (const [fault, message] of faults)
      await assert.rejects(window.monitors.save({ ...config, name: 'Other', ...fault }), {
        name: 'InputError',
        message,
      });
    assert.equal((await window.monitors.list()).length, 1);
  });

  it('sets a wake marker while any monitor is enabled', async () => {
    const wakeMarkers = new WakeMarkers(fixture.dataDir);
    assert.equal(wakeMarkers.has('monitors'), false);
    const notified = new Promise<void>((resolve) => wakeMarkers.whenSet('monitors', resolve));
    const { id, state } = await window.monitors.save(mail().config);
    await notified;
    await window.monitors.setPaused(id, true);
    assert.deepEqual([state, wakeMarkers.has('monitors')], ['unattended', false]);
  });

  it('moves nothing in a dry run, and is run only by a process whose Codex is ready', async () => {
    const { agmsg, config } = mail();
    const { id } = await window.monitors.save(config);
    agmsg.send('Hello');
    assert.partialDeepStrictEqual((await window.monitors.dryRun(config, id)).events, [{ body: 'Hello' }]);

    const broken = startWindow('Broken', { settings: () => ({ path: join(fixture.home, 'no-codex') }) });
    await waitForMonitor(
      window,
      id,
      ({ state, detail }) => state === 'unattended' && detail?.includes('no-codex'),
    );
    assert.partialDeepStrictEqual(await broken.monitors.diagnose(config, id), [
      { area: 'state', message: '1 event to deliver.' },
      { area: 'codex', status: 'error' },
      { area: 'consumer', message: 'No process runs it.' },
    ]);

    startWindow('Able');
    await delivered(window, id, 1);
    assert.partialDeepStrictEqual(await window.monitors.list(), [{ owner: 'Able', state: 'watching' }]);
    assert.deepEqual((await window.monitors.dryRun(config, id)).events, []);
  });

  it('stores what a webhook gets while Codex is signed out, and notices a sign-in made elsewhere', async () => {
    const signedOut = await createChatFixture(() => text('Noted.'));
    try {
      signedOut.configure({ provider: 'requires_openai_auth = true' });
      const service = signedOut.openWindow('Service');
      const source = { kind: 'webhook', port: await freePort() } as const;
      const target = { kind: 'conversation', conversationId: service.start().id } as const;
      const { id } = await service.monitors.save(
        monitorConfig({ folder: signedOut.workspace, source, target }),
      );
      const data = new DataFolder(signedOut.env, signedOut.home);
      const headers = { authorization: `Bearer ${webhookToken(data, source.port)}` };
      service.monitors.start();
      const { status } = await poll('the webhook', () =>
        fetch(`http://127.0.0.1:${source.port}/`, { method: 'POST', headers, body: 'Kept' }).catch(() => {}),
      );
      assert.equal(status, 202);
      const { state, detail } = await waitForMonitor(service, id, ({ backlog }) => backlog === 1);
      assert.match(`${state} ${detail}`, /^unattended .*sign in/i);

      const terminal = signedOut.openWindow('Terminal');
      await terminal.codex.signIn.withApiKey('sk-scripted');
      // This changes nothing, but makes the service refresh now instead of at its next tick.
      await terminal.monitors.setPaused(id, false);
      assert.partialDeepStrictEqual(await delivered(service, id, 1), [{ title: 'Kept' }]);
    } finally {
      await signedOut.close();
    }
  });

  it('leaves a thread that is a conversation of ours to a process that can deliver', async () => {
    const closed = fixture.openWindow('Closed');
    const view = closed.start(tempDir());
    await view.run('Hello');
    await closed.close();
    const target = { kind: 'thread', server: 'auto' } as const;
    const { agmsg, config } = mail({ folder: view.state.folder, target });
    const { id } = await window.monitors.save(config);
    startWindow('Broken', { settings: () => ({ path: join(fixture.home, 'no-codex') }) });
    await waitForMonitor(window, id, ({ owner }) => owner === 'Broken');
    agmsg.send('Mail');
    await waitForMonitor(window, id, ({ state }) => state === 'unattended');
    startWindow('Able');
    assert.partialDeepStrictEqual(await delivered(window, id, 1), [{ conversationId: view.id }]);
  });

  it('hands a command over to a process that can deliver, and never runs it twice at once', async () => {
    // The port acts as a lock: a second copy of the command would print an error.
    const code = `require('net').createServer().listen(${await freePort()}, '127.0.0.1', () => console.log('Up'))`;
    const source = { kind: 'command', command: [process.execPath, '-e', code] } as const;
    const { id } = await window.monitors.save(mail({ source }).config);
    startWindow('Broken', { settings: () => ({ path: join(fixture.home, 'no-codex') }) });
    await waitForMonitor(window, id, ({ state, backlog }) => state === 'unattended' && backlog === 1);
    startWindow('Able');
    await poll('both lines', () => lastSeen().length >= 2);
    assert.deepEqual(lastSeen(), ['Up', 'Up']);
  });

  it('moves a waiting event to the monitor’s new thread', async () => {
    const [old, chosen] = [window.start(tempDir()), window.start(tempDir())];
    for (const view of [old, chosen]) await view.run('Hello');
    const target = { kind: 'thread', server: 'managed' } as const;
    const { agmsg, config } = mail({ folder: old.state.folder, target, mode: 'steer' });
    const { id } = await window.monitors.save(config);
    startWindow('Owner');
    agmsg.send('Mail');
    await waitForMonitor(window, id, ({ detail }) => detail?.includes('No turn is running'));
    await window.monitors.save({ ...config, folder: chosen.state.folder, mode: 'auto' }, id);
    assert.partialDeepStrictEqual(await delivered(window, id, 1), [{ conversationId: chosen.id }]);
  });

  it('shows why a delivery fails, tries again, and limits a flood', async () => {
    const folder = tempDir();
    const { agmsg, config } = mail({}, folder);
    const { id } = await window.monitors.save(config);
    rmdirSync(folder);
    agmsg.send('One');
    startWindow('Owner', { monitorRateLimits: { deliveriesPerMinute: 1 } });
    const { lastError } = await waitForMonitor(
      window,
      id,
      ({ state, backlog }) => state === 'failing' && backlog === 1,
    );
    assert.match(lastError!.message, /folder no longer exists/);

    mkdirSync(folder);
    await delivered(window, id, 1);
    agmsg.send('Two');
    await waitForMonitor(
      window,
      id,
      ({ detail, backlog }) => backlog === 1 && detail?.includes('limit of 1'),
    );
    assert.equal(window.monitors.deliveries(id).length, 1);
  });

  it('makes a second watch of one source a standby, which resumes from the same cursor', async () => {
    const { agmsg, config } = mail();
    const watch = (where: typeof window) => {
      const stop = new AbortController();
      const reports: Monitor[] = [];
      const ended = where.monitors.watch(config, stop.signal, (monitor) => reports.push(monitor));
      const reported = (owner: string) => poll(owner, () => reports.find((each) => each.owner === owner));
      return { reported, end: () => (stop.abort(), ended) };
    };
    const first = watch(window);
    const { id } = await first.reported('Onlooker');
    const second = watch(startWindow('Standby'));
    assert.equal((await second.reported('Onlooker')).ownedHere, false);
    agmsg.send('One');
    await delivered(window, id, 1);
    await first.end();
    agmsg.send('Two');
    await second.reported('Standby');
    await poll('both', () => lastSeen().includes('Two'));
    await second.end();
    assert.deepEqual([lastSeen(), await window.monitors.list()], [['One', 'Two'], []]);
  });

  it('delivers what another window pushes, once', async () => {
    const { id } = await window.monitors.save(mail({ source: { kind: 'editor', on: 'taskFailed' } }).config);
    startWindow('Owner', { monitorRateLimits: { pollMs: 3_600_000 } });
    await waitForMonitor(window, id, ({ state }) => state === 'watching');
    const event = { id: 'build-1', at: 0, title: 'build failed', body: 'Exit code 2' };
    await window.monitors.push(id, [event]);
    await window.monitors.push(id, [event, { ...event, id: 'build-2', body: 'Exit code 3' }]);
    await poll('both', () => lastSeen().includes('Exit code 3'));
    assert.deepEqual(lastSeen(), ['Exit code 2', 'Exit code 3']);
  });

  it('keeps only the newest entries of the delivery log', async () => {
    const { id } = await window.monitors.save(mail().config);
    const database = openDatabase(join(fixture.dataDir, 'wheelhouse.db'), MIGRATIONS);
    const store = new MonitorStore(database, window.codex.home);
    for (let at = 1; at <= MAX_LOG_ENTRIES + 5; at++)
      store.addDelivery(id, { id: `${at}`, at, events: 1, title: '' });
    assert.equal(store.deliveries(id, 1000).at(-1)!.at, 6);
    database.close();
  });
});
