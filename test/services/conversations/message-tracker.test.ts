import assert from 'node:assert/strict';
import { createChatFixture, userTexts, type ChatFixture } from '../../support/chat-fixture';
import type { ModelRequest } from '../../support/scripted-model';
import { call, errors, gate, text } from '../../support/replies';

describe('what became of a message', () => {
  let fixture: ChatFixture;
  let windows: ReturnType<ChatFixture['openWindow']>[];
  before(async () => {
    fixture = await createChatFixture();
    windows = ['First', 'Second'].map((label) => fixture.openWindow(label));
    await windows[1].codex.setup.settled();
  });
  beforeEach(() => fixture.model.reset());
  afterEach(() => assert.deepEqual(fixture.errors, []));
  after(() => fixture.close());

  it('is the same in the window that runs its turn and in another, across a retry', async () => {
    const retry = gate();
    fixture.model.push(errors.overloaded(), [retry.step, ...text('Done.')]);
    const view = windows[0].start();
    const id = view.conversation.composer.sendText('Go');
    await view.until(() => view.turns[0]?.status === 'failed');
    const trackers = windows.map((window) => window.conversations.get(view.id)!.tracker);
    const outcomes = () => Promise.all(trackers.map((tracker) => tracker.outcomeOf(id)));
    assert.deepEqual(await outcomes(), [undefined, undefined]);

    await retry.reached;
    assert.deepEqual(await outcomes(), [undefined, undefined]);

    retry.open();
    await view.ended(2);
    const completed = { status: 'completed', reply: 'Done.', failure: undefined };
    assert.deepEqual(await outcomes(), [completed, completed]);
    assert.deepEqual(
      trackers.map((tracker) => tracker.isRecorded(id)),
      [true, true],
    );
  });

  it('is "failed" as soon as its turn fails, though a subagent still works', async () => {
    const subagent = gate();
    const parent = [
      () => call('spawn_agent', { message: 'Help' }, { namespace: 'multi_agent_v1' }),
      () => subagent.reached.then(() => errors.contextWindow()),
    ];
    const respond = (request: ModelRequest) =>
      userTexts(request).includes('Delegate') ? parent.shift()!() : [subagent.step, text('Helped.')];
    fixture.model.push(respond, respond, respond);
    const view = windows[0].start();
    const { conversation } = view;
    const { status } = await conversation.runAutomated({ id: 'delegate', label: 'Task', text: 'Delegate' });

    assert.equal(status, 'failed');
    // Finding a subagent's conversation takes a request, which the turn's end can overtake.
    await view.until(() => conversation.state.activity === 'running');
    await conversation.stop();
    subagent.open();
  });

  it('is "interrupted" once the user removes it from the queue', async () => {
    const running = gate();
    fixture.model.push([running.step, ...text('First.')]);
    const view = windows[0].start();
    const { composer, tracker } = view.conversation;
    await view.send('First');
    await running.reached;
    const id = composer.sendText('Second', 'queue');
    assert.equal(await tracker.outcomeOf(id), undefined);

    composer.remove(id);
    assert.deepEqual(
      [await tracker.outcomeOf(id), tracker.isRecorded(id)],
      [{ status: 'interrupted', reply: '' }, false],
    );
    running.open();
    await view.ended();
  });
});
