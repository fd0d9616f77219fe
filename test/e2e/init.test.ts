// @slow
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { newChat } from '../support/chat-page';
import * as project from '../support/gated-project';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';

describe('A project without a profile', () => {
  let editor: WheelhouseEditor;
  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const profile = () => join(editor.workspace, project.PROFILE_FILE);

  before(async () => {
    const files = {
      Makefile: '.PHONY: test\nlint:\n\tno-such-linter\ncheck:\n\ttrue\ntest:\n\tnode --test\n',
      [project.TEST_FILE]: project.SUM_TESTS,
      [project.SOURCE_FILE]: project.sumOf('a - b'),
    };
    editor = await launchWheelhouse({ files, script: project.plans(project.FIX_TASK) });
  });
  after(() => editor?.close());

  it('gets one from Create Verification Profile, which says how each check did', async () => {
    await editor.runCommand('Wheelhouse: Create Verification Profile');
    await dialog().getByText('Cannot run, left out: make lint').waitFor();
    await dialog().getByRole('button', { name: 'OK' }).click();
    assert.doesNotMatch(readFileSync(profile(), 'utf8'), /lint/);
    rmSync(profile());
  });

  it('starts a run after one confirmation, which shows the tried checks', async () => {
    const chat = await newChat(editor);
    await chat.input.fill('Make the sum right');
    await chat.button('Start Gated Run').click();
    await dialog()
      .getByText(/Red: make test[^]*Green: make check[^]*“Start, Allowing Existing Failures”/)
      .waitFor();
    await editor.screenshot('init-start');
    assert.equal(existsSync(profile()), false);
    await dialog().getByRole('button', { name: 'Plan Only' }).click();
    await chat.frame.getByRole('heading', { name: 'Make the sum right' }).waitFor();
    assert.match(readFileSync(profile(), 'utf8'), /"make-test"/);
  });
});
