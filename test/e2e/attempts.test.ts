// @slow
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { WORKTREE_FILE } from '../../src/shared/checkout';
import {
  agentByModel,
  CLAMP_PROJECT,
  OBJECTIVE,
  WORK,
  type Work,
} from '../services/automation/attempts/attempts-fixture';
import { tabTo, violationsIn } from '../support/accessibility';
import { writeFiles } from '../support/codex-fixture';
import { gatedProjectFiles, SOURCE_FILE } from '../support/gated-project';
import { git, initRepository } from '../support/git';
import { gate } from '../support/replies';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

describe('Several attempts in the editor @long', function () {
  this.timeout(600_000);
  let editor: WheelhouseEditor;
  after(() => editor?.close());

  it('are shown side by side while they run, can be compared, and the chosen one becomes a branch', async () => {
    const [held, marks] = [gate(), tempDir()];
    const works: Work[] = ['partial', 'whole', 'held'];
    const workOf = (request: unknown) => works[Number(/attempt-(\d)-/.exec(JSON.stringify(request))![1]) - 1];
    const agent = agentByModel((work) => (work === 'whole' ? held.step : []));
    editor = await launchWheelhouse({
      files: {
        ...gatedProjectFiles(CLAMP_PROJECT),
        [WORKTREE_FILE]: JSON.stringify({ setup: `touch "${marks}/ran"` }),
      },
      viewport: { width: 1366, height: 680 },
      script: (request, index) =>
        agent({ ...request, body: { ...request.body, model: workOf(request.body) } }, index),
    });
    const { page, workspace } = editor;
    initRepository(workspace);
    git(workspace, 'config', 'user.name', 'Ada');
    git(workspace, 'config', 'user.email', 'ada@example.com');
    const ui = workbench(editor);
    const confirm = (name: string) =>
      page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true }).click();
    const choose = (name: RegExp) => ui.picker.getByRole('option', { name }).click();

    await editor.runCommand('Wheelhouse: Start Gated Run');
    await ui.picker.getByPlaceholder('Objective').fill(OBJECTIVE);
    await ui.pickerInput.press('Enter');
    await choose(/Tasks/);
    await choose(/fix/);
    await choose(/Several attempts/);
    await confirm('Start');
    await ui.picker.getByText('Start 3 Attempts').waitFor();
    await editor.screenshot('attempts-start');
    await choose(/Start 3 Attempts/);
    await confirm('Run');

    let view = await editor.webview('.attempts');
    const card = (number: number) => view.getByRole('region', { name: `Attempt ${number}` });
    const long = { timeout: 240_000 };
    await card(1).getByText('Passed', { exact: true }).waitFor(long);
    await card(2).getByText('Implementing').waitFor(long);
    await editor.screenshot('attempts-running');
    held.open();
    await ui.notification('Attempt 2 won because it fails none').waitFor(long);
    assert.ok(existsSync(join(marks, 'ran')));
    await card(1).getByText('passes 1 of 2').waitFor();
    await card(3).getByText('Held', { exact: true }).waitFor();
    assert.equal(await view.getByRole('button', { name: /^Choose/ }).count(), 1);
    await editor.screenshot('attempts-won');
    assert.equal(await ui.notification('Gated run').count(), 0);
    await editor.runCommand('Notifications: Clear All Notifications');
    assert.deepEqual(await violationsIn(view), []);

    await view.getByRole('button', { name: 'Compare' }).click();
    await page
      .locator('.multiDiffEditor')
      .getByText(/Math\.max/)
      .first()
      .waitFor();
    await editor.screenshot('attempts-compare');
    await ui.editorTab('Attempts:').click();
    view = await editor.webview('.attempts');

    for (const [theme, kind] of [
      ['Visual Studio Dark', 'dark'],
      ['Default High Contrast', 'high-contrast'],
    ]) {
      writeFiles(workspace, { '.vscode/settings.json': JSON.stringify({ 'workbench.colorTheme': theme }) });
      await view.locator(`body.vscode-${kind}`).waitFor();
      assert.deepEqual(await violationsIn(view), []);
      await editor.screenshot(`attempts-${kind}`);
    }
    await view.evaluate(() => (document.body.style.width = '300px'));
    assert.equal(await view.locator('#root').evaluate((root) => root.scrollWidth - root.clientWidth), 0);
    await editor.screenshot('attempts-narrow');

    await view.getByRole('combobox', { name: 'Right side' }).focus();
    await tabTo(view, /^Choose attempt 1/, 'Tab');
    await page.keyboard.press('Enter');
    await view.getByText('You chose attempt 1').waitFor();
    await tabTo(view, /^Create Branch/, 'Tab');
    await page.keyboard.press('Enter');
    await ui.picker.getByPlaceholder('Branch name').fill('clamp');
    await ui.pickerInput.press('Enter');
    await card(2).getByText('Abandoned').waitFor();
    assert.equal(`${git(workspace, 'show', `clamp:${SOURCE_FILE}`)}\n`, WORK.partial[SOURCE_FILE]);
    assert.equal(git(workspace, 'status', '--porcelain'), '?? .vscode/');

    await editor.reloadWindow();
    view = await editor.webview('.attempts');
    await view.getByText(/branch clamp/).waitFor();
    await editor.screenshot('attempts-taken');
  });
});
