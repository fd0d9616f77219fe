// @slow
// The tests share one editor, and each works with the conversations that the ones before it left.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { violationsIn } from '../support/accessibility';
import { userTexts } from '../support/chat-fixture';
import { type ChatPage, findChat, newChat, reloadChat } from '../support/chat-page';
import type { EditorWindow } from '../support/editor-window';
import { poll } from '../support/poll';
import { ask, errors, escalatedExec, exec, gate, text } from '../support/replies';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

type Workbench = ReturnType<typeof workbench>;

/** History mounts only the rows that fit. */
const TALL = { width: 1100, height: 1400 };
const LAPTOP = { width: 1366, height: 680 };

async function expectOutline(ui: Workbench, expected: readonly string[]): Promise<void> {
  const matches = async () => String(await ui.historyOutline()) === String(expected);
  await poll('History to change', matches).catch(() => {});
  assert.deepEqual(await ui.historyOutline(), expected);
}

describe('History @long', () => {
  let editor: WheelhouseEditor;
  let ui: Workbench;
  let chat: ChatPage;
  let second: EditorWindow;
  let multiRoot: EditorWindow;
  let client: string;
  let server: string;

  const folderSentToModel = () =>
    /<cwd>(.*?)<\/cwd>/.exec(JSON.stringify(editor.model.requests.at(-1)?.body.input))?.[1];

  before(async () => {
    editor = await launchWheelhouse({ viewport: TALL });
    ui = workbench(editor);
  });
  after(() => editor?.close());

  it('says what it is for while it is empty', async () => {
    chat = await newChat(editor);
    await editor.page.getByText('Your conversations with Codex are listed here').waitFor();
  });

  it('shows that a conversation runs, waits for you, is done or has failed', async () => {
    const held = gate();
    editor.model.push([held.step, escalatedExec('true')], text('The heron is grey.'), errors.contextWindow());
    await chat.send('Birds');
    await ui.historyRow('Birds, running').waitFor();
    held.open();
    await ui.historyRow('Birds, waiting for you').waitFor();
    await chat.answer('Allow');
    await ui.historyRow(/^Birds, (now|\d+ min)$/).waitFor();

    chat = await newChat(editor);
    await chat.send('Fish');
    await ui.historyRow('Fish, failed').waitFor();
    await expectOutline(ui, ['my 项目', '  Fish', '  Birds', 'Archived']);
  });

  it('finds a conversation by a word of a reply', async () => {
    await editor.runCommand('Wheelhouse: Search Conversations…');
    await ui.picker.getByRole('option', { name: /Fish/ }).waitFor();
    await ui.pickerInput.fill('walrus');
    await ui.picker.getByText('No conversations found').waitFor();
    await ui.pickerInput.fill('heron');
    await ui.picker.getByText('The heron is grey.').waitFor();
    assert.deepEqual(await ui.picker.locator('.quick-input-list .label-name').first().innerText(), 'Birds');
    assert.equal(await ui.picker.getByRole('option').count(), 1);

    await ui.pickerInput.press('Enter');
    await chat.waitForReply('The heron is grey.');
    // Wait for the chat to take the focus, or it would steal it from the next test's input box.
    await editor.webview('textarea:focus');
  });

  it('renames, pins and unpins', async () => {
    await ui.chooseUntilAccepted(ui.historyRow(/^Birds,/), 'Rename Conversation…', ui.pickerInput);
    await ui.pickerInput.fill(' ');
    await ui.picker.getByText('A name cannot be empty.').waitFor();
    await ui.pickerInput.fill('鸟 notes');
    await ui.pickerInput.press('Enter');
    await ui.chooseUntilAccepted(ui.historyRow(/^鸟 notes,/), 'Pin', ui.historyRow(/^Pinned/));
    await expectOutline(ui, ['Pinned', '  鸟 notes', 'my 项目', '  Fish', 'Archived']);

    await ui.chooseUntilAccepted(ui.historyRow(/^鸟 notes,/), 'Unpin', { hidden: ui.historyRow(/^Pinned/) });
    await ui.historyRow(/^Pinned/).waitFor({ state: 'detached' });
    await ui.historyRow(/^鸟 notes, (now|\d+ min)$/).waitFor();
  });

  it('archives a conversation, which stays readable, and restores it', async () => {
    const archived = chat.frame.getByText('This conversation is archived.');
    await ui.chooseUntilAccepted(ui.historyRow(/^鸟 notes,/), 'Archive Conversation', archived);
    await ui.historyRow(/^Archived/).click();
    await expectOutline(ui, ['my 项目', '  Fish', 'Archived', '  鸟 notes']);
    await chat.waitForReply('The heron is grey.');

    await ui.chooseUntilAccepted(ui.historyRow(/^鸟 notes,/), 'Restore', { hidden: archived });
    editor.model.push(text('So is the crane.'));
    await chat.send('And the crane?');
    await chat.waitForReply('So is the crane.');
    await ui.historyRow(/^Archived/).click();
    await expectOutline(ui, ['my 项目', '  鸟 notes', '  Fish', 'Archived']);
  });

  it('lets an empty window read a conversation that another window owns, and take it over', async () => {
    const held = gate();
    editor.model.push([held.step], text('Now over here.'));
    await chat.send('Think about owls');
    await held.reached;

    second = await editor.openWindow('');
    const secondUi = workbench(second);
    const secondChat = await newChat(second);
    await secondUi.historyRow(/^my 项目/).click();
    await secondUi.historyRow('鸟 notes, running').click();
    await secondChat.waitForText('Think about owls');
    await secondChat.frame.getByText('Open elsewhere: my 项目').waitFor();

    await secondChat.button('Take Over').click();
    await chat.frame.getByText('Open elsewhere: Empty window').waitFor();
    await secondChat.send('Go on here');
    await secondChat.waitForReply('Now over here.');
    await chat.waitForReply('Now over here.');
  });

  it('gives a conversation in an empty window a scratch folder, under “No project”', async () => {
    const secondChat = await newChat(second);
    await secondChat.frame.getByText('No project').waitFor();
    editor.model.push(text('Nothing here.'));
    await secondChat.send('Scratch');
    await secondChat.waitForReply('Nothing here.');

    assert.ok(folderSentToModel()?.startsWith(editor.dataDir), folderSentToModel());
    await expectOutline(workbench(second), [
      ...['No project', '  Scratch'],
      ...['my 项目', '  鸟 notes', '  Fish', 'Archived'],
    ]);
    await expectOutline(ui, ['my 项目', '  鸟 notes', '  Fish', 'No project', 'Archived']);
    await second.page.close();
  });

  it('starts a conversation in the active file’s folder of a multi-root workspace', async () => {
    [client, server] = [tempDir('client'), tempDir('server')];
    writeFileSync(join(client, 'page.txt'), '');
    writeFileSync(join(server, 'api.txt'), '');
    const file = join(tempDir(), 'both.code-workspace');
    writeFileSync(file, JSON.stringify({ folders: [{ path: client }, { path: server }] }));
    multiRoot = await editor.openWindow(file);
    const windowUi = workbench(multiRoot);
    await multiRoot.page.getByRole('treeitem', { name: 'api.txt' }).click();
    await windowUi.editorTab('api.txt').waitFor();

    const inServer = await newChat(multiRoot);
    await inServer.frame.getByRole('heading', { name: 'Work on server with Codex' }).waitFor();
    editor.model.push(text('On the server.'));
    await inServer.send('Where am I?');
    await inServer.waitForReply('On the server.');

    assert.equal(folderSentToModel(), server);
    assert.equal(await inServer.frame.locator('.composer-project').innerText(), 'server');
    await expectOutline(windowUi, ['server', '  Where am I?', 'No project', 'my 项目', 'Archived']);
  });

  it('asks before it undoes changes in both folders of that workspace', async () => {
    const dialog = multiRoot.page.locator('.monaco-dialog-box');
    const made = () => [client, server].map((folder) => existsSync(join(folder, 'made.txt')));
    for (const name of ['api.txt', 'page.txt']) {
      await workbench(multiRoot).openFile(name);
      const inFolder = await newChat(multiRoot);
      editor.model.push(exec(`echo ${name} > made.txt`), text('Made.'));
      await inFolder.send('Make a file');
      await inFolder.waitForReply('Made.');
      await inFolder.log.getByText('1 file changed', { exact: true }).waitFor();
    }
    await multiRoot.runCommand('Wheelhouse: Review All Unreviewed Files');
    await workbench(multiRoot).editorTab('Codex Changes (2 files)').waitFor();

    async function undoAll(answer: string): Promise<void> {
      await multiRoot.runCommand('Wheelhouse: Undo All Unreviewed Changes');
      await dialog.getByText('Undo Codex’s changes in 2 folders?').waitFor();
      for (const folder of ['client', 'server']) await dialog.getByText(`${folder}: 1 file`).waitFor();
      assert.deepEqual(made(), [true, true]);
      await dialog.getByRole('button', { name: answer, exact: true }).click();
      await dialog.waitFor({ state: 'detached' });
    }
    await undoAll('Cancel');
    await undoAll('Undo All');
    await poll('both files to go', () => !made().includes(true));
  });

  it('keeps half an edit of a queued message, and sends it only once it is saved', async () => {
    await editor.page.bringToFront();
    await editor.page.setViewportSize(LAPTOP);
    const held = gate();
    editor.model.push([held.step]);
    chat = await newChat(editor);
    await chat.send('Plan the invoices');
    await held.reached;
    await chat.button('Stop').waitFor();
    for (const message of ['Use the old rates', 'Then print them']) await chat.send(message);
    await chat.queue.first().getByRole('button', { name: 'Edit' }).click();
    const box = () => chat.frame.getByRole('textbox', { name: 'Queued text' });
    await editor.webview('[aria-label="Queued text"]:focus');
    await box().fill('Use the new');
    await chat.button('Stop').click();
    await chat.button('Resume').click();
    await chat.button('Resume').waitFor({ state: 'detached' });
    await editor.screenshot('queued-edit');
    assert.deepEqual(await violationsIn(chat.frame), []);

    await newChat(editor);
    await ui.historyRow(/^Plan the invoices,/).click();
    assert.equal(await box().inputValue(), 'Use the new');
    await editor.runCommand('View: Toggle Secondary Side Bar Visibility');
    await poll('the page to be destroyed', () => chat.frame.isDetached());
    await editor.runCommand('View: Toggle Secondary Side Bar Visibility');
    chat = await findChat(editor);
    assert.equal(await box().inputValue(), 'Use the new');

    editor.model.push(text('New rates.'), text('Printed.'));
    await box().fill('Use the new rates');
    await box().press('Enter');
    await chat.waitForReply('Printed.');
    const sent = ['Plan the invoices', 'Use the new rates', 'Then print them'];
    assert.deepEqual(userTexts(editor.model.requests.at(-1)!), sent);
  });

  it('keeps the goal’s form and the edit of a sent message when the page is reloaded', async () => {
    await chat.send('/goal Bill');
    await editor.webview('[aria-label="Objective"]:focus');
    await chat.frame.getByRole('textbox', { name: 'Objective' }).fill('Bill everyone');
    const first = chat.log.locator('[data-kind=user]').filter({ hasText: 'Plan the invoices' });
    await first.hover();
    await first.getByRole('button', { name: 'Edit message' }).click();
    await chat.frame.getByRole('textbox', { name: 'Edited text' }).fill('Plan the refunds');

    chat = await reloadChat(editor, chat);
    const objective = chat.frame.getByRole('textbox', { name: 'Objective' });
    assert.equal(await objective.inputValue(), 'Bill everyone');
    await objective.press('Escape');
    await editor.webview('[aria-label="Message"]:focus');
    assert.equal(
      await chat.frame.getByRole('textbox', { name: 'Edited text' }).inputValue(),
      'Plan the refunds',
    );
  });

  it('keeps the name and pin through that edit, and shows and restores the earlier version', async () => {
    await ui.chooseUntilAccepted(
      ui.historyRow(/^Plan the invoices,/),
      'Rename Conversation…',
      ui.pickerInput,
    );
    await ui.pickerInput.fill('Invoice Bug');
    await ui.pickerInput.press('Enter');
    const row = ui.historyRow(/^Invoice Bug,/);
    await ui.chooseUntilAccepted(row, 'Pin', ui.historyRow(/^Pinned/));
    editor.model.push(text('Refunds planned.'));
    await chat.frame.getByRole('textbox', { name: 'Edited text' }).press('Enter');
    await chat.waitForReply('Refunds planned.');
    await row.locator('.monaco-tl-twistie.collapsible').click();
    await ui.historyRow(/^Before editing/).waitFor();
    const outline = ['Pinned', '  Invoice Bug', '    Before editing “Plan the invoices”'];
    assert.deepEqual((await ui.historyOutline()).slice(0, 3), outline);

    await ui.historyRow(/^Before editing/).click();
    await chat.frame.getByText('This is an earlier version.').waitFor();
    await chat.waitForReply('Printed.');
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.screenshot('earlier-version');
    assert.equal(await chat.button(/^(Edit message|Fork after|Restore to before)/).count(), 0);
    assert.deepEqual(await violationsIn(chat.frame), []);
    await chat.button('Restore').click();
    await chat.input.waitFor();
    await chat.waitForReply('Printed.');

    await editor.runCommand('Wheelhouse: Search Conversations…');
    await ui.pickerInput.fill('refunds');
    await ui.picker.getByRole('option', { name: /Invoice Bug.*in an earlier version/ }).waitFor();
    assert.equal(await ui.picker.getByRole('option').count(), 1);
    await editor.screenshot('search-version');
    await ui.pickerInput.press('Enter');
    await chat.waitForReply('Refunds planned.');
  });

  it('keeps half an answer, and moves it to the message box when the question is withdrawn', async () => {
    const options = ['Euro', 'Yen'].map((label) => ({ label, description: label }));
    editor.model.push(ask([{ id: 'currency', header: 'Currency', question: 'Which currency?', options }]));
    chat = await newChat(editor);
    await chat.send('Convert the totals');
    const answer = chat.prompt.getByRole('textbox');
    await answer.pressSequentially('Swiss fr');
    await newChat(editor);
    await ui.historyRow(/^Convert the totals,/).click();
    assert.equal(await answer.inputValue(), 'Swiss fr');
    await chat.button('Stop').click();
    await chat.waitForDraft('Swiss fr');
  });
});
