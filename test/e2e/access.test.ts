// @slow
// The tests share one editor, whose user already has a Codex home.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { violationsIn } from '../support/accessibility';
import { findChat, newChat, type ChatPage } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import { writeCodexHome } from '../support/codex-home';
import * as gated from '../support/gated-project';
import { initRepository } from '../support/git';
import { poll } from '../support/poll';
import { escalatedExec, exec, text } from '../support/replies';
import { lastOutput } from '../support/scripted-model';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

describe('The user’s own Codex set-up in the editor @long', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;
  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const press = (name: string) => dialog().getByRole('button', { name, exact: true }).click();

  before(async () => {
    const files = {
      'private/x': 'HIDDEN',
      '.codex/config.toml': 'developer_instructions = "From the project."\n',
    };
    const checks = [{ id: 'ok', command: ['node', '--version'] }];
    editor = await launchWheelhouse({
      files: gated.gatedProjectFiles({ files, checks }),
      viewport: { width: 1366, height: 680 },
    });
    ui = workbench(editor);
    initRepository(editor.workspace);
    rmSync(editor.codexHome, { recursive: true });
    const own = writeCodexHome(join(editor.home, '.codex'), editor.model.url, {
      top: 'default_permissions = "careful"',
      provider: 'requires_openai_auth = true',
      tables:
        '[permissions.careful]\nextends = ":workspace"\ndescription = "Keeps out of private/"\nfilesystem = { ":workspace_roots" = { private = "deny" } }',
    });
    writeFiles(own, { 'auth.json': '{ "OPENAI_API_KEY": "sk-own-key" }' });
  });
  after(() => editor?.close());

  it('switches to the user’s Codex home and login with one click', async () => {
    chat = await newChat(editor);
    await chat.frame.getByText('Use your Codex login and history?').waitFor();
    assert.equal(await chat.frame.getByText('Sign in to Codex').count(), 0, 'one step at a time');
    await editor.screenshot('access-own-home');
    const isInSight = await chat.frame
      .locator('vscode-button', { hasText: 'Use My Codex Home' })
      .evaluate((button) => {
        const { left, width, bottom } = button.getBoundingClientRect();
        return button.contains(document.elementFromPoint(left + width / 2, bottom - 3));
      });
    assert.ok(isInSight, 'without scrolling');

    const reloaded = editor.page.waitForEvent('load');
    await chat.button('Use My Codex Home').click();
    await reloaded;
    chat = await findChat(editor);
    editor.model.push(exec('cat private/x'), text('It is closed.'));
    await chat.send('Read it');
    await chat.waitForReply('It is closed.');
    assert.equal(editor.model.requests[0]!.headers.authorization, 'Bearer sk-own-key');
    assert.match(lastOutput(editor.model), /Permission denied/);
    // The editor trusts the workspace.
    assert.match(JSON.stringify(editor.model.requests[0]!.body), /From the project/);
  });

  it('lists the user’s permission profile in the access picker, and selects it', async () => {
    await chat.button('Access: careful').click();
    await chat.frame
      .getByRole('menuitemradio', { name: /^careful Keeps out of private/, checked: true })
      .waitFor();
    await editor.screenshot('access-picker');
    await chat.frame.getByRole('menuitemradio', { name: /^Auto-review/ }).click();
    await chat.button('Access: Auto-review').waitFor();
  });

  it('overrules a denial of the automatic review', async () => {
    const command = `touch '${join(editor.home, 'outside')}'`;
    const verdict = (outcome: string) =>
      text(JSON.stringify({ outcome, risk_level: 'high', rationale: 'It leaves the project.' }));
    editor.model.push(escalatedExec(command), verdict('deny'), text('I may not.'));
    await chat.send('Go outside');
    await chat.waitForReply('I may not.');
    assert.equal(await chat.log.locator('.denied-action').textContent(), command);
    assert.deepEqual(await violationsIn(chat.frame), []);
    await editor.screenshot('access-denied');
    editor.model.push(escalatedExec(command), verdict('allow'), text('Now it is done.'));
    await chat.button('Allow Anyway').click();
    await chat.waitForReply('Now it is done.');
    assert.ok(existsSync(join(editor.home, 'outside')));
  });

  it('asks before it applies a worktree whose change to a test nobody has accepted', async () => {
    chat = await newChat(editor);
    await editor.runCommand('Wheelhouse: New Conversation in Worktree');
    await chat.button(/^Worktree: /).waitFor();
    editor.model.push(...gated.writes({ [gated.TEST_FILE]: '// Nothing.\n' }));
    await chat.input.fill('Make it pass');
    await chat.button(/Gated Run/).click();
    for (const name of [/default/, /fix/]) await ui.picker.getByRole('option', { name }).click();
    await press('Start');
    chat = await findChat(editor);
    await chat.frame.getByText('Held', { exact: true }).first().waitFor();

    const original = () => readFileSync(join(editor.workspace, gated.TEST_FILE), 'utf8');
    await editor.runCommand('Wheelhouse: Apply Worktree to Main Checkout');
    await press('Apply');
    await dialog().getByText(`The test ${gated.TEST_FILE} was changed.`).waitFor();
    await editor.screenshot('access-apply-undecided');
    assert.equal(original(), gated.SUM_TESTS);
    await press('Apply Anyway');
    await poll('the change to arrive', () => original() === '// Nothing.\n');
  });
});
