import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../../support/chat-fixture';
import { gate, text } from '../../../support/replies';
import { untrustedIn } from '../../../support/scripted-model';

describe('drafts', function () {
  this.timeout(30_000);
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let view: View;

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    window = fixture.openWindow();
  });
  after(() => fixture.close());
  beforeEach(() => {
    fixture.model.reset();
    view = window.start();
  });

  const type = (typed: string) => view.request({ type: 'draft', text: typed });
  const attach = (name: string, mentionedAs?: string) =>
    view.request({ type: 'attach', mention: { kind: 'file', id: name, path: `/p/${name}` }, mentionedAs });
  const attached = ({ conversation } = view) => conversation.state.attachments.map(({ path }) => path);
  const lastText = () => userTexts(fixture.model.requests.at(-1)!).at(-1);

  async function recalled(target: View) {
    await target.request({ type: 'listSent' });
    return target.received.findLast((message) => message.type === 'sentMessages')!.texts;
  }

  it('drops an attachment with its mention, and has it again after an undo', async () => {
    await attach('kept.ts');
    await type('See @a.ts and @kept.ts');
    await attach('a.ts', '@a.ts');
    await attach('kept.ts', '@kept.ts');
    await type('See');
    assert.deepEqual(attached(), ['/p/kept.ts']);
    await type('See @a.ts');
    assert.deepEqual(attached(), ['/p/kept.ts', '/p/a.ts']);

    await view.run('See');
    assert.equal(lastText(), 'See\n\nAttached: /p/kept.ts');
  });

  it('drops it from a queued message whose edit deletes the mention @long', async () => {
    const turn = gate();
    fixture.model.push([turn.step, text('First.')]);
    await view.send('Start');
    await turn.reached;
    await type('See @a.ts');
    await attach('a.ts', '@a.ts');
    await view.send('See @a.ts');
    await view.request({
      type: 'editPending',
      messageId: view.conversation.state.pending.at(-1)!.id,
      text: 'See',
    });
    turn.open();
    await view.ended(2);
    assert.equal(lastText(), 'See');
  });

  it('sends the active file with its own message, and keeps it out of the title and the transcript', async () => {
    const activeFile = { path: '/p/tax.ts', selection: { startLine: 2, endLine: 2, text: 'rate = 19' } };
    await view.request({ type: 'send', text: 'Why?', mode: 'queue', activeFile });
    await view.ended();
    await view.run('Thanks');

    const sent = untrustedIn(fixture.model.requests.at(-1)!).map((entry): unknown => JSON.parse(entry));
    assert.deepEqual(sent, [{ activeFileInUsersEditor: activeFile }]);
    assert.doesNotMatch(JSON.stringify([view.turns, await window.history.list('active')]), /tax\.ts/);
  });

  it('sends it again with an edit of that message @long', async () => {
    await view.request({ type: 'send', text: 'Why?', mode: 'queue', activeFile: { path: '/p/tax.ts' } });
    await view.conversation.rewind.before((await view.ended()).id, 'How?');
    await view.until(() => view.texts('user')[0] === 'How?' && view.texts('reply').length > 0);

    assert.match(untrustedIn(fixture.model.requests.at(-1)!).join(), /tax\.ts/);
  });

  it('recalls typed messages: its own, then its project’s, and none of another project', async () => {
    const folder = join(fixture.workspace, 'recall');
    mkdirSync(folder);
    const [first, second] = [window.start(folder), window.start(folder)];
    await first.run('one');
    await second.run('two');
    await first.run('three');
    await second.request({ type: 'sendOption', text: 'An option' });
    await second.ended(2);
    await view.run('elsewhere');

    assert.deepEqual(await recalled(second), ['two', 'three', 'one']);
    assert.deepEqual(await recalled(window.start(folder)), ['three', 'two', 'one']);
  });

  it('gives the text of /review to the reviewer, or back to the draft', async () => {
    const turn = gate();
    fixture.model.push([turn.step, text('Fine.')]);
    await view.request({ type: 'review', instructions: 'Only the rounding' });
    await turn.reached;
    assert.match(lastText()!, /Only the rounding/);

    await view.request({ type: 'review', instructions: 'And the tax' });
    assert.equal(view.errors.length, 1);
    assert.equal(view.draft, '/review And the tax');
    turn.open();
    await view.ended();
  });
});
