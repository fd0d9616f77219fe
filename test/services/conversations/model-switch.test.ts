import assert from 'node:assert/strict';
import { createChatFixture, type ChatFixture, type View } from '../../support/chat-fixture';
import { exec, gate, plan, text } from '../../support/replies';

describe('changing model or effort during a turn', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  before(async () => {
    fixture = await createChatFixture();
    window = fixture.openWindow();
  });
  beforeEach(() => fixture.model.reset());
  after(() => fixture.close());

  const choose = (view: View, choice: object) =>
    view.request({ type: 'configure', settings: { ...view.conversation.state.settings, ...choice } });
  const kinds = (view: View) => view.turns[0]?.items.map(({ kind }) => kind);

  it('applies from the next step, and its dividers keep their place in another window', async () => {
    const held = gate();
    const steps = plan([{ step: 'Look', status: 'in_progress' }]);
    fixture.model.push([text('Looking.'), steps], [held.step, exec('true')], text('Done.'), text('Again.'));
    const view = window.start();
    await view.send('Hello');
    await held.reached;
    await view.taken();
    await choose(view, { effort: 'high' });
    await view.until(() => view.items('divider').length === 1);
    const other = fixture.openWindow('Second');
    const elsewhere = other.show(view.id);
    await choose(elsewhere, { model: 'gpt-6-luna' });
    await view.until(() => view.items('divider').length === 2);
    held.open();
    await view.ended();
    await view.run('More');

    const used = fixture.model.requests.map(({ body }) => `${body.model} ${body.reasoning.effort}`);
    assert.deepEqual(
      [used[1], used[2], used.at(-1)],
      ['gpt-5.5 medium', 'gpt-6-luna high', 'gpt-6-luna high'],
    );
    assert.partialDeepStrictEqual(view.items('divider'), [
      { from: { effort: 'medium' }, to: { effort: 'high' } },
      { from: { model: 'GPT-5.5' }, to: { model: 'GPT-6-Luna' } },
    ]);
    elsewhere.session.dispose();
    const reopened = other.show(view.id);
    await reopened.until(() => reopened.turns.length === 2);
    assert.deepEqual(kinds(reopened), ['user', 'reply', 'divider', 'divider', 'command', 'reply']);
    assert.deepEqual(reopened.items('divider'), view.items('divider'));
    await other.close();
  });

  it('warns if Codex refuses, and uses the choice for the next turn', async () => {
    const held = gate();
    fixture.model.push([held.step, exec('true')], text('Done.'), text('Again.'), text('Again.'));
    const view = window.start();
    await view.send('Hello');
    await held.reached;
    await view.taken();
    await choose(view, { model: 'gpt-6-sol' });
    const warning = await view.until(() => view.items('notice')[0]);
    assert.match(warning.text, /cannot change to GPT-6-Sol.*from the next turn/i);
    held.open();
    await view.ended();
    await view.run('More');

    const models = fixture.model.requests.map(({ body }) => body.model);
    assert.deepEqual([models[1], models.at(-1)], ['gpt-5.5', 'gpt-6-sol']);
    assert.deepEqual(view.items('divider'), []);
  });
});
