import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { userTexts, type View } from '../../support/chat-fixture';
import { poll } from '../../support/poll';
import { completeGoal, errors, text } from '../../support/replies';
import { createAccountsFixture, type AccountsFixture, type Window } from '../codex/accounts/fixture';

const DAY_SECONDS = 86_400;
const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;

describe('a turn that runs out of quota', () => {
  let fixture: AccountsFixture;
  let window: Window;

  before(async () => {
    fixture = await createAccountsFixture();
    window = fixture.openWindow();
  });
  beforeEach(async () => {
    fixture.model.reset();
    await refill();
  });
  afterEach(() => mock.restoreAll());
  after(() => fixture.close());

  const runsOut = (resetsAt: number) => () => {
    Object.assign(fixture.chatGpt.user('ada'), { remaining: 0, resetsAt });
    return errors.usageLimit(resetsAt);
  };
  const waitsUntil = (view: View, resetsAt: number) =>
    view.until(() => view.state.retry?.waitsForQuota && view.state.retry.at === resetsAt * 1000 + 2000);
  const task = (id: string) => ({ id, label: 'Task', text: 'Go' });

  async function refill() {
    fixture.chatGpt.user('ada').remaining = 80;
    await window.accounts.refresh();
  }

  it('waits for a reset weeks away, through a crash of Codex and a sleep, and then sends what was queued', async () => {
    const resetsAt = inSeconds(40 * DAY_SECONDS);
    fixture.model.push(runsOut(resetsAt), text('One.'), text('Two.'));
    const view = window.start();
    const outcome = view.conversation.runAutomated(task('weeks'));
    await waitsUntil(view, resetsAt);
    await view.send('Next');
    const { pid } = window.codex.server;
    window.killCodex();
    await poll('a new Codex', () => ![pid, undefined].includes(window.codex.server.pid));
    await view.conversation.settled();
    assert.partialDeepStrictEqual(await view.conversation.tracker.progressOf('weeks'), {
      status: 'running',
      outage: true,
    });
    assert.equal(fixture.model.requests.length, 1);

    // In a sleep the clock moves and timers do not. The new name only spares the test the next look at the clock.
    const now = Date.now;
    mock.method(Date, 'now', () => now() + 41 * DAY_SECONDS * 1000);
    window.accounts.rename('default', 'Ada');
    await poll('the retry', () => fixture.model.requests.length > 1);
    assert.partialDeepStrictEqual(await outcome, { status: 'completed', reply: 'One.' });
    await view.ended(3);
    assert.deepEqual(fixture.model.requests.map(userTexts), [['Go'], ['Go'], ['Go', 'Next']]);
  });

  it('shows its time in another window, whose Stop ends it for good', async () => {
    const resetsAt = inSeconds(3600);
    fixture.model.push(runsOut(resetsAt));
    const { conversation } = window.start();
    const outcome = conversation.runAutomated(task('stopped'));
    await poll('the wait', () => conversation.state.retry);
    const other = fixture.openWindow('Other');
    const watching = other.show(conversation.id);
    await waitsUntil(watching, resetsAt);
    await watching.request({ type: 'stop' });

    assert.equal((await outcome).status, 'interrupted');
    const { status, outage } = (await watching.conversation.tracker.progressOf('stopped'))!;
    assert.deepEqual([status, outage], ['stopped', undefined]);
    await watching.until(() => !watching.state.retry);
    await other.close();
  });

  it('tries at once for a message that is sent now', async () => {
    const resetsAt = inSeconds(3600);
    fixture.model.push(runsOut(resetsAt), text('One.'), text('Two.'));
    const view = window.start();
    const outcome = view.conversation.runAutomated(task('urgent'));
    await waitsUntil(view, resetsAt);
    await view.send('Now', 'steer');
    assert.equal((await outcome).status, 'completed');
    await view.until(() => view.texts('user').includes('Now'));
    await view.ended(2);
  });

  it('does not wait for a spend limit', async () => {
    fixture.model.push(errors.spendLimit());
    const { status, failure } = await window.start().conversation.runAutomated(task('spent'));
    assert.deepEqual([status, failure?.limit, failure?.reset], ['failed', 'usage', undefined]);
  });

  it('waits in a chat on request and in a goal unasked, and both outlast their window but a run’s turn does not', async () => {
    const resetsAt = inSeconds(2 * DAY_SECONDS);
    fixture.model.push(runsOut(resetsAt), runsOut(resetsAt), runsOut(resetsAt));
    const [chat, goal, run] = [window.start(), window.start(), window.start()];
    await chat.run('Hello');
    assert.equal(chat.state.retry, undefined);
    await chat.request({ type: 'waitForQuota' });
    await goal.request({ type: 'setGoal', objective: 'Tidy up' });
    await waitsUntil(goal, resetsAt);
    run.conversation.runAutomated(task('orphan')).catch(() => undefined);
    await Promise.all([waitsUntil(chat, resetsAt), waitsUntil(run, resetsAt)]);
    await window.close();

    window = fixture.openWindow('Reloaded');
    window.conversations.resumeQuotaWaits();
    await poll('the chat’s wait', () => window.conversations.get(chat.id)?.state.retry);
    const [goalAgain, runAgain] = [window.show(goal.id), window.show(run.id)];
    await waitsUntil(goalAgain, resetsAt);
    await runAgain.until(() => runAgain.turns[0]?.failure);
    await runAgain.conversation.settled();
    assert.deepEqual([fixture.model.requests.length, runAgain.state.retry], [3, undefined]);

    fixture.model.push(text('A start.'), completeGoal(), text('Done.'));
    await goalAgain.request({ type: 'continue' });
    await goalAgain.until(() => goalAgain.state.goal?.status === 'complete');
    await goalAgain.ended(3);

    fixture.model.push(text('Back early.'));
    await refill();
    const chatAgain = window.show(chat.id);
    await chatAgain.ended(2);
    assert.deepEqual(chatAgain.texts('reply'), ['Back early.']);
  });

  it('with automatic switching, goes on with an account that is added, and else with the first to reset', async () => {
    window.accounts.setAutoSwitch({ enabled: true });
    const resetsAt = inSeconds(3600);
    const bobRunsOut = () => {
      Object.assign(fixture.chatGpt.user('bob'), { remaining: 0, resetsAt: inSeconds(DAY_SECONDS) });
      return errors.usageLimit(inSeconds(DAY_SECONDS));
    };
    fixture.model.push(runsOut(resetsAt), bobRunsOut, text('Done.'));
    const view = window.start();
    const outcome = view.conversation.runAutomated(task('added'));
    await waitsUntil(view, resetsAt);
    await fixture.chatGpt.add(window.accounts, 'bob');
    await view.until(() => view.turns[1]?.status === 'failed');
    await waitsUntil(view, resetsAt);
    await refill();
    assert.equal((await outcome).status, 'completed');
    assert.deepEqual(fixture.senders(), ['ada', 'bob', 'ada']);
  });
});
