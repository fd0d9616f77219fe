// @slow
// The tests share one editor, and follow one worktree from start to end.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { type ChatPage, newChat } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import { git, initRepository } from '../support/git';
import { poll } from '../support/poll';
import { exec, text } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const FILES = {
  'a.txt': 'old\n',
  '.gitignore': '.env\nbuilt\nonline\n',
  '.env': 'KEY=1\n',
  '.codex/wheelhouse/worktree.json':
    '// Ours\n{ "copy": [".env"], "setup": "cat online && cp .env built" }\n',
};

describe('Branches and worktrees', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;
  let worktree: string;

  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const press = (name: string) => dialog().getByRole('button', { name, exact: true }).click();
  const inMain = (path = 'a.txt') => readFileSync(join(editor.workspace, path), 'utf8');
  const choose = (name: RegExp) => ui.picker.getByRole('option', { name }).click();

  before(async () => {
    // Match the desktop: code-server would auto-save a merge, and then ask before closing it.
    editor = await launchWheelhouse({ files: FILES, settings: { 'files.autoSave': 'off' } });
    ui = workbench(editor);
    initRepository(editor.workspace);
    git(editor.workspace, 'branch', 'feature/search');
  });
  after(() => editor?.close());

  it('searches for a branch and switches to it, or creates one', async () => {
    chat = await newChat(editor);
    await chat.button('Branch: main').click();
    await ui.picker.getByRole('option', { name: /feature\/search/ }).waitFor();
    await editor.screenshot('worktrees-branches');
    await ui.pickerInput.fill('sear');
    await ui.picker.getByRole('option', { name: /Create a branch, sear/ }).waitFor();
    await ui.pickerInput.press('Enter');
    await chat.button('Branch: feature/search').click();
    await ui.picker.getByRole('option', { name: /feature\/search, current/ }).waitFor();
    await ui.pickerInput.fill('fix/it');
    await choose(/Create a branch, fix\/it/);
    await chat.button('Branch: fix/it').waitFor();
  });

  it('moves the draft to a new worktree, and asks before its setup', async () => {
    await chat.input.fill('Change it');
    await chat.button('Branch: fix/it').click();
    await choose(/Start in a new worktree/);
    await dialog().getByText('cat online && cp .env built').waitFor();
    await editor.screenshot('worktrees-approve');
    await press('Run');
    await chat.button(/^Worktree: /).waitFor();
    await chat.waitForDraft('Change it');
    worktree = join(editor.dataDir, 'worktrees', 'change-it');
  });

  it('holds a message until the setup has passed, and runs its turn in the worktree', async () => {
    await chat.frame.getByText(/failed with exit code 1/).waitFor();
    editor.model.push(exec('cat built > a.txt'), text('Changed.'));
    await chat.input.press('Enter');
    await ui.historyRow('Change it, 1 unsent · worktree').waitFor();
    await editor.screenshot('worktrees-unfinished');
    writeFiles(worktree, { online: '' });
    await chat.button('Run Setup').click();
    await chat.waitForReply('Changed.');
    assert.equal(readFileSync(join(worktree, 'a.txt'), 'utf8'), 'KEY=1\n');
    assert.equal(git(editor.workspace, 'status', '--short'), '');
    await ui.historyRow(/^Change it, (now|\d+ min) · worktree$/).waitFor();
    assert.deepEqual(await ui.historyOutline(), ['my 项目', '  Change it', 'Archived']);
  });

  it('names what is only in the worktree before removing it', async () => {
    await editor.page.setViewportSize({ width: 1366, height: 680 });
    writeFiles(worktree, { '.env': 'KEY=2\n' });
    await editor.runCommand('Wheelhouse: Remove Worktree…');
    await dialog()
      .getByText(/only here:\s*a\.txt[^]*differ from the main checkout: \.env/)
      .waitFor();
    await editor.screenshot('worktrees-remove');
    await press('Cancel');
  });

  it('names the files and the branch before an apply, offers a review, and undoes the apply', async () => {
    await chat.button(/^Worktree: /).click();
    await ui.picker.getByRole('option', { name: /Apply to the main checkout/ }).waitFor();
    await editor.screenshot('worktrees-menu');
    await choose(/Apply to the main checkout/);
    await dialog().getByText('Apply 1 file to fix/it in my 项目?').waitFor();
    await dialog()
      .getByText(/a\.txt \(modified\)[^]*Ignored files, not applied: \.env/)
      .waitFor();
    assert.equal(inMain(), 'old\n');
    await press('Apply');
    await ui.notification('Applied a.txt to fix/it').getByRole('button', { name: 'Review' }).waitFor();
    assert.equal(inMain(), 'KEY=1\n');
    await editor.screenshot('worktrees-applied');
    await ui.notification('Applied a.txt').getByRole('button', { name: 'Undo' }).click();
    await ui.notification('Undid the apply').getByRole('button', { name: 'Redo' }).click();
    await ui.notification('Redid the apply').waitFor();

    writeFiles(editor.workspace, { 'a.txt': 'later\n' });
    await editor.runCommand('Wheelhouse: Undo Apply of Worktree…');
    await choose(/1 file/);
    await press('Undo Anyway');
    // VS Code shows no toast for a fourth notification within 800 ms, and an idle machine is that fast.
    await editor.runCommand('Notifications: Show Notifications');
    await editor.page.locator('.notifications-center').getByText('Undid the apply').waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
    assert.equal(inMain(), 'old\n');
  });

  it('opens the merge editor for a conflict, and writes nothing until that is complete', async () => {
    await editor.runCommand('Notifications: Clear All Notifications');
    const many = Array.from({ length: 12 }, (_, index) => [`src/components/file-${index}.ts`, '']);
    writeFiles(worktree, { ...Object.fromEntries(many), 'logo.bin': '\0theirs' });
    writeFiles(editor.workspace, { 'a.txt': 'mine\n', 'logo.bin': '\0mine' });
    await editor.runCommand('Wheelhouse: Apply Worktree to Main Checkout');
    await dialog()
      .getByText(/a\.txt \(conflict\)/)
      .waitFor();
    await editor.screenshot('worktrees-conflict');
    await press('Show All');
    await ui.picker.getByRole('option', { name: /file-0/ }).waitFor();
    await ui.pickerInput.press('Escape');
    await press('Resolve Conflicts');
    const mergeEditor = editor.page.locator('.merge-editor');
    await mergeEditor.getByText('1 Conflict Remaining').waitFor();
    await editor.screenshot('worktrees-merge');

    await editor.runCommand('View: Revert and Close Editor');
    await ui.notification('nothing has been applied').getByRole('button', { name: 'Reopen' }).click();
    assert.equal(git(editor.workspace, 'status', '--short'), ' M a.txt\n?? logo.bin');
    await mergeEditor.getByText('Accept Worktree', { exact: true }).click();
    await mergeEditor.getByText(/^(Accept|Append) Main checkout$/).click();
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Complete Merge' }).click();
    await press('Keep Mine');
    await dialog()
      .getByText(/a\.txt \(conflict, as you merged it\)/)
      .waitFor();
    await editor.screenshot('worktrees-resolved');
    assert.equal(inMain(), 'mine\n');
    await press('Apply');
    await ui.notification('Applied 13 files').waitFor();
    assert.deepEqual([inMain(), inMain('logo.bin')], ['KEY=1\nmine\n', '\0mine']);
  });

  it('reviews only what an apply wrote, with a rename as one file', async () => {
    await editor.runCommand('Notifications: Clear All Notifications');
    renameSync(join(worktree, '.codex/wheelhouse/worktree.json'), join(worktree, 'moved.json'));
    await editor.runCommand('Wheelhouse: Apply Worktree to Main Checkout');
    await dialog().getByText('Apply 1 file to').waitFor();
    await dialog().getByText('moved.json (renamed from .codex/wheelhouse/worktree.json)').waitFor();
    await press('Apply');
    await ui.notification('Applied moved.json').getByRole('button', { name: 'Review' }).click();
    await ui.editorTab('Codex Changes (1 file)').waitFor();
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Undo', exact: true }).click();
    await dialog().getByText('The changes to 1 file may not be Codex’s').waitFor();
    await dialog().getByText('perhaps by you: moved.json').waitFor();
    await press('Undo');
    await ui.notification('Undid the changes to .codex/wheelhouse/worktree.json').waitFor();
    assert.equal(inMain(), 'KEY=1\nmine\n');
    await editor.runCommand('View: Close All Editors');
  });

  it('removes the worktree, and restores it', async () => {
    await editor.runCommand('Wheelhouse: Remove Worktree…');
    await press('Remove');
    await chat.frame.getByText('This conversation’s worktree is gone.').waitFor();
    await poll('the worktree to go', () => !existsSync(worktree));
    await ui.historyRow(/^Change it, .* · worktree removed$/).waitFor();
    await editor.screenshot('worktrees-gone');
    await chat.button('Restore Worktree').click();
    await ui.notification('Restored the worktree').waitFor();
    await chat.button(/^Worktree: /).waitFor();

    await editor.runCommand('Wheelhouse: Remove Worktree…');
    await press('Remove');
    await chat.button('Restore Worktree').waitFor();
    await editor.runCommand('Wheelhouse: New Conversation in Worktree');
    await ui.historyRow(/^Change it, .* · worktree removed$/).waitFor();
    await chat.frame.getByText(/failed with exit code 1/).waitFor();
    await editor.runCommand('Wheelhouse: Restore Removed Worktree…');
    await choose(/change-it, Removed/);
    await poll('the worktree to return', () => existsSync(worktree));
    assert.equal(readFileSync(join(worktree, '.env'), 'utf8'), 'KEY=2\n');
  });

  it('offers the worktrees by name, state and age, with the work that can be taken first', async () => {
    writeFiles(worktree, { 'more.txt': '' });
    await editor.runCommand('Wheelhouse: New Conversation in Worktree');
    await chat.button('Worktree: my-项目-2').getByText('my-项目-2').waitFor();
    await chat.frame.getByText(/failed with exit code 1/).waitFor();
    await editor.runCommand('Wheelhouse: Remove Worktree…');
    await press('Remove');
    await chat.button('Restore Worktree').waitFor();
    await editor.runCommand('Wheelhouse: Open Worktree in New Window');
    const options = ui.picker.getByRole('option');
    await options.filter({ hasText: 'Not set up' }).waitFor();
    await editor.screenshot('worktrees-picker');
    assert.match(await options.first().innerText(), /change-it[^]*not applied · (now|\d+ min)[^]*Change it/);
    await ui.pickerInput.press('Escape');
  });

  it('checks the worktree file against its schema', async () => {
    writeFiles(editor.workspace, { '.codex/wheelhouse/worktree.json': '// Ours\n{ "stup": "npm ci" }\n' });
    await editor.runCommand('Wheelhouse: Configure Worktree Setup');
    await editor.page.locator('.monaco-editor .squiggly-warning').first().waitFor({ state: 'attached' });
    assert.equal(await editor.page.locator('.monaco-editor .squiggly-error').count(), 0);
  });
});
