// @slow
// The tests share one editor on a folder without Git, and each starts where the previous one ended.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ChatPage, findChat, newChat } from '../support/chat-page';
import { poll } from '../support/poll';
import { exec, gate, patch, text } from '../support/replies';
import { shellGate } from '../support/shell-gate';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const FILES = {
  'config.ini': '\ufeffport = 80\r\nhost = old',
  'gone.txt': 'Nobody needs this.\n',
  'old-name.txt': 'The same under any name.\n',
  'run.sh': 'echo run\n',
  'src/app.js': 'const answer = 41;\n',
};
const SHELL =
  "sed -i 's/old/new/' config.ini && rm gone.txt && mv old-name.txt new-name.txt && chmod +x run.sh";
const PATCH = '*** Update File: src/app.js\n@@\n-const answer = 41;\n+const answer = 42;';

describe('reviewing and undoing a turn', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;
  let original: object;
  let changed: object;

  const card = () => chat.log.getByRole('group', { name: 'Changed files' }).last();
  const press = (name: string) => card().getByRole('button', { name, exact: true }).click();
  const choose = (name: string) => chat.frame.getByRole('menuitem', { name, exact: true }).click();
  const waitForCard = (title: string) => card().getByText(title, { exact: true }).waitFor();
  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const clearNotifications = () => editor.runCommand('Notifications: Clear All Notifications');

  /** Every path with its mode and bytes. */
  function tree(): object {
    const entries = globSync('**', { cwd: editor.workspace }).map((name) => {
      const path = join(editor.workspace, name);
      const stats = statSync(path);
      return [name, [stats.mode, stats.isFile() && readFileSync(path, 'hex')]] as const;
    });
    return Object.fromEntries(entries);
  }

  before(async () => {
    editor = await launchWheelhouse({
      files: FILES,
      settings: { 'window.dialogStyle': 'custom' },
      viewport: { width: 1400, height: 1100 },
    });
    ui = workbench(editor);
    original = tree();
  });
  after(() => editor?.close());

  it('lists shell edits and patches in one card, which appears while the turn runs', async () => {
    const held = gate();
    editor.model.push(exec(SHELL), patch(PATCH), [held.step, text('All changed.')]);
    chat = await newChat(editor);
    await chat.send('Change everything');
    await waitForCard('5 files changed so far');
    held.open();
    await waitForCard('5 files changed');
    changed = tree();

    assert.equal(await card().getByRole('listitem').count(), 3);
    await press('Show 2 more');
    await card().getByRole('button', { name: 'Show fewer' }).waitFor();
    const labels = await card()
      .locator('li > button')
      .evaluateAll((all) => all.map((button) => button.firstChild?.textContent));
    assert.deepEqual(labels, [
      'config.ini, modified, 1 line added, 1 line removed',
      'gone.txt, deleted, 1 line removed',
      'new-name.txt, renamed from old-name.txt',
      'run.sh, permissions changed',
      'src/app.js, modified, 1 line added, 1 line removed',
    ]);
    assert.equal(await chat.log.locator('[data-kind=fileChange]').count(), 0);
  });

  it('opens a file’s diff, and all of the turn', async () => {
    await card()
      .getByRole('button', { name: /^src\/app/ })
      .click();
    await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await press('Review');
    for (const name of ['config.ini', 'gone.txt', 'new-name.txt', 'run.sh', 'app.js'])
      await editor.page.locator('.multiDiffEntry .header').getByText(name).first().waitFor();
    await press('More ways to review');
    await choose('Review Whole Conversation');
    await ui.editorTab('Changes in Conversation').waitFor();
    await editor.runCommand('View: Close All Editors');
  });

  it('has a menu for each file, by keyboard and by right click', async () => {
    await card().getByRole('button', { name: 'Actions for run.sh' }).press('Enter');
    await chat.frame.locator('[role=menuitem]:focus').press('End');
    await editor.page.keyboard.press('Enter');
    const copied = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await poll('the path', async () => (await copied()) === join(editor.workspace, 'run.sh'));

    await card()
      .getByRole('button', { name: /^run\.sh/ })
      .click({ button: 'right' });
    await choose('Open File');
    await ui.editorTab('run.sh').waitFor();
  });

  it('restores every byte and mode, still shows the undo after a reload, and redoes', async () => {
    await press('Undo');
    await waitForCard('Undone · 5 files');
    await ui.notification('Undid the changes to 5 files.').waitFor();
    assert.deepEqual(tree(), original);

    await editor.reloadWindow();
    chat = await findChat(editor);
    await waitForCard('Undone · 5 files');
    await card().locator('time').waitFor();
    await press('Redo');
    await waitForCard('5 files changed');
    assert.deepEqual(tree(), changed);
  });

  it('changes nothing on a conflict, shows it, and overwrites only when told to', async () => {
    writeFileSync(join(editor.workspace, 'src/app.js'), 'const answer = 43;\n');
    const edited = tree();
    await editor.runCommand('Wheelhouse: Undo Last Turn');
    await dialog().getByText('src/app.js has changed in the same place since.').waitFor();
    await dialog().getByRole('button', { name: 'Show Diff' }).click();
    await ui.editorTab('app.js (Now ↔ After Undo)').waitFor();
    assert.deepEqual(tree(), edited);

    await press('Undo');
    await dialog().getByRole('button', { name: 'Undo Anyway' }).click();
    await waitForCard('Undone · 5 files');
    assert.deepEqual(tree(), original);
    await ui.notification('Undid the changes').getByRole('button', { name: 'Redo' }).click();
    await waitForCard('5 files changed');
    assert.deepEqual(tree(), edited);
    await ui.notification('Redid the changes').getByRole('button', { name: 'Undo' }).click();
    await waitForCard('Undone · 5 files');
    assert.deepEqual(tree(), original);
    await press('Redo');
    await waitForCard('5 files changed');
    await clearNotifications();
  });

  it('shows each Keep and Undo on the card, whether made there or in the turn’s diff', async () => {
    editor.model.push(exec('for name in a b c; do echo $name > $name.txt; done'), text('Three more.'));
    await chat.send('Add three');
    await waitForCard('3 files changed');
    await press('Actions for a.txt');
    await choose('Undo');
    await card()
      .getByRole('button', { name: /^a\.txt.*undone$/ })
      .waitFor();
    await press('Actions for b.txt');
    await choose('Keep');
    await waitForCard('1 to review');
    await clearNotifications();
    await editor.screenshot('undo-card-decisions');

    await press('Review');
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Keep', exact: true }).click();
    await waitForCard('Reviewed');
    await card().getByRole('button', { name: 'Keep', exact: true }).waitFor({ state: 'detached' });
    await editor.runCommand('View: Close All Editors');
  });

  it('follows a rename in the Explorer', async () => {
    editor.model.push(exec('echo "// More" >> src/app.js'), text('One more.'));
    const before = readFileSync(join(editor.workspace, 'src/app.js'), 'utf8');
    const renamed = () => readFileSync(join(editor.workspace, 'src/main.js'), 'utf8');
    await chat.send('Add a comment');
    await waitForCard('1 file changed');
    await ui.openFile('app.js');
    await editor.runCommand('File: Reveal Active File in Explorer View');
    await editor.page
      .locator('.explorer-folders-view .monaco-list-row.focused', { hasText: 'app.js' })
      .waitFor();
    await editor.page.keyboard.press('F2');
    const name = editor.page.locator('.explorer-folders-view input');
    await name.fill('main.js');
    await name.press('Enter');
    await ui.editorTab('main.js').waitFor();
    await editor.page
      .locator('.activitybar')
      .getByRole('tab', { name: /^Wheelhouse/ })
      .click();
    chat = await findChat(editor);
    await press('Actions for src/main.js');
    await choose('Undo');
    await waitForCard('Undone');
    assert.equal(renamed(), before);
    await editor.runCommand('Wheelhouse: Redo');
    await card().getByRole('button', { name: 'Keep', exact: true }).waitFor();
    assert.equal(renamed(), `${before}// More\n`);
    await clearNotifications();
    await editor.runCommand('View: Close All Editors');
  });

  it('marks what changed during a background command, and asks before it undoes that', async () => {
    const { command, open } = shellGate();
    editor.model.push(exec('echo sure > sure.txt'), exec(command, { yield_time_ms: 250 }), text('Serving.'));
    await chat.send('Serve');
    await chat.waitForReply('Serving.');
    await waitForCard('1 file changed');
    await press('Keep');
    await waitForCard('Kept');
    writeFileSync(join(editor.workspace, 'mine.txt'), 'mine\n');
    open();
    await card()
      .getByRole('button', { name: /^mine\.txt.*perhaps not by Codex/ })
      .waitFor();
    await press('Undo');
    await dialog()
      .getByText(/ran in the background.*mine\.txt/)
      .waitFor();
    await editor.screenshot('undo-uncertain');
    await dialog().getByRole('button', { name: 'Undo Only the Rest' }).click();
    await ui.notification('Undid the changes to sure.txt.').waitFor();
    assert.deepEqual(
      ['mine.txt', 'sure.txt'].map((name) => name in tree()),
      [true, false],
    );
    await clearNotifications();
  });

  it('restores files and conversation to before a message, and redoes both', async () => {
    const earlier = tree();
    editor.model.push(exec('echo more > more.txt'), text('Added more.'));
    await chat.send('Add more');
    await waitForCard('1 file changed');
    const later = tree();

    await chat.button('Restore to before this message').last().click();
    await choose('Files and Conversation');
    await chat.waitForDraft('Add more');
    await chat.log.getByText('Added more.').waitFor({ state: 'detached' });
    await ui.notification('Restored the conversation.').waitFor();
    assert.deepEqual(tree(), earlier);

    await editor.runCommand('Wheelhouse: Redo');
    await chat.waitForReply('Added more.');
    await waitForCard('1 file changed');
    assert.deepEqual(tree(), later);
  });

  it('holds a queued message while it is edited, although the turn ends', async () => {
    const held = gate();
    editor.model.push([held.step, text('First done.')], text('Second done.'));
    await chat.send('First');
    await held.reached;
    await chat.button('Stop').waitFor();
    await chat.send('Second');
    await chat.queue.getByRole('button', { name: 'Edit' }).click();
    await chat.frame.getByRole('textbox', { name: 'Queued text' }).fill('Second, but better');
    held.open();
    await chat.waitForReply('First done.');
    await chat.button('Save').click();
    await chat.waitForReply('Second done.');
    assert.equal(await chat.userMessages.last().textContent(), 'Second, but better');
  });

  it('has Codex review a commit, once there is a repository', async () => {
    await editor.runCommand('Wheelhouse: Ask Codex to Review…');
    await ui.notification('needs a Git repository').waitFor();

    const identity = [
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgSign=false',
    ];
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'The first commit']])
      execFileSync('git', [...identity, ...args], { cwd: editor.workspace, stdio: 'ignore' });
    editor.model.push(text('Nothing to object to.'));
    await editor.runCommand('Wheelhouse: Ask Codex to Review…');
    await ui.picker.getByText('A Commit…').click();
    await ui.picker.getByText('The first commit').click();
    await chat.waitForText('Nothing to object to.');
  });
});
