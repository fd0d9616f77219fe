import assert from 'node:assert/strict';
import { editedText, textEditDraft, type FormDraft, type FormKey } from '../../../src/shared/form-drafts';
import { createChatFixture, type ChatFixture, type View } from '../../support/chat-fixture';
import { ask, gate, text } from '../../support/replies';

const OPTIONS = ['Ada', 'Bo'].map((label) => ({ label, description: label }));

/** The form as the host has told this view of it. */
function formIn(view: View, key: FormKey): FormDraft | undefined {
  let draft: FormDraft | undefined;
  for (const message of view.received) {
    if (message.type === 'show') draft = message.forms?.[key];
    if (message.type === 'formDraft' && message.key === key) draft = message.draft;
  }
  return draft;
}

const type = (view: View, key: FormKey, words: string) =>
  view.request({ type: 'formDraft', key, draft: textEditDraft(words, '') });
const shows = (view: View, key: FormKey, words: string) =>
  view.until(() => editedText(formIn(view, key) ?? textEditDraft('', '')) === words);
const pending = (view: View) => view.conversation.state.pending.map(({ text, state }) => `${text}: ${state}`);

describe('what is typed into a form of the chat', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  before(async () => {
    fixture = await createChatFixture(() => text('Fine.'));
    window = fixture.openWindow();
  });
  afterEach(() => assert.deepEqual(fixture.errors, []));
  after(() => fixture.close());

  /** Queues A and B behind a running turn, and types half an edit of A. */
  async function halfEdited(view: View) {
    const held = gate();
    fixture.model.push([held.step, text('Finished.')]);
    await view.send('Start');
    await held.reached;
    await view.taken();
    for (const message of ['A', 'B']) await view.send(message);
    const messageId = view.conversation.state.pending[0]!.id;
    const key = `queued:${messageId}` as const;
    await view.request({ type: 'markEditing', messageId, editing: true });
    await shows(view, key, 'A');
    await type(view, key, 'A, but');
    return { held, messageId, key };
  }

  async function halfAnswered(view: View) {
    fixture.model.push(ask([{ id: 'q', header: 'Name', question: 'Which name?', options: OPTIONS }]));
    await view.send('Ask me');
    const { id } = await view.prompt();
    await type(view, `prompt:${id}`, 'Call it');
    return id;
  }

  it('holds a queued message and those behind it while another conversation is shown', async () => {
    const view = window.start();
    const { held, messageId, key } = await halfEdited(view);
    const watcher = window.show(view.id);
    view.session.show(window.conversations.create(fixture.workspace));
    held.open();
    await watcher.ended();
    await view.conversation.settled();
    assert.deepEqual(pending(view), ['A: editing', 'B: queued']);

    view.session.show(view.conversation);
    await shows(view, key, 'A, but');
    await view.request({ type: 'editPending', messageId, text: 'A, but better' });
    await view.ended(3);
    assert.deepEqual(view.texts('user'), ['Start', 'A, but better', 'B']);
    assert.deepEqual([formIn(watcher, key), view.draft], [undefined, '']);
  });

  it('reaches a second window and outlives the first, and Resume does not send the old text', async () => {
    const first = fixture.openWindow('Closing');
    const before = first.start();
    const { messageId, key } = await halfEdited(before);
    const view = window.show(before.id);
    await shows(view, key, 'A, but');
    await type(before, key, 'A, but not');
    await shows(view, key, 'A, but not');
    await first.close();
    await view.until(() => view.state.pending.every(({ state }) => state === 'paused'));

    await view.request({ type: 'resumeQueue' });
    await view.request({ type: 'sendPendingNow', messageId });
    await view.conversation.settled();
    assert.deepEqual(pending(view), ['A: editing', 'B: queued']);

    await view.request({ type: 'markEditing', messageId, editing: false });
    await type(view, key, 'A late keystroke');
    await view.until(() => view.texts('user').length === 3);
    assert.deepEqual([view.texts('user'), view.draft], [['Start', 'A', 'B'], '']);
    await view.ended(3);
    await view.request({ type: 'markEditing', messageId, editing: true });
    assert.deepEqual(view.errors, ['That message has already gone out.']);
  });

  it('goes to the message box when its queued message is removed', async () => {
    const view = window.start();
    const { messageId } = await halfEdited(view);
    await view.request({ type: 'stop' });
    await view.request({ type: 'removePending', messageId });
    assert.deepEqual([view.draft, view.conversation.forms.all], ['A, but', {}]);
  });

  it('keeps a goal that is not set yet in History, and closes its form once it is set', async () => {
    const first = fixture.openWindow('Closing');
    const blank = first.start();
    const { id } = blank;
    await type(blank, 'goal', 'Tidy up');
    await first.close();
    const { entries } = await window.history.list('active');
    assert.equal(entries.find((entry) => entry.id === id)?.title, 'Tidy up');

    const view = window.show(id);
    await shows(view, 'goal', 'Tidy up');
    await view.request({ type: 'setGoal', objective: 'Tidy up', tokenBudget: 1 });
    assert.deepEqual([formIn(view, 'goal'), view.errors], [undefined, []]);
    await view.conversation.stop();
  });

  it('keeps half an answer for another window, and drops it once the question is answered', async () => {
    const view = window.start();
    view.conversation.configure({ ...view.state.settings, plan: true });
    const promptId = await halfAnswered(view);
    const other = fixture.openWindow('Second').show(view.id);
    await other.prompt();
    await shows(other, `prompt:${promptId}`, 'Call it');
    await other.request({
      type: 'answer',
      promptId,
      answer: { kind: 'values', values: { q: 'Call it Ada' } },
    });
    await view.ended();
    assert.deepEqual([view.draft, view.conversation.forms.all], ['', {}]);
  });

  it('moves half an answer to the message box when the question ends with its window', async () => {
    const first = fixture.openWindow('Closing');
    const before = first.start();
    before.conversation.configure({ ...before.state.settings, plan: true });
    await halfAnswered(before);
    await first.close();
    const view = window.show(before.id);
    await view.until(() => view.draft === 'Call it');
    await view.ended();
    assert.deepEqual([view.texts('user'), view.conversation.forms.all], [['Ask me'], {}]);
  });
});
