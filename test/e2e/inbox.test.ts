// @slow
// The tests share one editor, and each goes on from the one before.
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChat } from '../support/chat-page';
import { reportsBlocker, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { startNotifyServer, type NotifyServer } from '../support/notify-server';
import { poll } from '../support/poll';
import { escalatedExec } from '../support/replies';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

describe('The inbox', function () {
  this.timeout(180_000);
  let editor: WheelhouseEditor;
  let server: NotifyServer;

  const row = (name: RegExp) =>
    editor.page.getByRole('tree', { name: /Inbox/ }).getByRole('treeitem', { name });
  const status = () => editor.page.locator('.statusbar').getByRole('button', { name: /^Inbox: 1 item/ });
  const dialog = (name: string) => editor.page.locator('.monaco-dialog-box').getByRole('button', { name });

  before(async () => {
    server = await startNotifyServer();
    const settings = { 'wheelhouse.inbox.notifyUrl': server.url };
    editor = await launchWheelhouse({ settings, viewport: { width: 1366, height: 680 } });
  });
  after(() => {
    server?.close();
    return editor?.close();
  });

  it('shows another project’s approval in an idle window, and has it answered in the chat', async () => {
    const project = writeGatedProject(join(tempDir(), 'shop'));
    editor.model.push(escalatedExec('echo yes > proof.txt'), ...reportsBlocker('The registry is down'));
    const launcher = join(editor.dataDir, 'bin', 'wheelhouse');
    await poll('activation', () => existsSync(launcher), 90_000);
    assert.equal(existsSync(join(editor.dataDir, 'wheelhouse.db')), false);
    const args = ['run', '--objective', 'Fix the sum', '--tasks', TEMPLATE_FILE, '--on-approval', 'wait'];
    const running = execa(launcher, args, { cwd: project.folder, env: editor.env, reject: false });
    await status().click();
    await row(/^Approval: Fix the sum, shop/).waitFor();
    await server.received(1);
    await editor.screenshot('inbox-approval');
    await row(/^Review and Answer/).click();
    await (await findChat(editor)).frame.getByRole('button', { name: 'Allow', exact: true }).click();
    assert.equal((await running).exitCode, 3);
    assert.deepEqual(await server.received(2), [
      'Codex asks for approval in shop: Fix the sum',
      'A run is blocked in shop: Fix the sum',
    ]);
  });

  it('counts it as a window opens, asks before it runs that project’s code, and clears everywhere', async () => {
    const second = await editor.openWindow();
    const badge = second.page.getByRole('tab', { name: /Inbox.*1 item waits for you/ });
    await badge.waitFor();

    await status().click();
    await row(/^Unblock and Resume/).click();
    await dialog('Trust and Continue').waitFor();
    await editor.screenshot('inbox-trust');
    await dialog('Cancel').click();
    await row(/^Dismiss/).click();
    await badge.waitFor({ state: 'detached' });
    await editor.page.locator('.welcome-view').getByRole('button', { name: 'Start Gated Run' }).waitFor();
    assert.equal(await status().count(), 0);

    await editor.runCommand('Wheelhouse: Send Test Notification');
    await workbench(editor).notification('The test message was sent.').waitFor();
    await editor.screenshot('inbox-empty');
    assert.match(server.posts[2]!.body, /^This is a test/);
  });

  it('has left only the server’s name in the settings', () => {
    const settings = globSync('*/settings.json', { cwd: editor.userData })
      .map((path) => readFileSync(join(editor.userData, path), 'utf8'))
      .join();
    assert.doesNotMatch(settings, /private-topic/);
    assert.ok(settings.includes(`${server.origin}/…`));
  });
});
