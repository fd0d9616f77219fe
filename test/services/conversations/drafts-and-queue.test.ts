import assert from 'node:assert/strict';
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_MESSAGE_CHARS } from '../../../src/shared/conversation';
import { createChatFixture, openView, userTexts, type ChatFixture } from '../../support/chat-fixture';
import { exec, text } from '../../support/replies';
import { tempDir } from '../../support/temp';

const SELECTION = {
  ...{ kind: 'selection', id: 's', path: '/p/a.md', startLine: 2, endLine: 3 },
  ...{ language: 'markdown', text: '```\ncode' },
} as const;

describe('drafts and sending', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  it('keeps a draft per conversation across windows, and shows it in other views without an echo', async () => {
    const first = fixture.openWindow();
    const [one, two] = [first.start(), first.start()];
    const beside = first.show(one.id);
    await one.request({ type: 'draft', text: 'First thought' });
    await two.request({ type: 'draft', text: 'Second thought' });
    assert.deepEqual([one.draft, beside.draft], ['', 'First thought']);
    await first.close();

    const second = fixture.openWindow();
    assert.deepEqual(
      [second.show(one.id).draft, second.show(two.id).draft],
      ['First thought', 'Second thought'],
    );
  });

  it('sends attachments with the message, and shows them apart from it after reopening', async () => {
    fixture.model.push(text('Seen.'));
    const first = fixture.openWindow();
    const live = first.start();
    live.conversation.composer.attach([SELECTION, { ...SELECTION }]);
    await live.run('Explain');
    assert.deepEqual(live.state.attachments, []);
    assert.deepEqual(userTexts(fixture.model.requests[0]!), [
      'Explain\n\nSelection from /p/a.md, lines 2-3:\n````markdown\n```\ncode\n````',
    ]);
    await first.close();

    const view = fixture.openWindow().show(live.id);
    const message = await view.until(() => view.items('user')[0]);
    assert.deepEqual([message.text, message.attachments], ['Explain', [SELECTION]]);
  });

  it('rejects a message that is too long, and restores it to the draft', async () => {
    const view = fixture.openWindow().start();
    const long = 'x'.repeat(MAX_MESSAGE_CHARS + 1);
    await view.send(long);
    assert.match(view.errors[0]!, /1,000,001 characters .* limit is 1,000,000/);
    assert.deepEqual([view.draft === long, view.state.pending], [true, []]);
  });

  it('sends text with half a surrogate pair or a line separator', async () => {
    fixture.model.push(text('a\u2028b'));
    const view = fixture.openWindow().start();
    await view.run('broken \ud83d and\u2028on');
    assert.deepEqual(userTexts(fixture.model.requests[0]!), ['broken \ufffd and\u2028on']);
    assert.deepEqual(view.texts('reply'), ['a\u2028b']);
  });

  it('keeps a message unsent, with the reason, while its folder is missing', async () => {
    const view = fixture.openWindow().start();
    renameSync(fixture.workspace, `${fixture.workspace}.away`);
    await view.send('Hello');
    const failed = await view.until(() => view.state.pending.find(({ state }) => state === 'failed'));
    assert.equal(failed.error, `The conversation’s folder no longer exists: ${fixture.workspace}`);

    renameSync(`${fixture.workspace}.away`, fixture.workspace);
    fixture.model.push(text('Back.'));
    await view.request({ type: 'sendPendingNow', messageId: failed.id });
    await view.ended();
    assert.deepEqual([view.texts('user'), view.state.pending], [['Hello'], []]);
  });

  it('queues a message until Codex can run, then sends it', async () => {
    fixture.configure({ top: 'not toml' });
    const window = fixture.openWindow();
    const view = window.start();
    await view.send('Hello');
    assert.equal((await window.codex.setup.settled()).ready, false);
    assert.partialDeepStrictEqual(view.conversation.state.pending, [{ text: 'Hello', state: 'queued' }]);

    fixture.configure();
    fixture.model.push(text('Hi.'));
    await window.codex.server.reconnect();
    await view.ended();
    assert.deepEqual(view.texts('reply'), ['Hi.']);
  });

  it('applies a change of model, effort and access to the next turn', async () => {
    const outside = tempDir();
    const write = (name: string) => [exec(`touch ${name}; touch ${outside}/${name}`), text('Tried.')];
    const view = fixture.openWindow().start();
    for (const access of ['workspace', 'read-only', 'full'] as const) {
      fixture.model.push(...write(access));
      await view.request({ type: 'configure', settings: { access } });
      await view.run(access);
    }
    assert.deepEqual(
      [readdirSync(fixture.workspace).sort(), readdirSync(outside)],
      [['full', 'workspace'], ['full']],
    );

    fixture.model.push(text('Hi.'));
    await view.request({
      type: 'configure',
      settings: { model: 'other', effort: 'low', access: 'workspace' },
    });
    await view.run('Again');
    assert.partialDeepStrictEqual(fixture.model.requests.at(-1)!.body, {
      model: 'other',
      reasoning: { effort: 'low' },
    });
  });

  it('keeps the user’s writable roots when access returns to the workspace', async () => {
    const extra = tempDir();
    fixture.configure({ tables: `[sandbox_workspace_write]\nwritable_roots = [${JSON.stringify(extra)}]` });
    fixture.model.push(text('Hi.'), exec(`touch ${extra}/made`), text('Done.'));
    const view = fixture.openWindow().start();
    await view.request({ type: 'configure', settings: { access: 'read-only' } });
    await view.run('One');
    await view.request({ type: 'configure', settings: { access: 'workspace' } });
    await view.run('Two');
    assert.equal(existsSync(join(extra, 'made')), true);
  });

  it('gives a conversation without a project a scratch folder of its own', async () => {
    fixture.model.push(exec('touch made'), text('Done.'));
    const window = fixture.openWindow();
    const view = openView(window, window.conversations.create(undefined));
    await view.run('Go');
    assert.equal(view.state.project, undefined);
    assert.equal(existsSync(join(fixture.dataDir, 'scratch', view.id, 'made')), true);
  });

  it('ignores what a view sends that is not a valid request', async () => {
    const view = fixture.openWindow().start();
    const invalid = [
      { type: 'openUrl', url: 'command:workbench.action.quit' },
      { type: 'setupAction', action: 'stop' },
      { type: 'configure', settings: { access: 'everything' } },
      { type: 'send', text: 5, mode: 'queue' },
    ];
    for (const request of invalid) await view.session.receive({ ...request, conversationId: view.id });
    await view.request({ type: 'openUrl', url: 'https://example.com/' });

    assert.deepEqual(
      view.performed.map(({ type }) => type),
      ['openUrl'],
    );
    assert.partialDeepStrictEqual(view.conversation.state, { settings: { access: 'default' } });
    assert.deepEqual(view.conversation.state.pending, []);
  });
});
