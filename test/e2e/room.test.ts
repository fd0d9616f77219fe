// @slow
// The tests share one editor, and each starts where the previous one ended.
import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { violationsIn } from '../support/accessibility';
import { type ChatPage, chatPage, newChat, reloadChat } from '../support/chat-page';
import { gatedProjectFiles } from '../support/gated-project';
import { poll } from '../support/poll';
import { escalatedExec, gate, text } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const proposal = (...steps: string[]) =>
  text(`<proposed_plan>\n# Fix the sum\n\n${steps.map((step) => `- ${step}\n`).join('')}</proposed_plan>`);

/** Whether all of an element shows, with none of its text cut off. */
const isWhole = (element: Locator) =>
  element.evaluate(
    (node) =>
      new Promise<boolean>((resolve) =>
        new IntersectionObserver(([entry]) =>
          resolve(entry!.intersectionRatio > 0.99 && node.scrollWidth <= node.clientWidth),
        ).observe(node),
      ),
  );

describe('The chat in a window of 1366 x 680', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;

  const lastRequest = () => JSON.stringify(editor.model.requests.at(-1)?.body.input);
  const plan = () => chat.frame.getByRole('group', { name: 'Proposed plan' }).last();
  const recent = () => chat.frame.getByRole('navigation', { name: 'Recent conversations' });
  const planMode = () => chat.button('Plan mode').getAttribute('aria-pressed');

  async function check(name: string): Promise<void> {
    await editor.screenshot(`room-${name}`);
    assert.deepEqual(await violationsIn(chat.frame), []);
  }

  before(async () => {
    editor = await launchWheelhouse({ files: gatedProjectFiles(), viewport: { width: 1366, height: 680 } });
    ui = workbench(editor);
    chat = await newChat(editor);
  });
  after(() => editor?.close());

  it('has the secondary side bar to itself, and names each setting in a word', async () => {
    await chat.button(/^Access: /).waitFor();
    await chat.button('Fast mode').waitFor();
    await check('empty');
    const bar = (await editor.page.locator('.part.auxiliarybar').boundingBox())!;
    const page = (await chat.frame.locator('main.chat').boundingBox())!;
    assert.ok(page.x >= bar.x && page.height > bar.height - 45, JSON.stringify({ bar, page }));
    await editor.page.locator('.part.sidebar').getByRole('button', { name: 'History Section' }).waitFor();
    for (const word of [/^(Workspace|Read only)$/, 'Fast', 'Plan', 'Gated Run'])
      assert.ok(await isWhole(chat.frame.locator('.composer').getByText(word, { exact: true })), `${word}`);
  });

  it('quotes the selected part of a plan in a comment, and offers only the newest plan', async () => {
    editor.model.push(proposal('Read the test.', 'Rewrite everything.'), proposal('Fix one line.'));
    await chat.button('Plan mode').click();
    await chat.send('Plan a fix');
    await chat.button('Carry Out').waitFor();
    await check('plan');

    await plan().getByText('Rewrite everything.').selectText();
    await chat.button('Comment').click();
    await chat.waitForDraft('> Rewrite everything.\n\n');
    await chat.frame.locator('.composer textarea:focus').waitFor();
    await editor.page.keyboard.type('Too much.');
    await editor.page.keyboard.press('Enter');
    await plan().getByText('Fix one line.').waitFor();
    await plan().getByRole('button', { name: 'Carry Out' }).waitFor();
    assert.ok(lastRequest().includes('> Rewrite everything.\\n\\nToo much.'));
    assert.equal(await chat.button('Carry Out').count(), 1);
  });

  it('keeps an edited plan through a reload, and carries it out with plan mode off', async () => {
    const edited = '# Fix the sum\n\n- Fix one line, and say so.';
    await plan().getByRole('button', { name: 'Edit', exact: true }).click();
    await plan().getByRole('textbox').fill(edited);
    await chat.input.fill('Not for sending');
    await check('plan-edited');
    chat = await reloadChat(editor, chat);
    assert.equal(await plan().getByRole('textbox').inputValue(), edited);

    editor.model.push(text('Fixed, and said so.'));
    await chat.button('Carry Out').dblclick();
    await chat.waitForReply('Fixed, and said so.');
    assert.equal(lastRequest().split('Fix one line, and say so.').length, 2);
    assert.doesNotMatch(lastRequest(), /Not for sending/);
    assert.equal(await planMode(), 'false');
    assert.equal(await plan().getByRole('textbox').count(), 0);
    assert.equal(await chat.button('Carry Out').count(), 0);
    assert.equal(await chat.input.inputValue(), 'Not for sending');
  });

  it('lists recent conversations on its empty page, and switches back with Enter', async () => {
    chat = await newChat(editor);
    editor.model.push(text('Second answer.'));
    await chat.send('A second question');
    await chat.waitForReply('Second answer.');
    chat = await newChat(editor);
    await recent().getByText('A second question').waitFor();
    await check('recent');
    assert.deepEqual(await recent().locator('.truncate').allInnerTexts(), [
      'A second question',
      'Plan a fix',
    ]);
    await recent().getByText('A second question').click();
    await chat.waitForReply('Second answer.');

    await chat.button(/^Switch conversation, now A second question/).click();
    await ui.picker.locator('.monaco-list-row.focused', { hasText: 'Plan a fix' }).waitFor();
    await editor.screenshot('room-switcher');
    await ui.pickerInput.press('Enter');
    await chat.waitForReply('Fixed, and said so.');
  });

  it('runs a plan under the gate, and folds the run’s card while an approval waits', async () => {
    const command = Array.from({ length: 6 }, (_, line) => `echo line-${line}`).join('\n');
    editor.model.push(proposal('Change the minus to a plus.'), escalatedExec(command));
    chat = await newChat(editor);
    await chat.button('Plan mode').click();
    await chat.send('Plan once more');
    await chat.button('Start Gated Run…').click();
    await ui.picker.getByRole('option', { name: /default/ }).waitFor();
    await ui.pickerInput.press('Escape');
    await poll('the focus to return', () =>
      chat.input.evaluate((box) => document.hasFocus() && box.matches(':focus')),
    );
    await chat.button('Start Gated Run…').click();
    await ui.picker.getByRole('option', { name: /default/ }).click();
    await ui.picker.getByRole('option', { name: /fix/ }).click();
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Start', exact: true }).click();

    const card = chat.frame.getByRole('region', { name: 'Gated run' });
    await card.getByRole('heading', { name: 'Fix the sum', exact: true }).waitFor();
    const allow = chat.prompt.getByRole('button', { name: 'Allow', exact: true, disabled: false });
    await allow.waitFor({ timeout: 90_000 });
    await check('run-approval');
    assert.match(lastRequest(), /Change the minus to a plus/);
    await card.getByRole('button', { name: 'Unfold the run' }).click();
    await card.getByRole('button', { name: 'Fold the run' }).waitFor();
    for (const part of [chat.prompt.getByText('line-5'), allow, chat.input]) assert.ok(await isWhole(part));
  });

  it('opens a recent conversation in the tab that lists it', async () => {
    await editor.runCommand('Wheelhouse: New Conversation in Editor Tab');
    chat = chatPage(await editor.webview('[data-place=tab] .recent'));
    await check('tab');
    await recent().getByText('A second question').click();
    await chat.waitForReply('Second answer.');
    await poll('the tab’s title', () => ui.editorTab('A second question').isVisible());
  });

  it('switches a tab with the key, which is not typed into the draft', async () => {
    await chat.input.fill('A draft');
    await chat.input.press('Control+K');
    await chat.input.press("'");
    await ui.pickerInput.fill('Plan a fix');
    await ui.picker.locator('.monaco-list-row.focused', { hasText: 'Plan a fix' }).waitFor();
    assert.equal(await chat.input.inputValue(), 'A draft');
    await ui.pickerInput.press('Enter');
    await chat.waitForReply('Fixed, and said so.');
  });

  it('does not offer a plan again once it is carried out', async () => {
    await chat.button('Plan mode').click();
    await chat.frame.getByPlaceholder('Describe what Codex should plan').waitFor();
    assert.equal(await chat.button('Carry Out').count(), 0);
  });

  it('shows the edit of a replaced plan as not sent, and lets Escape stop the turn', async () => {
    const turn = gate();
    editor.model.push(proposal('One way.'), proposal('Another way.'), [turn.step]);
    await chat.send('Plan the next fix');
    await plan().getByRole('button', { name: 'Edit', exact: true }).click();
    await plan().getByRole('textbox').fill('My way.');
    await check('plan-editing');
    await chat.send('Try again');
    await plan().getByText('Another way.').waitFor();
    const replaced = chat.frame.getByRole('group', { name: 'Proposed plan' }).filter({ hasText: 'My way.' });
    await replaced.getByText('Your edit, not sent here').waitFor();
    await chat.button('Carry Out').click();
    await turn.reached;
    await chat.button('Stop').waitFor();
    await chat.input.press('Escape');
    await chat.button('Continue').waitFor();
    turn.open();
  });
});
