// @slow
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { findChat, newChat } from '../support/chat-page';
import { writeCodexHome } from '../support/codex-home';
import { startProxy, type LoopbackProxy } from '../support/loopback-proxy';
import { startOtherServer, type OtherServer } from '../support/other-server';
import { poll } from '../support/poll';
import { escalatedExec, text } from '../support/replies';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';

describe('an editor that is attached to a running server @long', function () {
  this.timeout(180_000);
  let editor: WheelhouseEditor;
  let server: OtherServer;
  let proxy: LoopbackProxy;
  const environment = () => ({ ...process.env, ...editor.env });

  before(async function () {
    this.timeout(900_000);
    const endpoint = `unix://${join(tempDir(), 'codex.sock')}`;
    proxy = await startProxy();
    editor = await launchWheelhouse({
      script: () => text('Done.'),
      // The terminal interface fetches announcements.
      env: { HTTPS_PROXY: proxy.url },
      settings: { 'wheelhouse.codex.endpoint': endpoint, 'terminal.integrated.gpuAcceleration': 'off' },
    });
    server = await startOtherServer(environment(), editor.codexHome, endpoint);
  });
  after(async () => {
    await editor?.close();
    await server?.kill();
    proxy?.close();
  });

  it('answers, after a reload, the approval that was open before it', async () => {
    editor.model.push(escalatedExec('touch made'), text('Made it.'));
    const before = await newChat(editor);
    await before.send('Make a file');
    await before.prompt.waitFor();
    await editor.reloadWindow();
    const chat = await findChat(editor);
    await chat.prompt.waitFor();
    await editor.screenshot('attached-after-reload');
    await chat.answer('Allow');
    await chat.waitForReply('Made it.');
    assert.equal(existsSync(join(editor.workspace, 'made')), true);
  });

  it('opens Codex’s terminal interface on that server, where the command line reaches it', async () => {
    // It would first ask about trust, and offer a successor for any model that it knows.
    const tables = `[projects.${JSON.stringify(editor.workspace)}]\ntrust_level = "trusted"`;
    writeCodexHome(editor.codexHome, editor.model.url, { model: 'scripted', tables });
    async function loaded(): Promise<string[]> {
      const { data } = await server.owner.request('thread/loaded/list', {});
      const read = data.map((threadId) =>
        server.owner.request('thread/read', { threadId }).catch(() => undefined),
      );
      // Requests for a title or a suggestion have ephemeral threads.
      return (await Promise.all(read)).flatMap((found) =>
        found?.thread.ephemeral === false ? found.thread.id : [],
      );
    }
    const known = await loaded();
    await editor.runCommand('Create New Terminal (With Profile)');
    await editor.page.locator('.quick-input-list').getByText('Codex (Wheelhouse)').click();
    const threadId = await poll(
      'its thread',
      async () => (await loaded()).find((id) => !known.includes(id)),
      90_000,
    );
    editor.model.push(text('Heard in the terminal.'));
    const args = ['send', '--thread', threadId, '--text', 'Hello', '--wait'];
    await execa(join(editor.dataDir, 'bin', 'wheelhouse'), args, { env: environment(), extendEnv: false });
    await editor.page.locator('.xterm-rows').getByText('Heard in the terminal.').waitFor();
    await editor.screenshot('attached-terminal');
  });
});
