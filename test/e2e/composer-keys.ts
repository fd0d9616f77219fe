// Part of composer.test.ts, whose editor it shares.
import assert from 'node:assert/strict';
import { newChat, reloadChat, type ChatPage } from '../support/chat-page';
import { poll } from '../support/poll';
import { gate, text } from '../support/replies';
import type { WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

export function composerKeys(session: () => { editor: WheelhouseEditor; chat: ChatPage }): void {
  const lastInput = () => JSON.stringify(session().editor.model.requests.at(-1)!.body.input);

  async function press(...keys: string[]) {
    for (const key of keys) await session().editor.page.keyboard.press(key);
  }

  it('sends the text as it reads, and a file only while its mention is there', async () => {
    const { editor, chat } = session();
    const { keyboard } = editor.page;
    editor.model.push(text('One.'), text('Two.'), text('Three.'));
    await keyboard.type('Check @invoice-l');
    await press('Enter');
    await chat.button('Remove invoice-lines.ts').waitFor();
    await press('Backspace', 'Backspace');
    await chat.button('Remove invoice-lines.ts').waitFor({ state: 'detached' });
    await chat.send('Nothing');
    await chat.waitForReply('One.');
    await keyboard.type('Ask @billing');
    await chat.frame.getByRole('option', { name: /^billing/, selected: false }).waitFor();
    await press('Enter');
    await chat.waitForReply('Two.');
    assert.doesNotMatch(lastInput(), /Attached/);

    await keyboard.type('Check @invoice-l');
    await press('Enter');
    await chat.waitForDraft('Check @invoice-lines.ts ');
    await press('ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Enter');
    await chat.waitForReply('Three.');
    assert.deepEqual(await chat.userMessages.allTextContents(), [
      'Nothing',
      'Ask @billing',
      'Check @invoice-lines.ts ',
    ]);
    assert.match(lastInput(), /Attached: [^"]*invoice-lines/);
  });

  it('keeps the text after a command: /goal gives it back, and /new takes it along', async () => {
    const { editor, chat } = session();
    editor.model.push(text('Old.'));
    await chat.send('The old one');
    await chat.waitForReply('Old.');
    await chat.send('/goal Ship it');
    await chat.frame.getByRole('textbox', { name: 'Objective' }).press('Escape');
    await chat.waitForDraft('Ship it');

    await chat.send('/new some text');
    await chat.userMessages.waitFor({ state: 'detached' });
    await chat.waitForDraft('some text');
    assert.equal(editor.model.requests.length, 1);
  });

  it('recalls earlier messages with Up, and keeps the draft', async () => {
    const { editor } = session();
    let { chat } = session();
    editor.model.push(text('One.'), text('Two.'), text('Again.'));
    await chat.send('first\nof two lines');
    await chat.waitForReply('One.');
    await chat.send('second');
    await chat.waitForReply('Two.');

    await chat.input.fill('a\nb');
    await press('ArrowUp', 'x');
    await chat.waitForDraft('ax\nb');
    await chat.input.fill('half');
    await press('ArrowUp', 'ArrowUp');
    await chat.waitForDraft('first\nof two lines');
    await press('ArrowDown', 'x');
    await chat.waitForDraft('first\nxof two lines');
    await press('Backspace', 'End', 'ArrowDown', 'ArrowDown');
    await chat.waitForDraft('half');
    await press('ArrowUp', 'Enter');
    await chat.waitForReply('Again.');
    await chat.waitForDraft('half');
    await press('ArrowUp');
    await chat.waitForDraft('second');
    assert.equal(await chat.button('Start Gated Run').count(), 0);
    chat = await reloadChat(editor, chat);
    await chat.waitForDraft('half');

    chat = await newChat(editor);
    await press('ArrowUp');
    await chat.waitForDraft('second');
  });

  it('keeps an edit to a recalled message while the draft is changed and sent @long', async () => {
    const { editor, chat } = session();
    editor.model.push(text('One.'), text('Two.'));
    await chat.send('first');
    await chat.waitForReply('One.');
    await chat.input.fill('half');
    await press('ArrowUp');
    await chat.waitForDraft('first');
    await press('x', 'ArrowDown', 'y', 'Enter');
    await chat.waitForReply('Two.');
    assert.deepEqual(await chat.userMessages.allTextContents(), ['first', 'halfy']);
    await chat.waitForDraft('firstx');
  });

  it('gets the focus back from a picker that it opened, and not from one that the editor did @long', async () => {
    const { editor, chat } = session();
    const ui = workbench(editor);
    const openers = [
      () => press('Control+K', "'"),
      () => chat.button(/^Project: /).click(),
      async () => {
        await chat.button('Add').click();
        await chat.frame.getByRole('menuitem', { name: /^Files?\b/ }).click();
      },
    ];
    await ui.openFile('invoice-lines.ts');
    await chat.input.click();
    for (const [index, open] of openers.entries()) {
      await open();
      await ui.picker.getByRole('option').first().waitFor();
      await ui.pickerInput.press('Escape');
      await ui.picker.waitFor({ state: 'hidden' });
      await poll('the focus', () =>
        chat.input.evaluate((box) => document.hasFocus() && box.matches(':focus')),
      );
      await press('x');
      await chat.waitForDraft('x'.repeat(index + 1));
    }

    await ui.openFile('invoice-lines.ts');
    await press('Control+K', "'");
    await ui.picker.getByRole('option').first().waitFor();
    await ui.pickerInput.press('Escape');
    await editor.page.locator('.monaco-editor.focused').waitFor();
    await editor.runCommand('View: Close All Editors');
  });

  it('leaves Up and Escape to an IME while it composes @long', async () => {
    const { editor, chat } = session();
    const turn = gate();
    editor.model.push([turn.step, text('Finished.')]);
    await chat.send('start');
    await turn.reached;
    await chat.button('Stop').waitFor();
    const browser = await editor.page.context().newCDPSession(editor.page);
    await browser.send('Input.imeSetComposition', { text: 'に', selectionStart: 1, selectionEnd: 1 });
    for (const key of ['ArrowUp', 'Escape'])
      await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 });
    await browser.send('Input.insertText', { text: '日' });
    turn.open();
    await chat.waitForReply('Finished.');
    assert.equal(await chat.input.inputValue(), '日');
  });

  it('stops a turn with Escape, but not while that key has something to close', async () => {
    const { editor, chat } = session();
    const { keyboard } = editor.page;
    const [first, second] = [gate(), gate()];
    editor.model.push([first.step, text('Finished.')], [second.step]);
    await chat.send('start');
    await first.reached;
    await keyboard.type('@');
    await keyboard.down('Escape');
    await keyboard.down('Escape');
    await keyboard.up('Escape');
    await chat.button('Add').click();
    await chat.frame.getByRole('menu').press('Escape');
    await chat.input.press('Control+F');
    await chat.frame.getByRole('search').waitFor();
    await chat.input.press('Escape');
    await chat.frame.getByRole('textbox', { name: 'Find' }).press('Escape');
    await chat.send('/review the totals');
    await chat.frame
      .getByRole('alert')
      .getByText(/Wait for the running turn/)
      .waitFor();
    first.open();
    await chat.waitForReply('Finished.');
    await chat.frame.getByText(/Wait for the running turn/).waitFor({ state: 'detached' });

    await chat.send('again');
    await second.reached;
    await chat.button('Stop').waitFor();
    await chat.userMessages.last().click();
    await press('Escape');
    await chat.button('Continue').waitFor();
    second.open();
  });
}
