import assert from 'node:assert/strict';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../support/chat-fixture';
import { exec, gate, text } from '../../support/replies';
import { tempDir } from '../../support/temp';

describe('editing, forking and exporting', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    window = fixture.openWindow();
  });
  afterEach(() => assert.deepEqual(fixture.errors, []));
  after(() => fixture.close());

  async function converse(...messages: string[]) {
    const view = window.start(tempDir());
    for (const message of messages) await view.run(message);
    return view;
  }
  async function write(view: View, content: string) {
    fixture.model.push(exec(`echo ${content} > a.txt`));
    await view.run(`Write ${content}`);
    await view.conversation.settled();
  }
  const read = (view: View) => readFileSync(join(view.state.folder, 'a.txt'), 'utf8');
  const heard = () => userTexts(fixture.model.requests.at(-1)!);
  const edit = (view: View, index: number, words: string, scope: 'both' | 'conversation' = 'conversation') =>
    window.review.undo.restoreBefore(view.conversation, view.turns[index]!.id, scope, {}, words);
  const answered = (view: View, words: string) =>
    view.until(
      () =>
        view.texts('user').at(-1) === words &&
        view.turns.at(-1)!.status === 'completed' &&
        view.state.activity === 'idle',
    );

  it('continues from an edited message with its attachments, and Redo restores what it replaced', async () => {
    const view = await converse('One');
    const attachments = [{ kind: 'file', id: 'a', path: '/notes.txt' }] as const;
    view.conversation.composer.attach(attachments);
    await write(view, 'two');
    await view.run('Three');
    view.conversation.composer.setDraft('A draft');

    await edit(view, 1, 'Instead');
    await answered(view, 'Instead');
    assert.deepEqual(heard(), ['One', 'Instead\n\nAttached: /notes.txt']);
    assert.deepEqual(
      [view.items('user')[1]!.attachments, view.draft, read(view)],
      [attachments, 'A draft', 'two\n'],
    );

    await window.review.undo.redoLast(view.conversation);
    await answered(view, 'Three');
    await edit(view, 0, 'Afresh');
    await answered(view, 'Afresh');
    assert.deepEqual(heard(), ['Afresh']);
  });

  it('changes neither files nor turns when an edit is refused or fails', async () => {
    const view = await converse();
    for (const content of ['one', 'two']) await write(view, content);
    const { threadId, state } = view.conversation;
    await assert.rejects(edit(view, 1, ' ', 'both'), /empty/);
    assert.equal(read(view), 'two\n');

    renameSync(state.folder, `${state.folder}-moved`);
    await assert.rejects(edit(view, 1, 'Instead'), /no longer exists|no such file/i);
    renameSync(`${state.folder}-moved`, state.folder);
    assert.equal(view.conversation.threadId, threadId);
    await view.run('Three');
    assert.deepEqual(heard(), ['Write one', 'Write two', 'Three']);
  });

  it('forks a whole conversation or up to a turn, and each copy continues independently', async () => {
    const view = await converse('One');
    await write(view, 'two');
    view.conversation.configure({ ...view.state.settings, access: 'full' });
    const whole = window.show((await window.forks.create(view.conversation)).id);
    const part = window.show((await window.forks.create(view.conversation, view.turns[0]!.id)).id);
    const titles = (await window.history.list('active')).entries.map(({ title }) => title);
    assert.equal(titles.filter((title) => title === 'Fork of One').length, 2);
    assert.equal(whole.state.settings.access, 'default');

    for (const [branch, before] of [
      [whole, ['One', 'Write two']],
      [part, ['One']],
      [view, ['One', 'Write two']],
    ] as const) {
      await branch.run('Next');
      assert.deepEqual(heard(), [...before, 'Next']);
    }
    await assert.rejects(edit(whole, 0, 'Instead', 'both'), /forked from/);
    await assert.rejects(window.review.undo.turn(whole.conversation, whole.turns[1]!.id), /forked from/);
  });

  it('leaves a running turn and a goal out of a fork, and does not disturb them', async () => {
    const view = await converse();
    await assert.rejects(window.forks.create(view.conversation), /no messages yet/);
    await view.run('One');
    const held = gate();
    fixture.model.push([held.step, text('Later.')]);
    await view.request({ type: 'setGoal', objective: 'Go on' });
    await held.reached;
    await view.until(() => view.state.activity === 'running');

    const fork = await window.forks.create(view.conversation);
    await fork.settled();
    assert.deepEqual(
      [fork.transcript.latestPage().turns.length, fork.state.goal, fork.state.activity],
      [1, undefined, 'idle'],
    );
    assert.equal(view.conversation.state.activity, 'running');
    await view.conversation.stop();
  });

  it('exports every turn and all output from a window that has loaded none', async () => {
    const view = await converse();
    fixture.model.push(exec('seq 5000'));
    const messages = Array.from({ length: 22 }, (_, index) => `Message ${index}`);
    for (const message of messages) await view.run(message);

    const other = fixture.openWindow('Second');
    const markdown = await other.exporter.markdown(other.conversations.get(view.id)!);
    assert.deepEqual(markdown.match(/(?<=^> ).*/gm), messages);
    assert.equal(markdown.match(/^\d+$/gm)!.length, 5000);

    // "1822" spans the boundary between the first two pages.
    const itemId = view.items('command')[0]!.id;
    const { outputs } = view.conversation.transcript;
    assert.deepEqual(outputs.find('4999'), [{ itemId, page: 2, count: 1 }]);
    assert.deepEqual(outputs.find('1822'), [{ itemId, page: 0, count: 1 }]);
  });
});
