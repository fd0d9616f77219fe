import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../support/chat-fixture';
import { completeGoal, errors, exec, gate, text } from '../../support/replies';

const OBJECTIVE = 'Make the tests pass';
const finish = () => [completeGoal(), text('All done.')];

describe('goals', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  /** The model's reply once the pushed replies have run out. */
  let fallback: () => ReturnType<typeof text> | (() => unknown)[];
  before(async () => {
    fixture = await createChatFixture(() => fallback());
    window = fixture.openWindow();
  });
  beforeEach(() => {
    fixture.model.reset();
    fallback = () => [gate().step];
  });
  afterEach(() => assert.deepEqual(fixture.errors, []));
  after(() => fixture.close());

  const set = (view: View, objective = OBJECTIVE, tokenBudget?: number) =>
    view.request({ type: 'setGoal', objective, tokenBudget });
  const reaches = (view: View, status: string) =>
    view.until(() => view.state.goal?.status === status && ['idle', 'failed'].includes(view.state.activity));

  it('runs turns until the model is done, each with its review card, and a new goal starts afresh', async () => {
    const settled = gate();
    fixture.model.push(exec('echo 1 > one'), text('One.'), [settled.step, exec('echo 2 > two')], ...finish());
    const view = window.start();
    await set(view, ` ${OBJECTIVE}\n`);
    await settled.reached;
    await view.conversation.settled();
    settled.open();
    await reaches(view, 'complete');
    await view.until(() => view.turns[1]?.changes?.files.length);

    const files = view.turns.map(({ changes }) => changes?.files.map(({ path }) => path));
    assert.deepEqual(files, [['one'], ['two']]);
    assert.equal(view.state.title, OBJECTIVE);
    assert.ok(view.state.goal!.tokensUsed > 0);
    assert.partialDeepStrictEqual((await window.history.list('active')).entries, [{ title: OBJECTIVE }]);

    await set(view, 'Next');
    assert.partialDeepStrictEqual(view.conversation.state.goal, {
      objective: 'Next',
      status: 'active',
      tokensUsed: 0,
    });
    await view.request({ type: 'stop' });
  });

  it('stops at its budget, and continues when the budget is raised', async () => {
    fallback = () => text('More.');
    const view = window.start();
    await set(view, OBJECTIVE, 100);
    await reaches(view, 'budgetLimited');
    await view.request({ type: 'goalAction', action: 'continue' });
    assert.match(view.errors.join(), /used up its token budget/);

    await set(view, OBJECTIVE, 600);
    await view.until(() => view.state.goal!.tokensUsed >= 600);
    await reaches(view, 'budgetLimited');
  });

  it('pauses after the turn, is edited while paused, continues and is removed', async () => {
    const [first, second] = [gate(), gate()];
    fixture.model.push([first.step, text('One.')], [second.step, text('Two.')]);
    const view = window.start();
    await set(view);
    await first.reached;
    await view.request({ type: 'goalAction', action: 'pause' });
    first.open();
    assert.equal((await view.ended()).status, 'completed');
    await set(view, 'Make the linter pass', 5000);
    assert.partialDeepStrictEqual(view.conversation.state.goal, { status: 'paused', tokenBudget: 5000 });

    await view.request({ type: 'goalAction', action: 'continue' });
    await second.reached;
    assert.match(JSON.stringify(fixture.model.requests[1]!.body.input), /Make the linter pass/);
    await view.request({ type: 'goalAction', action: 'remove' });
    second.open();
    await view.ended(2);
    assert.deepEqual([view.state.goal, view.errors], [undefined, []]);
  });

  it('is paused by Stop at any point of a turn', async () => {
    fallback = () => text('More.');
    const view = window.start();
    const { conversation } = view;
    await set(view);
    for (const op of [undefined, 'turnStarted', 'turnEnded', 'item', 'turnEnded', undefined]) {
      const reached = Promise.withResolvers<void>();
      const listening = conversation.onPatch((patch) => patch.op === op && reached.resolve());
      if (op) await reached.promise;
      listening.dispose();
      await conversation.stop();
      const { id } = conversation.transcript.lastTurn ?? {};
      await conversation.settled();
      assert.partialDeepStrictEqual(conversation.state, { activity: 'idle', goal: { status: 'paused' } });
      assert.equal(conversation.transcript.lastTurn?.id, id);
      await conversation.goals.perform('continue');
    }
    await conversation.stop();
    assert.equal(conversation.state.goal?.status, 'paused');
  });

  it('stays paused after its window closes, and a message does not resume it', async () => {
    const held = gate();
    fixture.model.push([held.step], text('Hello.'));
    const closing = fixture.openWindow('Closing');
    const view = closing.start();
    await set(view, OBJECTIVE, 9000);
    await held.reached;
    await closing.close();

    const reopened = window.show(view.id);
    await reaches(reopened, 'paused');
    assert.partialDeepStrictEqual(reopened.state.goal, { objective: OBJECTIVE, tokenBudget: 9000 });
    await reopened.run('Hi');
    assert.deepEqual([reopened.state.goal?.status, fixture.model.requests.length], ['paused', 2]);
  });

  it('applies a new effort, narrower access and a queued message to its next turn', async () => {
    const held = gate();
    fixture.model.push([held.step, text('One.')]);
    const heard = () =>
      fixture.model.requests.findIndex((request) => userTexts(request).includes('Also this'));
    const script = [exec('touch forbidden'), ...finish()];
    fallback = () => (heard() < 0 ? text('More.') : script.shift()!);
    const view = window.start();
    await set(view);
    await held.reached;
    await view.send('Also this');
    await view.request({ type: 'configure', settings: { access: 'read-only', effort: 'low' } });
    await view.until(() => view.items('divider')[0]);
    held.open();
    await reaches(view, 'complete');

    assert.equal(fixture.model.requests[1]!.body.reasoning.effort, 'low');
    assert.deepEqual([view.texts('user'), script], [['Also this'], []]);
    assert.ok(!existsSync(join(fixture.workspace, 'forbidden')));
  });

  it('continues after a retry at capacity', async () => {
    const retried = gate();
    fixture.model.push(errors.overloaded(), [retried.step, text('One.')], ...finish());
    const view = window.start();
    await set(view);
    await retried.reached;
    await view.until(() => view.turns.length === 2 && view.state.goal?.status === 'active');
    retried.open();
    await reaches(view, 'complete');
    assert.deepEqual(
      view.turns.map(({ status }) => status),
      ['failed', 'completed', 'completed'],
    );
  });

  it('is paused by plan mode, and says why it cannot continue there', async () => {
    const view = window.start();
    await set(view);
    await view.request({ type: 'configure', settings: { access: 'workspace', plan: true } });
    await view.until(() => view.state.goal?.status === 'paused');
    await view.request({ type: 'goalAction', action: 'continue' });
    assert.match(view.errors.join(), /Leave plan mode first/);
    await view.request({ type: 'stop' });
  });

  it('refuses an empty or overlong objective, and starts nothing', async () => {
    const view = window.start();
    await set(view, ' \n');
    await set(view, 'x'.repeat(4001));
    assert.match(
      view.errors.join(),
      /Say what Codex should achieve.*4,001 characters, and the limit is 4,000/,
    );
    assert.equal(view.state.goal, undefined);
  });
});
