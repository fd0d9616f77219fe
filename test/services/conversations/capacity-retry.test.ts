import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { retryPauseMs } from '../../../src/services/conversations/core/retry-policies';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../support/chat-fixture';
import { poll } from '../../support/poll';
import { cut, errors, exec, gate, httpError, text } from '../../support/replies';

describe('a turn that fails', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  before(async () => {
    fixture = await createChatFixture();
    window = fixture.openWindow();
  });
  beforeEach(() => fixture.model.reset());
  afterEach(() => assert.deepEqual(fixture.errors, []));
  after(() => fixture.close());

  /** Calls `act` as soon as the countdown begins, so that a slow machine cannot miss the countdown. */
  async function atCapacity(view: View, act: () => unknown) {
    fixture.model.push(errors.overloaded());
    const begun = Promise.withResolvers<void>();
    const listening = view.conversation.onPatch(({ op }) => op === 'turnEnded' && begun.resolve());
    await view.send('Hello');
    await begun.promise.finally(() => listening.dispose());
    const { retry } = view.conversation.state;
    assert.ok(retry);
    await act();
    return retry;
  }

  it('waits 1, 3, 5, 7… seconds, with a limit on attempts only when unattended', () => {
    assert.deepEqual(
      [1, 2, 3, 4, 500].map((attempt) => retryPauseMs(attempt, false)),
      [1000, 3000, 5000, 7000, 999_000],
    );
    assert.deepEqual([retryPauseMs(30, true), retryPauseMs(31, true)], [59_000, undefined]);
  });

  it('is retried at capacity with no view open, adds no message, and then resumes the queue', async () => {
    const held = gate();
    fixture.model.push([held.step, errors.overloaded()], errors.overloaded(), text('One.'), text('Two.'));
    const view = window.start();
    await view.request({ type: 'configure', settings: { access: 'workspace', effort: 'high' } });
    await view.send('First');
    await held.reached;
    await view.taken();
    await view.send('Second');
    view.session.dispose();
    const second = Promise.withResolvers<unknown>();
    view.conversation.onPatch(
      (patch) =>
        patch.op === 'state' && patch.state.retry?.attempt === 2 && second.resolve(patch.state.retry),
    );
    held.open();
    assert.partialDeepStrictEqual(await second.promise, { pauseMs: 3000 });

    const shown = window.show(view.id);
    await shown.request({ type: 'continue' });
    await shown.ended(4);
    assert.deepEqual(fixture.model.requests.map(userTexts), [
      ['First'],
      ['First'],
      ['First'],
      ['First', 'Second'],
    ]);
    assert.ok(fixture.model.requests.every(({ body }) => body.reasoning.effort === 'high'));
    assert.equal(shown.state.retry, undefined);
  });

  it('is listed as retrying in every window, and as failed once the retries are stopped', async () => {
    const other = fixture.openWindow('Other');
    const listed = async () =>
      (await other.history.list('active')).entries.find(({ id }) => id === view.id)?.activity;
    const view = window.start();
    await other.history.list('active');
    // Every retry fails too, so the listing can happen during any pause.
    fixture.model.push(...Array.from({ length: 10 }, errors.overloaded));
    await view.send('Hello');
    await poll('a listing during a pause', async () => (await listed()) === 'retrying');
    await view.until(() => view.state.retry !== undefined);
    await view.request({ type: 'stop' });
    assert.equal(await listed(), 'failed');
    await other.close();
  });

  it('is not retried after Stop, archiving, deleting, a new message, a disconnect or reopening', async () => {
    const [stopped, archived, deleted, spoken, killed] = [
      window.start(),
      window.start(),
      window.start(),
      window.start(),
      window.start(),
    ];
    await atCapacity(stopped, () =>
      Promise.all([stopped.request({ type: 'compact', wanted: true }), stopped.request({ type: 'stop' })]),
    );
    await atCapacity(deleted, () => window.trash.delete(deleted.conversation));
    await atCapacity(archived, () => archived.conversation.setArchived(true));
    await atCapacity(spoken, () => {
      fixture.model.push(text('Sure.'));
      return spoken.send('Something else');
    });
    await spoken.ended(2);
    const { at } = await atCapacity(killed, window.killCodex);
    const other = fixture.openWindow('Second');
    const reopened = other.show(killed.id);
    await reopened.until(() => reopened.turns[0]?.failure);

    // Wait until the retry would have been due, to show that it does not happen.
    await sleep(Math.max(0, at + 300 - Date.now()));
    assert.equal(fixture.model.requests.length, 6);
    for (const view of [stopped, archived, deleted, spoken, killed, reopened])
      assert.equal(view.state.retry, undefined);
    await other.close();
  });

  it('retries a code review as a review, with growing pauses', async () => {
    fixture.model.push(errors.overloaded(), errors.overloaded());
    const view = window.start();
    await view.conversation.startReview({ kind: 'uncommitted' });
    await view.until(() => view.state.retry?.pauseMs === 3000);
    await view.request({ type: 'stop' });
    assert.match(JSON.stringify(fixture.model.requests[1]!.body.input.at(-1)), /Review the current code/);
  });

  it('keeps an automated message waiting through the retry, with its own access and schema', async () => {
    fixture.model.push(errors.overloaded(), exec('touch forbidden'), text('{}'));
    const outputSchema = { type: 'object', properties: {}, additionalProperties: false };
    const message = {
      id: 'plan',
      label: 'Plan',
      text: 'Plan it.',
      access: 'read-only',
      outputSchema,
    } as const;
    const outcome = await window.start().conversation.runAutomated(message);

    assert.partialDeepStrictEqual(outcome, { status: 'completed', reply: '{}' });
    assert.deepEqual(fixture.model.requests[1]!.body.text.format.schema, outputSchema);
    assert.ok(!existsSync(join(fixture.workspace, 'forbidden')));
  });

  it('ends an automated message that is aborted during the countdown', async () => {
    fixture.model.push(errors.overloaded());
    const { conversation } = window.start();
    const controller = new AbortController();
    conversation.onPatch(({ op }) => op === 'turnEnded' && queueMicrotask(() => controller.abort()));
    const outcome = await conversation.runAutomated(
      { id: 'late', label: 'Late', text: 'Go.' },
      controller.signal,
    );
    assert.deepEqual([outcome.failure?.limit, conversation.state.retry], ['capacity', undefined]);
  });

  for (const [cause, reply, failure] of [
    ['a refused key', errors.unauthorized(), { nextStep: 'signIn' }],
    ['the quota', errors.usageLimit(), { limit: 'usage' }],
    ['a full context', errors.contextWindow(), { limit: 'context' }],
    ['a broken connection', [cut()], { nextStep: 'checkConnection' }],
  ] as const) {
    it(`names ${cause}, and waits for the user`, async () => {
      fixture.model.push(reply);
      const view = window.start();
      assert.partialDeepStrictEqual((await view.run('Hello')).failure, failure);
      assert.equal(view.state.retry, undefined);
    });
  }

  it('recognises a provider’s own message for being at capacity', async () => {
    fixture.model.push(httpError(400, { message: 'Selected model is at capacity.' }), text('There.'));
    const view = window.start();
    await view.send('Hello');
    assert.equal((await view.ended(2)).status, 'completed');
  });
});
