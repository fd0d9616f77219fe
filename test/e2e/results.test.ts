// @slow
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { newChat } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import { git, initRepository } from '../support/git';
import { poll } from '../support/poll';
import { escalatedExec } from '../support/replies';
import { installGh, PULL_REQUEST_URL } from '../support/scripted-gh';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const { SOURCE_FILE, sumOf } = project;

describe('A run in a worktree', () => {
  let editor: WheelhouseEditor;
  after(() => editor?.close());

  it('shows what it waits for, and ends in a branch, a pull request and the checkout', async () => {
    const [gh, remote] = [installGh(), tempDir()];
    editor = await launchWheelhouse({
      files: project.gatedProjectFiles(),
      viewport: { width: 1366, height: 680 },
      env: { PATH: gh.folder + delimiter + process.env.PATH },
      script: [escalatedExec('true'), ...project.rightAttempt()],
    });
    const { page, workspace } = editor;
    initRepository(workspace);
    git(remote, 'init', '--bare');
    git(workspace, 'remote', 'add', 'origin', remote);
    git(workspace, 'config', 'user.name', 'Ada');
    git(workspace, 'config', 'user.email', 'ada@example.com');
    writeFiles(workspace, { 'draft.md': 'Mine\n' });
    const [ui, chat] = [workbench(editor), await newChat(editor)];
    const dialog = page.locator('.monaco-dialog-box');
    const confirm = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
    const choose = (name: RegExp) => ui.picker.getByRole('option', { name }).click();
    const card = chat.frame.getByRole('region', { name: 'Gated run' });
    const press = (name: string) => card.getByRole('button', { name, exact: true }).click();
    const source = () => readFileSync(join(workspace, SOURCE_FILE), 'utf8');

    await chat.pick('Access', /Read only/);
    await chat.input.fill('Make the sum right');
    await chat.button('Start Gated Run').click();
    await choose(/Tasks/);
    await choose(/fix/);
    await ui.picker.getByPlaceholder('Where should Codex work?').waitFor();
    await editor.screenshot('results-place');
    await ui.pickerInput.press('Enter');
    await dialog.getByText(/chat is read-only[^]*uncommitted changes to 1 file/).waitFor();
    await editor.screenshot('results-start');
    await confirm('Start');

    await card.getByRole('status').getByText('Waiting for you').waitFor();
    await page.getByRole('button', { name: 'Gated run Make the sum right: Waiting for you' }).waitFor();
    await editor.screenshot('results-waiting');
    await chat.frame.getByRole('button', { name: 'Allow', exact: true }).click();

    const passed = ui.notification('passed, proved by 1 test');
    await passed.getByRole('button', { name: 'Create Pull Request' }).waitFor();
    await editor.screenshot('results-passed');
    await passed.getByRole('button', { name: 'Review' }).click();
    await page
      .locator('.multiDiffEditor')
      .getByText(/a\s\+\sb/)
      .first()
      .waitFor();

    await press('Create Branch');
    await ui.picker.getByPlaceholder('Branch name').fill('main');
    await ui.picker.getByText('main exists already').waitFor();
    await ui.pickerInput.fill('fix/sum');
    await ui.pickerInput.press('Enter');
    await card.getByText('Committed to the branch fix/sum.').waitFor();
    assert.deepEqual([source(), git(remote, 'branch')], [sumOf('a - b'), '']);

    await press('Create Pull Request');
    await confirm('Push and Create');
    await card.getByText(PULL_REQUEST_URL).waitFor();
    assert.equal(git(remote, 'diff', '--name-only', 'fix/sum~', 'fix/sum'), SOURCE_FILE);

    await press('Apply');
    await confirm('Apply');
    await card.getByText('Applied to the checkout.').waitFor();
    await poll('the applied file', () => source() === sumOf('a + b'));
    await page.getByRole('button', { name: 'Runs Section' }).click();
    await page.getByRole('treeitem', { name: /^Make the sum right, Passed.*pull request/ }).waitFor();
    await editor.screenshot('results-taken');
  });
});
