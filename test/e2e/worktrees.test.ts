// The tests share one editor, and follow one worktree from start to end.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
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
  const choose = (name: RegExp) => ui.picker.getByRole('option', { name }).click();

  before(async () => {
    editor = await launchWheelhouse({ files: FILES });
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
    const root = join(editor.dataDir, 'worktrees');
    worktree = join(
      root,
      readdirSync(root).find((name) => !name.endsWith('.log'))!,
    );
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

  it('warns of unapplied work, applies it, and removes the worktree', async () => {
    await editor.runCommand('Wheelhouse: Remove Worktree…');
    await dialog()
      .getByText(/has not been applied[^]*a\.txt/)
      .waitFor();
    await press('Cancel');
    await chat.button(/^Worktree: /).click();
    await ui.picker.getByRole('option', { name: /Apply to the main checkout/ }).waitFor();
    await editor.screenshot('worktrees-menu');
    await choose(/Apply to the main checkout/);
    await ui.notification('Applied a.txt').getByRole('button', { name: 'Remove Worktree' }).click();
    assert.equal(readFileSync(join(editor.workspace, 'a.txt'), 'utf8'), 'KEY=1\n');
    await press('Remove');
    await chat.frame.getByText('This conversation’s worktree is gone.').waitFor();
    await poll('the worktree to go', () => !existsSync(worktree));
    await ui.historyRow(/^Change it, .* · worktree removed$/).waitFor();
    await editor.screenshot('worktrees-gone');
  });

  it('checks the worktree file against its schema', async () => {
    writeFiles(editor.workspace, { '.codex/wheelhouse/worktree.json': '// Ours\n{ "stup": "npm ci" }\n' });
    await editor.runCommand('Wheelhouse: Configure Worktree Setup');
    await editor.page.locator('.monaco-editor .squiggly-warning').first().waitFor({ state: 'attached' });
    assert.equal(await editor.page.locator('.monaco-editor .squiggly-error').count(), 0);
  });
});
