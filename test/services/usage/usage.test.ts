// @slow
import assert from 'node:assert/strict';
import { totalTokens } from '../../../src/shared/usage';
import { usageSummary } from '../../../src/shared/usage-text';
import { type ChatFixture, createChatFixture, userTexts, type View } from '../../support/chat-fixture';
import { DEFAULT_MODEL } from '../../support/codex-home';
import { poll } from '../../support/poll';
import { call, errors, escalatedExec, exec, gate, text, usage } from '../../support/replies';
import { withSettings } from '../../support/settings';

/** A dollar for each token of input, so that sums are exact. */
const PRICE = { input: 1e6, cachedInput: 1e5, cacheWrite: 2e6, output: 1e7 };

describe('usage @long', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let settings;
  const open = (label: string) =>
    fixture.openWindow(
      label,
      withSettings(() => ({ usage: settings })),
    );
  const usedBy = (view: View) => window.usage.forConversation(view.id);
  const shown = (view: View) => view.received.findLast((message) => message.type === 'usage')!.usage;
  const configure = (view: View, change: object) =>
    view.request({ type: 'configure', settings: { ...view.conversation.state.settings, ...change } });

  before(async () => {
    fixture = await createChatFixture([], { side: () => [text('A title'), usage(5, 1)] });
    window = open('First');
  });
  after(() => fixture.close());
  beforeEach(() => {
    settings = { prices: { 'gpt-5.5': PRICE, [DEFAULT_MODEL]: PRICE } };
    fixture.model.reset();
  });

  it('adds up the requests of a turn, and prices each kind of token', async () => {
    const details = { cached_tokens: 700, cache_write_tokens: 100 };
    const counts = {
      input_tokens: 1000,
      input_tokens_details: details,
      output_tokens: 5,
      total_tokens: 1005,
    };
    fixture.model.push(
      [exec('true'), usage(100, 10)],
      [text('Done.'), { type: 'response.completed', response: { id: 'cached', usage: counts } }],
    );
    const view = window.start();
    const turn = await view.run('Go');

    const expected = { input: 300, cachedInput: 700, cacheWrite: 100, output: 15, cost: 720, unpriced: [] };
    assert.partialDeepStrictEqual(shown(view), { turns: { [turn.id]: expected }, conversation: expected });
  });

  for (const ending of ['an answer', 'Stop', 'a reload'] as const) {
    it(`counts a request once whose approval ends in ${ending}`, async () => {
      fixture.model.push([escalatedExec('true'), usage(5000, 0)], text('Done.'), text('Again.'));
      const own = open('Own');
      let view = own.start();
      await configure(view, { model: DEFAULT_MODEL });
      await view.send('Go');
      const { id: promptId } = await view.prompt();
      await poll('the count', () => totalTokens(usedBy(view).conversation) === 5000);
      if (ending === 'an answer')
        await view.request({ type: 'answer', promptId, answer: { kind: 'decision', decision: 'accept' } });
      else if (ending === 'Stop') await view.request({ type: 'stop' });
      else view = await own.close().then(() => window.show(view.id));
      const first = await view.ended();
      const second = await view.run('More');
      const totals = [first, second].map(({ id }) => totalTokens(usedBy(view).turns[id]!));
      assert.deepEqual(totals, [ending === 'an answer' ? 5110 : 5000, 110]);
    });
  }

  it('shows the same in another window, and counts nothing twice when that window takes over', async () => {
    fixture.model.push(text('One.'), text('Two.'));
    const before = totalTokens(window.usage.today());
    const view = window.start();
    const first = await view.run('Go');
    const other = open('Second');
    const reopened = other.show(view.id);
    assert.equal(shown(reopened).turns[first.id]?.cost, 200);

    await reopened.ended(1);
    await reopened.request({ type: 'takeOver' });
    const second = await reopened.run('Again');
    await view.until(() => shown(view).turns[second.id]);

    assert.equal(shown(view).conversation.cost, 400);
    assert.equal(totalTokens(shown(view).today) - before, 220);
    await other.close();
  });

  it('asks for fast mode only while it is on, and keeps the multiplier that a turn was sent with', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('Fast.')], text('Faster.'), text('Standard.'));
    const view = window.start();
    await configure(view, { fast: true });
    await view.send('One');
    await blocked.reached;
    await view.taken();
    await view.until(() => view.turns[0]);
    settings.fastMultiplier = 4;
    blocked.open();
    await view.ended(1);
    await view.send('Two');
    await view.until(() => view.turns[1]);
    await configure(view, { fast: false });
    await view.ended(2);
    await view.run('Three');

    const tiers = fixture.model.requests.map(({ body }) => body.service_tier);
    assert.deepEqual(tiers, ['priority', 'priority', undefined]);
    assert.deepEqual(
      view.turns.map(({ id }) => usedBy(view).turns[id]?.cost),
      [500, 800, 200],
    );
  });

  it('charges no fast mode for a model that has none, and leaves its unknown price unknown', async () => {
    fixture.model.push(text('Done.'));
    const view = window.start();
    await configure(view, { model: 'homemade', fast: true });
    await view.run('Go');
    assert.equal(fixture.model.requests[0]?.body.service_tier, undefined);
    assert.equal(usageSummary(shown(view).conversation), '110 tokens · cost unknown');
    assert.deepEqual(shown(view).today.unpriced, ['homemade']);

    settings.prices.homemade = PRICE;
    window.usage.invalidate();
    assert.equal(shown(view).conversation.cost, 200);
  });

  it('raises only the day’s total in a view of another conversation', async () => {
    fixture.model.push(text('Done.'), text('Done.'));
    const [idle, busy] = [window.start(), window.start()];
    await idle.run('Go');
    const before = shown(idle);
    await busy.run('Go');
    assert.deepEqual(shown(idle), { ...before, turns: {}, today: shown(busy).today });
    assert.equal(totalTokens(shown(idle).today), totalTokens(before.today) + 110);
  });

  it('counts a subagent, at its own model’s price, for the turn that started it', async () => {
    const blocked = gate();
    const spawn = call(
      'spawn_agent',
      { message: 'Help', model: 'gpt-6-luna' },
      { namespace: 'multi_agent_v1' },
    );
    const parent = [spawn, text('Started.'), text('Still here.')];
    const respond = (request) =>
      request.body.model === 'gpt-5.5' && userTexts(request)[0] === 'Go'
        ? parent.shift()
        : [blocked.step, text('Helped.'), usage(7, 0)];
    fixture.model.push(respond, respond, respond, respond);
    settings.prices['gpt-6-luna'] = { input: 2e6, output: 0 };
    const view = window.start();
    await view.send('Go');
    await blocked.reached;
    await view.taken();
    await view.send('And this');
    await view.until(() => view.turns[1]?.status === 'completed');
    blocked.open();
    await view.until(() => shown(view).conversation.input === 307);

    assert.deepEqual(
      view.turns.map(({ id }) => usedBy(view).turns[id]?.cost),
      [414, 200],
    );
  });

  it('keeps the price of a running turn when a steer comes with another model', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('First.')], text('Steered.'));
    const view = window.start();
    await view.send('Go');
    await blocked.reached;
    await view.taken();
    await configure(view, { model: 'homemade' });
    await view.send('Also this', 'steer');
    await view.until(() => view.texts('reply').includes('Steered.'));
    blocked.open();
    await view.ended(1);

    assert.equal(fixture.model.requests.at(-1)?.body.model, 'gpt-5.5');
    assert.equal(usageSummary(usedBy(view).conversation), '110 tokens · ~$200.00');
  });

  it('counts a request for a title for the conversation, and not for a turn', async () => {
    fixture.model.push(text('Done.'));
    const view = window.start();
    const turn = await view.run('Go');
    const request = { instructions: '', text: 'Name it', outputSchema: {}, model: 'gpt-5.5' };
    assert.equal(await view.conversation.sideRequest(request, new AbortController().signal), 'A title');
    assert.deepEqual([usedBy(view).turns[turn.id]?.cost, shown(view).conversation.cost], [200, 215]);
  });

  it('counts an automated message that no view shows', async () => {
    fixture.model.push([text('Done.'), usage(41, 1)]);
    const conversation = window.conversations.create(fixture.workspace);
    await conversation.runAutomated({ id: 'unattended', label: 'Nightly', text: 'Go' });
    assert.equal(totalTokens(window.usage.forConversation(conversation.id).conversation), 42);
  });

  it('counts nothing for an overflow, and says that it leaves out a review', async () => {
    fixture.model.push(text('Done.'), errors.contextWindow());
    const view = window.start();
    await view.run('Go');
    await view.run('Too much');
    assert.equal(usageSummary(usedBy(view).conversation), '110 tokens · ~$200.00');

    fixture.model.push(text('Done.'), text('Looks fine.'));
    const reviewed = window.start();
    await reviewed.run('Go');
    await reviewed.conversation.startReview({ kind: 'uncommitted' });
    await reviewed.ended(2);
    assert.equal(usageSummary(usedBy(reviewed).conversation), '110 tokens · ~$200.00+');
  });
});
