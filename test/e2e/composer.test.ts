// @slow
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_MESSAGE_CHARS } from '../../src/shared/conversation';
import { type ChatPage, newChat, reloadChat } from '../support/chat-page';
import { poll } from '../support/poll';
import { ask, escalatedExec, gate, text } from '../support/replies';
import { lastOutput } from '../support/scripted-model';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { composerContext, CONTEXT_FILES } from './composer-context';
import { composerExtras, EXTRAS_FILES, extrasHints } from './composer-extras';
import { composerKeys } from './composer-keys';

describe('the composer', function () {
  this.timeout(120_000);
  let editor: WheelhouseEditor;
  let chat: ChatPage;

  before(async function () {
    this.timeout(900_000);
    editor = await launchWheelhouse({
      files: { ...EXTRAS_FILES, ...CONTEXT_FILES },
      side: extrasHints,
      viewport: { width: 1366, height: 680 },
    });
  });
  after(() => editor?.close());
  beforeEach(async () => {
    editor.model.reset();
    chat = await newChat(editor);
  });

  const lastRequest = () => editor.model.requests.at(-1)?.body;
  const queueTexts = () => chat.queue.locator('.queue-text').allTextContents();
  const waitForQueue = (...texts: string[]) =>
    poll(`the queue ${texts}`, async () => (await queueTexts()).join() === texts.join());
  const pressInQueue = (message: string, name: string) =>
    chat.queue.filter({ hasText: message }).getByRole('button', { name }).press('Enter');

  it('sends on Enter, but not on Shift+Enter or the Enter that confirms IME text', async () => {
    editor.model.push(text('Understood.'));
    const { keyboard } = editor.page;
    const browser = await editor.page.context().newCDPSession(editor.page);
    await browser.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await chat.waitForDraft('にほん');
    await browser.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 13,
    });
    await browser.send('Input.insertText', { text: '日本' });
    await keyboard.up('Enter');
    await keyboard.press('Shift+Enter');
    await keyboard.type('second line');
    await keyboard.press('Enter');

    await chat.waitForReply('Understood.');
    assert.deepEqual(await chat.userMessages.allTextContents(), ['日本\nsecond line']);
    assert.equal(await chat.input.inputValue(), '');
  });

  it('keeps a draft for each conversation, across switching and a reload', async () => {
    editor.model.push(text('Noted.'));
    await chat.send('Remember the apples');
    await chat.waitForReply('Noted.');
    await chat.input.fill('first draft');

    chat = await newChat(editor);
    assert.equal(await chat.input.inputValue(), '');
    await chat.input.fill('second draft');
    chat = await reloadChat(editor, chat);
    await chat.waitForDraft('second draft');

    await editor.page.getByRole('treeitem', { name: /Remember the apples/ }).click();
    await chat.waitForReply('Noted.');
    await chat.waitForDraft('first draft');
  });

  it('refuses a message that is too long, and keeps it', async () => {
    const long = `${'word '.repeat(MAX_MESSAGE_CHARS / 5)}!`;
    await chat.send(long);
    await chat.frame.getByRole('alert').getByText('This message is too long').waitFor();
    assert.equal((await chat.input.inputValue()).length, long.length);
    assert.equal(await chat.button('Send').isDisabled(), true);
    await chat.input.fill('');
  });

  it('edits, removes, reorders and steers queued messages', async () => {
    const turn = gate();
    // Steering makes Codex ask the model anew, so each reply waits, or the queue would run early.
    editor.model.push(...[1, 2, 3, 4, 5].map((index) => [turn.step, text(`Reply ${index}.`)]));
    await chat.send('start');
    await turn.reached;
    for (const message of ['apple', 'banana', 'cherry', 'damson']) await chat.send(message);
    await waitForQueue('apple', 'banana', 'cherry', 'damson');

    await pressInQueue('banana', 'Remove');
    await pressInQueue('apple', 'Edit');
    await chat.queue.getByRole('textbox').fill('apricot');
    await editor.page.keyboard.press('Enter');
    await waitForQueue('apricot', 'cherry', 'damson');
    await pressInQueue('cherry', 'Move up');
    await waitForQueue('cherry', 'apricot', 'damson');
    await pressInQueue('damson', 'Send now');
    await chat.send('elder', 'Control+Enter');
    await waitForQueue('cherry', 'apricot');
    for (const steered of ['damson', 'elder']) await chat.waitForText(steered);
    turn.open();

    // A steering message can just miss the end of its turn, so only the queued ones have a fixed order.
    const fruit = /(?<="text":")(apple|apricot|banana|cherry|damson|elder)(?=")/g;
    const sent = await poll('four messages at the model', () => {
      const found = JSON.stringify(lastRequest().input).match(fruit) ?? [];
      return found.length >= 4 && found;
    });
    assert.deepEqual(sent.toSorted(), ['apricot', 'cherry', 'damson', 'elder']);
    assert.ok(sent.indexOf('cherry') < sent.indexOf('apricot'));
    await chat.button('Stop').waitFor({ state: 'detached' });
  });

  it('holds the queue after Stop until it is resumed', async () => {
    const turn = gate();
    editor.model.push([turn.step], text('Going on.'));
    await chat.send('start');
    await turn.reached;
    await chat.send('later');
    await waitForQueue('later');
    await chat.button('Stop').click();
    await chat.button('Continue').waitFor();
    await chat.queue.getByText('Not sent').waitFor();
    turn.open();

    await chat.button('Resume').click();
    await chat.waitForReply('Going on.');
    assert.deepEqual(await chat.userMessages.allTextContents(), ['start', 'later']);
  });

  it('passes the model, effort and access that were picked to the model', async () => {
    editor.model.push(text('Picked.'));
    await chat.button(/^Effort/).waitFor();
    await chat.button(/^Model/).press('ArrowDown');
    const other = chat.frame.getByRole('menuitemradio', { checked: false }).first();
    const before = await chat.frame.locator('[data-name=Model]').getAttribute('data-value');
    await other.press('Enter');
    const picked = chat.frame.locator(`[data-name=Model]:not([data-value="${before}"])`);
    const model = await picked.getAttribute('data-value');
    await chat.pick('Effort', /^High/);
    await chat.button('Effort: High').waitFor();
    await chat.pick('Access', /^Read only/);
    await chat.button('Access: Read only').waitFor();
    await chat.send('Hello');

    await chat.waitForReply('Picked.');
    assert.deepEqual([lastRequest().model, lastRequest().reasoning.effort], [model, 'high']);
    assert.match(JSON.stringify(lastRequest().input), /`sandbox_mode` is `read-only`/);
  });

  it('keeps the draft, the focus and Enter in the composer when an approval appears', async () => {
    const turn = gate();
    editor.model.push([turn.step, escalatedExec('touch approved.txt')], text('Touched.'), text('And that.'));
    await chat.send('start');
    await turn.reached;
    await editor.page.keyboard.type('half a ');
    turn.open();
    await chat.prompt.getByRole('button', { name: 'Allow', exact: true, disabled: false }).waitFor();
    await editor.page.keyboard.type('thought');
    assert.equal(await chat.input.inputValue(), 'half a thought');

    await editor.page.keyboard.press('Enter');
    await waitForQueue('half a thought');
    assert.equal(existsSync(join(editor.workspace, 'approved.txt')), false);
    await chat.answer('Allow');
    await chat.waitForReply('And that.');
    assert.equal(existsSync(join(editor.workspace, 'approved.txt')), true);
  });

  it('does not let the second click of a double click approve the next request', async () => {
    editor.model.push(escalatedExec('touch one.txt'), escalatedExec('touch two.txt'), text('Only one.'));
    await chat.send('start');
    await chat.answer('Allow');
    await chat.prompt.getByText('touch two.txt').waitFor();
    await chat.prompt.getByRole('button', { name: 'Allow', exact: true, disabled: false }).hover();
    await editor.page.mouse.down({ clickCount: 2 });
    await editor.page.mouse.up({ clickCount: 2 });

    await chat.prompt
      .getByRole('button', { name: /^Decline/ })
      .first()
      .click();
    await chat.button('Stop').waitFor({ state: 'detached' });
    const made = ['one.txt', 'two.txt'].map((name) => existsSync(join(editor.workspace, name)));
    assert.deepEqual(made, [true, false]);
  });

  it('requires every answer, and keeps partial answers across a reload', async () => {
    const options = ['Red', 'Blue'].map((label) => ({ label, description: `Paint it ${label}.` }));
    const questions = ['door', 'wall'].map((id) => ({
      id,
      header: id,
      question: `Which ${id} colour?`,
      options,
    }));
    editor.model.push(ask(questions), text('Painted.'));
    const question = (name: string) => chat.prompt.getByRole('group', { name });
    await chat.send('start');
    await question('door').getByRole('radio', { name: /^Blue/ }).check();
    await chat.answer('Submit');
    await question('wall').getByText('This needs an answer.').waitFor();

    chat = await reloadChat(editor, chat);
    await question('wall').getByRole('textbox').fill('Ochre');
    await chat.answer('Submit');
    await chat.waitForReply('Painted.');
    const { answers } = JSON.parse(lastOutput(editor.model));
    assert.deepEqual(answers, { door: { answers: ['Blue'] }, wall: { answers: ['Ochre'] } });
  });

  it('keeps the model’s whole name in a narrow side panel', async () => {
    await chat.pick('Model', /^GPT-5\.5/);
    const name = chat.button('Model: GPT-5.5').getByText('GPT-5.5');
    await name.waitFor();
    await chat.pick('Effort', /^Medium/);
    await chat.button('Effort: Medium').waitFor();
    const usual = await chat.frame.evaluate(() => innerWidth);
    async function resizeTo(width: number) {
      const { mouse } = editor.page;
      const panel = (await editor.page.locator('.part.auxiliarybar').boundingBox())!;
      const edge = panel.x - 2;
      const by = width - (await chat.frame.evaluate(() => innerWidth));
      await mouse.move(edge, 400);
      await mouse.down();
      await mouse.move(edge - by, 400, { steps: 3 });
      await mouse.up();
      await chat.frame.waitForFunction((wanted) => Math.abs(innerWidth - wanted) <= 2, width);
    }
    await resizeTo(260);
    const cut = await name.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);
    await editor.screenshot('composer-narrow');
    await resizeTo(usual);
    assert.equal(cut, 0);
  });

  describe('keys', () => composerKeys(() => ({ editor, chat })));
  describe('the editor’s context', () => composerContext(() => ({ editor, chat })));
  describe('attachments, commands and suggestions', () => composerExtras(() => ({ editor, chat })));
});
