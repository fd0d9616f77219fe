// @slow
// The tests share one editor, and each starts where the previous one ended.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { IS_OLDEST_EDITOR } from '../../scripts/tooling/install-code-server';
import { listen, tabTo, violationsIn } from '../support/accessibility';
import { userTexts } from '../support/chat-fixture';
import { type ChatPage, chatPage, newChat, reloadChat } from '../support/chat-page';
import { poll } from '../support/poll';
import { errors, escalatedExec, exec, gate, patch, plan, reasoning, text } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const RICH_REPLY = [
  '## Result',
  'See [the guide](https://example.com), `a.txt:1` and **this**.',
  '- [x] done\n- [ ] open',
  '> A quote',
  '| Name | Count |\n|---|---|\n| a | 1 |',
  '```js\n// A comment\nconst answer = "42"; // On a line that is too long for the chat\n```',
].join('\n\n');

const THEMES = {
  [IS_OLDEST_EDITOR ? 'Default Dark Modern' : 'Dark Modern']: 'vscode-dark',
  [IS_OLDEST_EDITOR ? 'Default Light Modern' : 'Light Modern']: 'vscode-light',
  'Default High Contrast': 'vscode-high-contrast',
  'Default High Contrast Light': 'vscode-high-contrast-light',
};

describe('navigating a conversation @long', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;

  const press = (key: string) => editor.page.keyboard.press(key);
  const read = (name: string) => readFileSync(join(editor.workspace, name), 'utf8');
  const message = (words: string) => chat.log.locator('[data-kind=user]').filter({ hasText: words });
  /** A state shorter than a frame is never rendered, so the model waits until each is announced. */
  const said = (words: string) => chat.frame.getByRole('status').getByText(words).waitFor();
  async function turn(words: string, reply: string, ...steps) {
    editor.model.push(...steps, text(reply));
    await chat.send(words);
    await chat.waitForReply(reply.split(/[\n*]/).at(-1)!);
  }

  before(async () => {
    editor = await launchWheelhouse({
      files: { 'a.txt': 'old\n', '.vscode/settings.json': '{}' },
      settings: { 'window.dialogStyle': 'custom' },
    });
    ui = workbench(editor);
    await newChat(editor);
    await ui.openFile('a.txt');
  });
  after(() => editor?.close());

  it('sends, approves and reviews by keyboard alone, and announces each change of state once', async () => {
    const words = text(`A small **walrus** pup ${'and more words '.repeat(30)}at last.`);
    const [begun, halfway] = [gate(), gate()];
    editor.model.push([begun.step, escalatedExec('echo new > a.txt')], exec('seq 3000; echo walrus pup'), [
      words.slice(0, 40),
      halfway.step,
      words.slice(40),
    ]);
    await press("Control+'");
    chat = chatPage(await editor.webview('main.chat textarea:focus'));
    const spoken = await listen(chat.frame);
    await editor.page.keyboard.type('Find the Walrus pup');
    await press('Enter');
    await said('Codex is working');
    begun.open();
    await chat.prompt.waitFor();
    await poll('the approval to take answers', () =>
      chat.prompt.getByRole('button', { name: 'Allow', exact: true }).isEnabled(),
    );
    await tabTo(chat.frame, /^Allow$/, 'Shift+Tab');
    await press('Enter');
    await chat.waitForText('and more words');
    halfway.open();
    await chat.waitForReply('at last.');
    await chat.log.getByRole('button', { name: 'Undo', exact: true }).waitFor();
    await tabTo(chat.frame, /^a\.txt/, 'Shift+Tab');
    await press('Enter');

    await ui.editorTab('a.txt (Changes in Turn)').waitFor();
    await editor.page.locator('.monaco-diff-editor .monaco-editor.focused .line-insert').first().waitFor();
    const keep = editor.page.locator('.editor-actions').getByRole('button', { name: 'Keep', exact: true });
    await keep.waitFor();
    // The keys work once the file is listed, which its badge shows.
    await editor.page.locator('.tab.active .monaco-decoration-badge').waitFor();
    await press('Control+k');
    await press('Shift+A');
    await keep.waitFor({ state: 'detached' });
    assert.equal(read('a.txt'), 'new\n');
    assert.deepEqual(
      (await spoken()).map((sentence) => sentence.split('.')[0]),
      ['Codex is working', 'Codex is waiting for you', 'Codex is working', 'Codex has finished'],
    );
  });

  it('finds text in turns that are not loaded, in folded steps and deep in a long output', async () => {
    for (const number of [2, 3, 4, 5, 6])
      await turn(`Message ${number}`, `${'Filler.\n\n'.repeat(8)}Reply ${number}`);
    await turn('Message 7', 'The last walrus pup', patch('*** Add File: b.txt\n+a WALRUS  pup'));
    chat = await reloadChat(editor, chat);
    await chat.input.click();
    await press('Control+f');
    await chat.frame.getByRole('textbox', { name: 'Find' }).fill('walrus pup');

    const bar = chat.frame.getByRole('search');
    /** The card of the current match, if the match is really visible. */
    const shown = () =>
      chat.frame.evaluate(() => {
        const [range] = [...(CSS.highlights.get('find-current') ?? [])] as Range[];
        const { x = 0, y = 0, height = 0 } = range?.getBoundingClientRect() ?? {};
        const element = document.elementFromPoint(x + 2, y + height / 2);
        const isHit = range && element?.contains(range.startContainer);
        return isHit && `${element!.closest<HTMLElement>('[data-kind]')?.dataset.kind} ${range}`;
      });
    await bar.getByText(/ of 6$/).waitFor();
    await poll(
      'the first match',
      async () => (await bar.getByText('1 of 6').isVisible()) || void (await press('Enter')),
    );
    const expected = [
      'user Walrus pup',
      'command walrus pup',
      'command walrus pup',
      'reply walrus pup',
      'fileChange WALRUS  pup',
      'reply walrus pup',
    ];
    for (const [index, match] of expected.entries()) {
      await bar.getByText(`${index + 1} of 6`).waitFor();
      await poll(`match ${index + 1} to be in sight`, async () => (await shown()) === match);
      if (index === 2) await editor.screenshot('find');
      await press('Enter');
    }
    await press('Shift+Enter');
    await bar.getByText('6 of 6').waitFor();
    await editor.page.keyboard.type(' (');
    await bar.getByText('No results').waitFor();
    await press('Escape');
    await chat.frame.locator('.composer textarea:focus').waitFor();
    assert.equal(await chat.frame.evaluate(() => CSS.highlights.size), 0);
  });

  it('copies and exports the whole conversation', async () => {
    await editor.runCommand('Wheelhouse: Export Conversation as Markdown…');
    await poll('a file name', async () => (await ui.pickerInput.inputValue()).endsWith('walrus-pup.md'));
    await press('Enter');
    await ui.notification('Exported the conversation').waitFor();
    const exported = read('codex-find-the-walrus-pup.md');
    assert.match(exported, /^# Find the Walrus pup\n[^]*\n1500\n[^]*The last walrus pup\n$/);

    await editor.runCommand('Wheelhouse: Copy Conversation as Markdown');
    await poll(
      'the clipboard',
      async () => (await editor.page.evaluate(() => navigator.clipboard.readText())) === exported,
    );
  });

  it('edits a message and restores the files, and keeps the edit when the user cancels', async () => {
    await chat.input.fill('A draft');
    writeFileSync(join(editor.workspace, 'b.txt'), 'mine\n');
    await message('Message 7').hover();
    await message('Message 7').getByRole('button', { name: 'Edit message' }).click();
    await editor.page.keyboard.type(', edited');
    await chat.frame.getByRole('checkbox').click();
    await editor.screenshot('edit-message');
    const box = chat.frame.getByRole('textbox', { name: 'Edited text' });
    await box.press('Enter');
    const dialog = editor.page.locator('.monaco-dialog-box');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    assert.deepEqual([await box.inputValue(), read('b.txt')], ['Message 7, edited', 'mine\n']);

    editor.model.push(text('Another way.'));
    await box.press('Enter');
    await dialog.getByRole('button', { name: 'Undo Anyway' }).click();
    await chat.waitForReply('Another way.');
    await editor.screenshot('edited');
    assert.deepEqual(userTexts(editor.model.requests.at(-1)!).slice(-2), ['Message 6', 'Message 7, edited']);
    assert.equal(existsSync(join(editor.workspace, 'b.txt')), false);
    assert.equal(await chat.input.inputValue(), 'A draft');
  });

  it('forks after a turn, and notifies when the original conversation has finished', async () => {
    await editor.runCommand('Notifications: Clear All Notifications');
    const held = gate();
    editor.model.push([held.step, text('Done out of sight.')]);
    await chat.send('Take your time');
    await held.reached;
    await message('Message 6').hover();
    await message('Message 6').getByRole('button', { name: 'Fork after this turn' }).click();
    await ui.historyRow(/^Fork of Find the Walrus pup/).waitFor();
    await message('Message 7').waitFor({ state: 'detached' });
    await chat.waitForReply('Reply 6');

    held.open();
    const toast = ui.notification('Codex has finished in “Find the Walrus pup”');
    await toast.waitFor();
    await editor.screenshot('fork');
    await toast.getByRole('button', { name: 'Show' }).click();
    await chat.waitForReply('Done out of sight.');
  });

  it('stops and continues by keyboard, and announces a stop and a failure once', async () => {
    const [held, failing] = [gate(), gate()];
    editor.model.push([held.step, text('Too late.')], [failing.step, errors.contextWindow()]);
    const spoken = await listen(chat.frame);
    await chat.send('Think hard');
    await said('Codex is working');
    await held.reached;
    await tabTo(chat.frame, /^Stop/, 'Tab');
    await press('Enter');
    await chat.button('Continue').waitFor();
    held.open();
    await tabTo(chat.frame, /^Continue$/, 'Shift+Tab');
    await press('Enter');
    await said('Codex is working');
    failing.open();
    await said('The turn failed');
    assert.equal(userTexts(editor.model.requests.at(-1)!).at(-1), 'Continue from where you stopped.');
    assert.deepEqual(
      (await spoken())
        .map((sentence) => sentence.split('.')[0])
        .filter((words) => !/^No answer/.test(words!)),
      ['Codex is working', 'Codex was interrupted', 'Codex is working', 'The turn failed'],
    );
  });

  it('has no axe-core violations in any kind of theme', async () => {
    await editor.page.setViewportSize({ width: 1400, height: 2000 });
    await chat.input.press("Control+Alt+'");
    await chat.frame.locator('.no-turns h1').waitFor();
    const found = (await violationsIn(chat.frame)).map((line) => `empty: ${line}`);
    const steps = plan([
      { step: 'Look', status: 'completed' },
      { step: 'Change', status: 'in_progress' },
    ]);
    const change = patch('*** Update File: a.txt\n@@\n-new\n+newer');
    editor.model.push(
      [reasoning('**Planning** it'), steps],
      exec('echo oops; exit 1'),
      change,
      text(RICH_REPLY),
    );
    await chat.send('Show everything');
    await chat.waitForReply('A quote');
    await chat.log.getByRole('button', { name: 'Undo', exact: true }).waitFor();
    await chat.unfold();
    for (const name of [/^Ran/, /^Edited/, /^Thought/]) await chat.log.getByRole('button', { name }).click();
    editor.model.push(errors.unauthorized(), escalatedExec('touch c.txt'));
    await chat.send('Fail');
    await chat.log.locator('.callout').waitFor();
    await chat.send('Ask');
    await chat.prompt.waitFor();
    await chat.send('Wait in the queue');
    await chat.queue.waitFor();
    await chat.input.fill('/');
    await chat.frame.getByRole('listbox').waitFor();
    found.push(...(await violationsIn(chat.frame)).map((line) => `commands: ${line}`));
    await chat.input.fill('');
    await message('Fail').hover();
    await message('Fail').getByRole('button', { name: 'Edit message' }).click();
    await press('Control+f');
    await chat.frame.getByRole('textbox', { name: 'Find' }).fill('quote');

    const settings = join(editor.workspace, '.vscode/settings.json');
    for (const [theme, kind] of Object.entries(THEMES)) {
      writeFileSync(settings, JSON.stringify({ 'workbench.colorTheme': theme }));
      await chat.frame.locator(`body[data-vscode-theme-kind=${kind}]`).waitFor();
      await chat.button('Restore to before this message').first().press('Enter');
      await chat.frame.getByRole('menu').waitFor();
      found.push(...(await violationsIn(chat.frame)).map((line) => `${theme}: ${line}`));
      await editor.screenshot(`accessibility-${kind}`);
      await press('Escape');
    }
    assert.deepEqual(found, []);
  });
});
