// @slow
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { type ChatFixture, createChatFixture, userTexts, type View } from '../../../support/chat-fixture';
import { gate, text } from '../../../support/replies';
import { withSettings } from '../../../support/settings';

const FILTER = { filterEnabled: true, filters: ['YOU ARE CODEX'] };
const BOTH = { ...FILTER, injectionEnabled: true, injections: ['You are Codex, and terse.'] };
const REPLACING = /^<model_instructions>\n.* replace .*\n\n([^]*)\n<\/model_instructions>$/;

describe('prompt rules, as the model receives them @long', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let rules;
  const open = (label: string) =>
    fixture.openWindow(
      label,
      withSettings(() => ({ promptRules: rules })),
    );
  const withoutFirstParagraph = (prompt: string) => prompt.slice(prompt.indexOf('\n\n') + 2);
  const ruled = (own: string) => `You are Codex, and terse.\n\n${withoutFirstParagraph(own)}`;

  /** Runs a turn, and returns the prompt that opened its request and those that Codex added to replace it. */
  async function prompts(view: View): Promise<string[]> {
    await view.run('Go');
    const { input } = fixture.model.requests.at(-1)!.body;
    const developerTexts = input
      .filter(({ role, content }) => role === 'developer' && content)
      .flatMap(({ content }) => content.map((part) => part.text));
    const [first, ...rest] = developerTexts;
    return [first, ...rest.flatMap((part) => REPLACING.exec(part)?.[1] ?? [])];
  }
  const prompt = async (view: View) => (await prompts(view)).at(-1)!;
  const choose = (view: View, model: string) =>
    view.request({ type: 'configure', settings: { ...view.conversation.state.settings, model } });

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    window = open('First');
  });
  after(() => fixture.close());
  beforeEach(() => (rules = {}));
  afterEach(() => mock.restoreAll());

  it('sends Codex no extra requests while filters and injections are off', async () => {
    rules = { ...BOTH, filterEnabled: false, injectionEnabled: false };
    const view = window.start();
    assert.match(await prompt(view), /^You are Codex, a/);
    const request = mock.method(await window.codex.server.connection(), 'request');
    const launch = mock.method(window.codex, 'launch');
    await view.run('Again');

    assert.deepEqual(
      request.mock.calls.map((call) => call.arguments[0]),
      ['turn/start'],
    );
    assert.equal(launch.mock.callCount(), 0);
  });

  it('applies to an existing conversation as previewed, and restores the base prompt', async () => {
    const view = window.start();
    const own = await prompt(view);
    rules = FILTER;
    assert.deepEqual(await prompts(view), [withoutFirstParagraph(own)]);
    rules = BOTH;
    assert.deepEqual(await prompts(view), [ruled(own)]);
    assert.deepEqual(await window.promptRules.preview('gpt-5.5'), { own, result: ruled(own), unmatched: [] });
    rules = {};
    assert.deepEqual(await prompts(view), [own]);
    assert.equal(userTexts(fixture.model.requests.at(-1)!).length, 4);
  });

  it('restores the base prompt in another window, without a launch, if a conversation began with rules', async () => {
    rules = BOTH;
    const view = window.start();
    const first = await prompt(view);
    rules = {};
    const other = open('Second');
    const reopened = other.show(view.id);
    await reopened.ended(1);
    const launch = mock.method(other.codex, 'launch');
    await reopened.request({ type: 'takeOver' });
    const own = await prompt(reopened);

    assert.match(own, /^You are Codex, a coding agent/);
    assert.equal(first, ruled(own));
    assert.equal(launch.mock.callCount(), 0);
    await other.close();
  });

  it('replaces the prompt of a model that keeps it in history, and follows a change of model', async () => {
    const view = window.start();
    await choose(view, 'gpt-6.3-astra');
    const own = await prompt(view);
    rules = BOTH;
    assert.deepEqual(await prompts(view), [own, ruled(own)]);
    rules = {};
    assert.equal(await prompt(view), own);

    rules = BOTH;
    const fresh = window.start();
    await choose(fresh, 'gpt-6.3-astra');
    assert.deepEqual(await prompts(fresh), [ruled(own)]);
    await choose(fresh, 'gpt-5.5');
    assert.equal(await prompt(fresh), (await window.promptRules.preview('gpt-5.5')).result);
  });

  it('leaves a running turn alone, and applies to the message queued behind it', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('Slow.')]);
    const view = window.start();
    await view.send('One');
    await blocked.reached;
    await view.taken();
    rules = BOTH;
    await view.send('Two');
    blocked.open();
    await view.ended(2);

    assert.deepEqual(view.texts('reply'), ['Slow.', 'Done.']);
    assert.match(JSON.stringify(fixture.model.requests.at(-1)?.body), /and terse/);
  });

  it('says in the turn why the rules were not applied', async () => {
    rules = { filterEnabled: true, filters: ['fine', 7] };
    const view = window.start();
    await view.run('Go');
    assert.match(
      view.items('notice')[0]!.text,
      /could not be applied.*promptRules\.filters\[1\] must be a text/,
    );

    rules = BOTH;
    const unlisted = window.start();
    await choose(unlisted, 'homemade');
    await unlisted.run('Go');
    assert.match(JSON.stringify(unlisted.items('notice')), /does not list the prompt of homemade/);
  });

  it('starts from the prompt that Codex’s configuration sets', async () => {
    writeFileSync(join(fixture.codexHome, 'prompt.md'), '\ufeffYou are Codex.\r\n\r\nMy own words.\r\n');
    fixture.configure({ top: 'model_instructions_file = "prompt.md"', features: '' });
    rules = BOTH;
    assert.equal(await prompt(window.start()), 'You are Codex, and terse.\n\nMy own words.');
    fixture.configure();
  });
});
