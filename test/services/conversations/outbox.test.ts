// @slow
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { ThreadHistory } from '../../../src/services/codex/protocol/threads/thread-history';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../support/chat-fixture';
import { ready } from '../../support/codex-fixture';
import { errors, exec, gate, pause, text } from '../../support/replies';

const pending = (view: View) => view.state.pending.map(({ text, state }) => `${text}: ${state}`);

describe('the outbox', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture(() => text('Fine.'))));
  afterEach(() => fixture.close());

  /** Starts a turn whose reply waits for `open`. */
  async function busy(view: View, ending = text('Finished.')) {
    const held = gate();
    fixture.model.push([held.step, ending]);
    await view.send('Start');
    await held.reached;
    await view.taken();
    await view.until(() => view.texts('user').includes('Start') && view.state.pending.length === 0);
    return held;
  }

  /** Starts a turn that runs a command, during which Codex acknowledges a steer but does not record it. */
  async function withLooseSteer(view: View, queued: readonly string[] = []) {
    fixture.model.push(exec('sleep 30', { yield_time_ms: 30_000 }));
    await view.send('Start');
    await view.until(() => view.items('command')[0]);
    for (const message of queued) await view.send(message);
    await view.send('Steer', 'steer');
    await view.conversation.settled();
    assert.equal(view.conversation.state.pending.at(-1)?.state, 'sending');
  }

  it('sends queued messages a turn each, as edited and ordered', async () => {
    const view = fixture.openWindow().start();
    const held = await busy(view);
    for (const message of ['A', 'B', 'C', 'D']) await view.send(message);
    const [a, b, , d] = view.conversation.state.pending.map(({ id }) => id);
    await view.request({ type: 'editPending', messageId: a!, text: 'A2' });
    await view.request({ type: 'removePending', messageId: b! });
    await view.request({ type: 'movePending', messageId: d!, direction: 'up' });
    await view.request({ type: 'movePending', messageId: a!, direction: 'up' });
    held.open();

    await view.ended(4);
    assert.deepEqual(view.texts('user'), ['Start', 'A2', 'D', 'C']);
    await view.request({ type: 'editPending', messageId: a!, text: 'Too late' });
    assert.deepEqual([view.errors.length, view.draft], [1, 'Too late']);
  });

  it('keeps sending when the state of a conversation cannot be stored', async () => {
    const view = fixture.openWindow().start();
    const held = await busy(view);
    await view.send('Next');
    const database = new Sqlite(join(fixture.dataDir, 'wheelhouse.db'));
    database.exec(
      `CREATE TRIGGER full BEFORE INSERT ON conversations BEGIN SELECT raise(FAIL, 'disk full'); END`,
    );
    database.close();
    held.open();

    await view.ended(2);
    assert.deepEqual(view.texts('reply'), ['Finished.', 'Fine.']);
    assert.match(fixture.errors.join('\n'), /disk full/);
  });

  it('steers the running turn, ahead of the queue', async () => {
    const view = fixture.openWindow().start();
    const held = await busy(view);
    await view.send('Later');
    await view.send('Now', 'steer');
    await view.conversation.settled();
    held.open();

    await view.ended(2);
    const byTurn = view.turns.map(({ items }) =>
      items.flatMap((item) => (item.kind === 'user' ? item.text : [])),
    );
    assert.deepEqual(byTurn, [['Start', 'Now'], ['Later']]);
  });

  it('pauses the queue after Stop, but sends what is typed next', async () => {
    const view = fixture.openWindow().start();
    await busy(view);
    await view.send('Queued');
    await Promise.all([view.request({ type: 'stop' }), view.send('Instead')]);
    await view.ended(2);
    assert.deepEqual([view.texts('user'), pending(view)], [['Start', 'Instead'], ['Queued: paused']]);

    await view.request({ type: 'resumeQueue' });
    await view.ended(3);
    assert.deepEqual(view.texts('user'), ['Start', 'Instead', 'Queued']);
  });

  it('pauses the queue after a failed turn until the turn is retried', async () => {
    const view = fixture.openWindow().start();
    const held = await busy(view, errors.rateLimit());
    await view.send('Queued');
    held.open();
    await view.ended();
    assert.deepEqual(pending(view), ['Queued: paused']);

    await view.request({ type: 'continue' });
    await view.ended(3);
    assert.deepEqual(view.texts('user'), ['Start', 'Queued']);
  });

  it('sends a steer that Stop interrupted in the place where the queue shows it', async () => {
    const view = fixture.openWindow().start();
    await withLooseSteer(view, ['A', 'B']);
    await view.request({ type: 'stop' });
    await view.until(() => pending(view).includes('Steer: paused'));
    assert.deepEqual(pending(view), ['A: paused', 'B: paused', 'Steer: paused']);

    await view.request({ type: 'resumeQueue' });
    await view.ended(4);
    assert.deepEqual(view.texts('user'), ['Start', 'A', 'B', 'Steer']);
  });

  it('does not let a steer pass the message that is about to start its turn', async () => {
    const view = fixture.openWindow().start();
    await Promise.all([view.send('First'), view.send('Later'), view.send('Steer', 'steer')]);
    const shown = view.conversation.state.pending.map(({ text }) => text);
    await view.until(() => view.texts('user').length === 3);
    assert.deepEqual([shown, view.texts('user')], [['First', 'Steer', 'Later'], shown]);
  });

  it('does not start a turn for a steer that Stop interrupted', async () => {
    const view = fixture.openWindow().start();
    await withLooseSteer(view);
    await view.request({ type: 'stop' });
    await view.until(() => pending(view)[0] === 'Steer: paused');
    assert.deepEqual([view.texts('user'), fixture.model.requests.length], [['Start'], 1]);
  });

  it('resends a steer that was lost in a crash', async () => {
    const window = fixture.openWindow();
    const view = window.start();
    await withLooseSteer(view);
    window.killCodex();

    await view.ended(2);
    assert.deepEqual(
      view.turns.map(({ status }) => status),
      ['interrupted', 'completed'],
    );
    assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), ['Start', 'Steer']);
  });

  it('offers to continue a turn that closing the window interrupted, and then sends its queue', async () => {
    const first = fixture.openWindow();
    const before = first.start();
    await busy(before);
    await before.send('Queued');
    await first.close();

    const view = fixture.openWindow().show(before.id);
    assert.equal((await view.ended()).status, 'interrupted');
    assert.deepEqual(pending(view), ['Queued: paused']);
    await Promise.all([view.request({ type: 'continue' }), view.request({ type: 'continue' })]);
    await view.ended(3);
    assert.deepEqual(view.texts('user'), ['Start', 'Continue from where you stopped.', 'Queued']);
  });

  it('runs conversations side by side, also with no view', async () => {
    const window = fixture.openWindow();
    const [slow, quick] = [window.start(), window.start()];
    const held = await busy(slow);
    await slow.send('Queued');
    slow.session.dispose();
    assert.equal((await quick.run('Hello')).status, 'completed');
    held.open();

    const again = window.show(slow.id);
    await again.ended(2);
    assert.deepEqual(again.texts('reply'), ['Finished.', 'Fine.']);
  });

  for (const seed of [1, 2]) {
    it(`records each of 100 sends once, or keeps it visibly unsent, under stops and kills (seed ${seed}) @long`, async function () {
      this.timeout(180_000);
      const upTo = (max: number, count: number) =>
        fc.sample(fc.noBias(fc.nat(max)), { seed, numRuns: count });
      const [gaps, replies, dice] = [upTo(90, 100), upTo(39, 400), upTo(1000, 100)];
      const reply = (ms: number) => (ms % 8 === 0 ? exec('sleep 0.1') : [pause(ms), text('Fine.')]);
      fixture.model.push(...replies.map(reply));
      const window = fixture.openWindow();
      const view = window.start();
      await ready(window.codex);

      const sent = gaps.map((_, index) => `Message ${index}`);
      const stops: Promise<void>[] = [];
      for (const [index, message] of sent.entries()) {
        await view.send(message, dice[index]! % 3 === 0 ? 'queue' : 'steer');
        // The random gaps create the race: they make each fault hit a different point of a turn.
        await pause(gaps[index]!)();
        if (dice[index]! % 7 === 0) stops.push(view.request({ type: 'stop' }));
        if (dice[index]! % 5 === 0) await view.request({ type: 'resumeQueue' });
        if (index % 25 !== 12) continue;
        await ready(window.codex);
        window.killCodex();
      }
      await Promise.all(stops);

      const recorded = async () => {
        await ready(window.codex);
        const history = new ThreadHistory(window.codex.server);
        const threadId = view.conversation.threadId!;
        const { turns, nextCursor } = await history.turns(threadId, 100);
        const older = nextCursor && (await history.turns(threadId, 100, nextCursor));
        const items = [...(older ? older.turns : []), ...turns].flatMap((turn) => turn.items);
        return items.flatMap((item) => (item.kind === 'user' ? item.text : []));
      };
      const atRest = async () => {
        const isOver = ({ activity, pending } = view.conversation.state) =>
          activity !== 'running' && pending.every(({ state }) => state === 'paused' || state === 'failed');
        await view.until(isOver);
        return view.conversation.state.pending;
      };

      const unsent = await atRest();
      assert.deepEqual([...(await recorded()), ...unsent.map(({ text }) => text)].sort(), sent.toSorted());
      for (const { id } of unsent) await view.request({ type: 'sendPendingNow', messageId: id });
      assert.deepEqual(await atRest(), []);
      assert.deepEqual((await recorded()).sort(), sent.toSorted());
      assert.deepEqual(fixture.errors, []);
    });
  }
});
