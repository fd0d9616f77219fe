import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_MESSAGE_CHARS } from '../../../../src/shared/conversation';
import { openProposalId } from '../../../../src/webview/cards/messages/open-proposal';
import { createChatFixture, type ChatFixture, type View } from '../../../support/chat-fixture';
import { DEFAULT_MODEL } from '../../../support/codex-home';
import { text } from '../../../support/replies';

describe('a chat’s plans and recent conversations', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  const openPlan = ({ conversation }: View) =>
    openProposalId({ state: conversation.state, ...conversation.transcript.latestPage() });
  const recent = (view: View) =>
    view.received.findLast((message) => message.type === 'recent')?.recent.map(({ title }) => title);

  before(async () => {
    fixture = await createChatFixture();
    fixture.configure({ model: DEFAULT_MODEL });
    window = fixture.openWindow();
  });
  after(() => fixture.close());

  it('keeps a plan open through a question, a restart and a refused edit, until it is carried out', async () => {
    fixture.model.push(text('<proposed_plan>\nAdd a test.\n</proposed_plan>'), text('One.'), text('Done.'));
    let view = window.start();
    await view.request({ type: 'configure', settings: { access: 'default', plan: true } });
    await view.run('Plan it');
    const planId = openPlan(view)!;
    await view.run('How many tests?');
    await window.close();
    window = fixture.openWindow();
    view = window.show(view.conversation.id);
    await view.ended(2);
    assert.equal(openPlan(view), planId);

    await view.request({ type: 'carryOutPlan', planId, edited: 'x'.repeat(MAX_MESSAGE_CHARS) });
    assert.equal(view.received.filter(({ type }) => type === 'error').length, 1);
    assert.equal(openPlan(view), planId);

    await view.request({ type: 'carryOutPlan', planId });
    await view.ended(3);
    const input = JSON.stringify(fixture.model.requests.at(-1)!.body.input);
    assert.match(input, /Add a test\..*Collaboration Mode: Default.*Carry out the plan\./);
    assert.equal(openPlan(view), undefined);
  });

  it('lists the project’s conversations in an empty chat as they begin, and none of another', async () => {
    const elsewhere = join(fixture.home, 'elsewhere');
    mkdirSync(elsewhere);
    const empty = window.start();
    await empty.until(() => recent(empty)?.length === 1);
    fixture.model.push(text('There.'), text('Here.'));
    await window.start(elsewhere).run('In another project');
    await window.start().run('In this project');
    await empty.until(() => recent(empty)?.includes('In this project') === true);
    assert.deepEqual(recent(empty), ['In this project', 'Plan it']);
  });
});
