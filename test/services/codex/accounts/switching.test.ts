import assert from 'node:assert/strict';
import { userTexts } from '../../../support/chat-fixture';
import { poll } from '../../../support/poll';
import { errors, exec, gate, streamError, text } from '../../../support/replies';
import { accountIn, createAccountsFixture, type AccountsFixture, type Window } from './fixture';

describe('automatic switching', () => {
  let fixture: AccountsFixture;
  let window: Window;
  let bob: string;
  let spare: string;

  const leave = (name: string, remaining: number) => void (fixture.chatGpt.user(name).remaining = remaining);
  const runsOut = (name: string) => () => {
    leave(name, 0);
    return errors.usageLimit();
  };

  before(async () => {
    fixture = await createAccountsFixture();
    window = fixture.openWindow();
    bob = await fixture.chatGpt.add(window.accounts, 'bob');
    spare = (await window.accounts.saveApiKey({ name: 'Spare', key: 'spare-key' })).id;
    assert.equal(window.accounts.state.autoSwitch.enabled, false);
    window.accounts.choose(bob);
    await window.codex.setup.settled();
  });
  after(() => fixture.close());
  beforeEach(async () => {
    fixture.model.reset();
    window.accounts.choose('default');
    window.accounts.setAutoSwitch({
      enabled: false,
      mode: 'sequential',
      thresholdPercent: 0,
      fallbackId: undefined,
    });
    for (const name of ['ada', 'bob']) leave(name, 80);
    await window.codex.setup.settled();
    await window.accounts.refresh();
    window.accounts.setAutoSwitch({ enabled: true });
  });

  it('reports a Stop during the switch as a stop, and not as an outage', async () => {
    fixture.model.push(runsOut('ada'), [gate().step]);
    const { conversation } = window.start();
    let stopped: Promise<void> | undefined;
    conversation.onPatch(() => {
      const isUnloaded = conversation.transcript.lastTurn?.status === 'failed' && !conversation.state.account;
      if (isUnloaded) stopped ??= Promise.resolve().then(() => conversation.stop());
    });
    const { status, failure } = await conversation.runAutomated({ id: 'stopped', label: 'Task', text: 'Go' });
    await stopped;

    assert.deepEqual([status, failure], ['interrupted', undefined]);
  });

  it('continues the conversation on the second account when the first runs out, with the message once', async () => {
    const blocked = gate();
    fixture.model.push(() => blocked.step().then(runsOut('ada')), text('From Bob.'), text('Also from Bob.'));
    const view = window.start();
    await view.send('Fix the bug');
    await blocked.reached;
    await view.taken();
    await view.send('Then test it');
    blocked.open();
    await view.ended(3);
    assert.deepEqual(fixture.senders(), ['ada', 'bob', 'bob']);
    assert.deepEqual(fixture.model.requests.map(userTexts), [
      ['Fix the bug'],
      ['Fix the bug'],
      ['Fix the bug', 'Then test it'],
    ]);
    assert.equal(new Set(fixture.model.requests.map(({ headers }) => headers['thread-id'])).size, 1);
    assert.deepEqual(view.texts('reply'), ['From Bob.', 'Also from Bob.']);
    assert.match(view.items('notice')[0]!.text, /“ada@example.com” has reached .* with “bob@example.com”/);
    assert.deepEqual([window.accounts.state.activeId, accountIn(window, 'default').exhausted], [bob, true]);

    const later = fixture.openWindow('Later');
    const reopened = later.show(view.id);
    await reopened.until(() => reopened.turns.length === 3);
    assert.deepEqual(reopened.items('notice'), view.items('notice'));
    await later.close();
  });

  it('gives an automated message the outcome of the turn that continued it, and repeats no command', async () => {
    fixture.model.push(exec('echo once'), runsOut('ada'), text('Done.'));
    const view = window.start();
    const outcome = await view.conversation.runAutomated({ id: 'message-1', label: 'Task', text: 'Do it' });
    assert.deepEqual([outcome.status, outcome.reply], ['completed', 'Done.']);
    // On another home, Codex adds a description of the sandbox.
    const added = fixture.model.requests[2]!.body.input.filter(
      (item) => !/"<(permissions|environment_context)/.test(JSON.stringify(item)),
    );
    assert.equal(added.at(-1).type, 'function_call_output');
  });

  it('does nothing while it is off', async () => {
    window.accounts.setAutoSwitch({ enabled: false });
    fixture.model.push(runsOut('ada'));
    const view = window.start();
    assert.equal((await view.run('Hello')).status, 'failed');
    await window.accounts.refresh();
    assert.deepEqual([fixture.senders(), window.accounts.state.activeId], [['ada'], 'default']);
  });

  it('never replays streamed output, and switches only for the next turn', async () => {
    fixture.model.push([
      text('Half an answer').slice(0, -1),
      () => leave('ada', 0),
      streamError('insufficient_quota'),
    ]);
    const view = window.start();
    assert.equal((await view.run('Hello')).status, 'failed');
    await poll('the switch', () => window.accounts.state.activeId === bob);
    await view.conversation.settled();
    assert.deepEqual(fixture.senders(), ['ada']);
  });

  it('retries a temporary rate limit on the same account', async () => {
    fixture.model.push(errors.tooManyRequests(), text('Now.'));
    const view = window.start();
    await view.send('Hello');
    assert.equal((await view.ended(2)).status, 'completed');
    assert.deepEqual([fixture.senders(), accountIn(window, 'default').exhausted], [['ada', 'ada'], false]);
  });

  it('leaves an account that a turn took below the threshold', async () => {
    window.accounts.setAutoSwitch({ thresholdPercent: 10 });
    fixture.model.push([() => leave('ada', 9), text('From Ada.')]);
    await window.start().run('Hello');
    await poll('the switch', () => window.accounts.state.activeId === bob);
  });

  it('uses the fallback when all have run out, and returns when quota is back', async () => {
    window.accounts.setAutoSwitch({ fallbackId: spare });
    fixture.model.push(runsOut('ada'), runsOut('bob'), text('By the key.'), text('From Bob.'));
    const view = window.start();
    await view.send('One');
    await view.ended(3);
    leave('bob', 100);
    await window.accounts.refresh();
    await view.run('Two');
    assert.deepEqual(fixture.senders(), ['ada', 'bob', 'spare-key', 'bob']);
    assert.equal(accountIn(window, 'default').exhausted, true);
  });

  it('gives up, and pauses the queue, when every account is exhausted', async () => {
    const blocked = gate();
    fixture.model.push(runsOut('ada'), () => blocked.step().then(runsOut('bob')));
    const view = window.start();
    await view.send('One');
    await blocked.reached;
    await view.taken();
    await view.send('Two');
    blocked.open();
    await view.until(() => view.state.pending[0]?.state === 'paused' && view.state.activity === 'failed');
    assert.deepEqual(fixture.senders(), ['ada', 'bob']);
  });

  it('keeps a manual selection made during a slow refresh', async () => {
    const blocked = gate();
    leave('ada', 0);
    fixture.chatGpt.user('ada').beforeQuota = blocked.step;
    const refreshing = window.accounts.refresh();
    await blocked.reached;
    window.accounts.choose('default');
    blocked.open();
    await refreshing;
    assert.equal(window.accounts.state.activeId, 'default');
    await window.accounts.refresh();
    assert.equal(window.accounts.state.activeId, bob);
  });

  it('spreads conversations in concurrent mode, and keeps each on its account', async () => {
    window.accounts.setAutoSwitch({ mode: 'concurrent' });
    fixture.model.push(text('1'), text('2'), text('3'), text('4'));
    const [first, second] = [window.start(), window.start()];
    for (const view of [first, second, second, first]) await view.run('Hello');
    const [a, b, ...rest] = fixture.senders();
    assert.deepEqual(
      [[a, b].sort(), rest],
      [
        ['ada', 'bob'],
        [b, a],
      ],
    );
  });
});
