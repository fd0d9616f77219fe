// @slow
import assert from 'node:assert/strict';
import { userTexts } from '../../../support/chat-fixture';
import { nextEvent } from '../../../support/codex-fixture';
import { rightAttempt } from '../../../support/gated-project';
import { completeGoal, call, errors, gate, text } from '../../../support/replies';
import { useRuns } from '../../gate/runs-fixture';

describe('TurnFinishedNotifier', () => {
  const suite = useRuns({ unsandboxed: true });
  /** The last reply of each conversation that `onFinish` fired for. */
  const notified: string[] = [];
  before(() =>
    suite.window.finishedTurns.onFinish(({ transcript }) =>
      notified.push(transcript.lastTurn!.items.findLast((item) => item.kind === 'reply')!.text),
    ),
  );

  /** Runs a final turn that always notifies, so that any earlier notification has arrived by then. */
  async function assertNotified(...expected: string[]) {
    suite.model.push(text('Last.'));
    void suite.window.start().send('Last');
    await nextEvent(suite.window.finishedTurns.onFinish, () => notified.includes('Last.'));
    assert.deepEqual(notified.splice(0), [...expected, 'Last.']);
  }

  it('fires once for a queue, and not for a failure, a stop or a window that only watches', async () => {
    const other = suite.fixture.openWindow('Second');
    other.finishedTurns.onFinish(() => notified.push('The other window'));
    const [first, stopped] = [gate(), gate()];
    suite.model.push([first.step, text('One.')], text('Two.'), errors.unauthorized(), [stopped.step]);
    const view = suite.window.start();
    await view.send('One');
    await first.reached;
    await view.taken();
    const watcher = other.show(view.id);
    await view.send('Two');
    first.open();
    await Promise.all([view.ended(2), watcher.ended(2)]);
    await view.conversation.rename('Again');
    await view.run('Fail');
    await view.send('Stop');
    await stopped.reached;
    await view.taken();
    await view.request({ type: 'stop' });
    await assertNotified('Two.');
  });

  it('fires once for a turn whose subagent outlives it', async () => {
    const child = gate();
    const parent = [
      call('spawn_agent', { message: 'Help' }, { namespace: 'multi_agent_v1' }),
      [() => child.reached, text('Started.')],
    ];
    const respond = (request) =>
      userTexts(request)[0] === 'Go' ? parent.shift() : [child.step, text('Helped.')];
    suite.model.push(respond, respond, respond);
    const view = suite.window.start();
    await view.send('Go');
    await view.until(() => view.turns[0]?.status === 'completed');
    child.open();
    await view.ended();
    await assertNotified('Started.');
  });

  it('fires at the end of a goal, and never for the turns of a gated run', async () => {
    suite.model.push(text('One.'), text('Two.'), completeGoal(), text('All done.'), ...rightAttempt());
    const view = suite.window.start();
    await view.request({ type: 'setGoal', objective: 'Count' });
    await view.ended(3);
    const { drive } = await suite.create();
    assert.equal((await drive()).halt.kind, 'passed');
    await assertNotified('All done.');
  });
});
