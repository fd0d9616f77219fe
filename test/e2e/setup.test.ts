// @slow
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pinnedCodex } from '../../scripts/pinned-codex.mjs';
import { findChat, newChat, type ChatPage } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import { writeCodexHome } from '../support/codex-home';
import { damageTable } from '../support/damage';
import { startProxy, type LoopbackProxy } from '../support/loopback-proxy';
import { text } from '../support/replies';
import { startAuth, type ScriptedAuth } from '../support/scripted-auth';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';

const KEY = 'sk-test-0123456789abcdef';

// The tests follow one first-time setup, so each starts where the previous one ended.
describe('setting up Codex', function () {
  this.timeout(120_000);
  let editor: WheelhouseEditor;
  let chat: ChatPage;
  let proxy: LoopbackProxy;
  let auth: ScriptedAuth;

  before(async function () {
    this.timeout(900_000);
    [proxy, auth] = await Promise.all([startProxy(), startAuth()]);
    const projectSettings = JSON.stringify({ 'wheelhouse.codex.path': pinnedCodex().path });
    editor = await launchWheelhouse({
      files: { '.vscode/settings.json': projectSettings },
      env: { ...auth.env, WHEELHOUSE_CODEX_PATH: join(tempDir(), 'codex'), HTTPS_PROXY: proxy.url },
    });
    writeFiles(editor.codexHome, { 'config.toml': '# Mine\nmodel = "gpt-5.5"\nsandbox_mode = "open"\n' });
    writeFiles(join(editor.home, '.codex'), { 'AGENTS.md': 'Always mention the tide.' });
    chat = await newChat(editor);
  });
  after(async () => {
    await editor?.close();
    proxy?.close();
    auth?.close();
  });

  const banners = () => chat.frame.locator('.banners, .first-run');
  const shown = (words: string | RegExp) => banners().getByText(words).first().waitFor();
  const press = (name: string) => banners().getByRole('button', { name, exact: true }).click();
  const toast = (words: string) => editor.page.locator('.notification-toast').getByText(words).first();
  const quickInput = () => editor.page.locator('.quick-input-widget input:not([type=checkbox])');
  const dialogButton = (name: string) => editor.page.getByRole('dialog').getByRole('button', { name });

  it('says that Codex is missing, and ignores the path in the project’s settings', async () => {
    await shown(/does not exist.*WHEELHOUSE_CODEX_PATH/);
    await chat.send('Are you there?');
    await editor.screenshot('setup-missing');
  });

  it('uses a chosen program, and opens its broken configuration at the error', async () => {
    await press('Choose Program…');
    await editor.page.locator('.quick-input-list').getByText('.vscode').waitFor();
    await quickInput().fill(pinnedCodex().path);
    await editor.page.locator('.quick-input-list').getByText('codex', { exact: true }).waitFor();
    await quickInput().press('Enter');
    await shown(/unknown variant `open`/);
    await editor.page.getByRole('tab', { name: 'config.toml' }).waitFor();
    await editor.page.locator('.statusbar').getByText('Ln 3, Col 16').waitFor();
    await editor.screenshot('setup-broken-config');
  });

  it('asks for a sign-in after the repair and a reconnect', async () => {
    writeCodexHome(editor.codexHome, editor.model.url, { provider: 'requires_openai_auth = true' });
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.runCommand('Wheelhouse: Reconnect to Codex');
    await shown('Sign in to Codex');
    await editor.screenshot('setup-sign-in');
  });

  it('offers the sign-in in place of a gated run', async () => {
    await editor.runCommand('Wheelhouse: Start Gated Run');
    const refusal = editor.page.locator('.notification-toast', { hasText: 'Codex is not signed in' });
    await refusal.getByRole('button', { name: 'Use an API Key' }).waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('shows a device code until the sign-in is cancelled', async () => {
    await editor.runCommand('Wheelhouse: Sign In…');
    await editor.page.locator('.quick-input-list').getByText('ChatGPT with a Device Code').click();
    await shown('ABCD-1234');
    await toast('ABCD-1234').waitFor();
    await editor.screenshot('setup-device-code');
    await press('Cancel');
    await shown('Sign in to Codex');
  });

  it('signs in with an API key, and sends the message that waited', async () => {
    editor.model.push(text('Here now.'));
    await press('Use an API Key');
    await editor.page.locator('.quick-input-widget input[type=password]').fill(KEY);
    await editor.page.keyboard.press('Enter');
    await chat.waitForReply('Here now.');
    assert.equal(editor.model.requests[0]?.headers.authorization, `Bearer ${KEY}`);
  });

  it('has already imported the user’s AGENTS.md, and says so on a manual import', async () => {
    await editor.runCommand('Wheelhouse: Import AGENTS.md, Skills and Rules');
    await toast('has the present settings').waitFor();
    assert.equal(readFileSync(join(editor.codexHome, 'AGENTS.md'), 'utf8'), 'Always mention the tide.');
  });

  it('signs out after a confirmation', async () => {
    await editor.runCommand('Wheelhouse: Sign Out');
    await editor.page.getByRole('dialog').getByText('signed in with an API key').waitFor();
    await dialogButton('Sign Out').click();
    chat = await findChat(editor);
    await shown('Sign in to Codex');
    assert.equal(existsSync(join(editor.codexHome, 'auth.json')), false);
  });

  it('stops for a damaged database, and moves it to damaged/ on a reload', async () => {
    damageTable(join(editor.dataDir, 'wheelhouse.db'), 'outbox');
    await chat.send('Still there?');
    await toast('Wheelhouse has stopped').waitFor();
    await editor.screenshot('setup-damaged');
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Reload Window' }).click();
    await toast('A damaged database was moved to').waitFor({ timeout: 90_000 });
    chat = await findChat(editor);
    await shown('Sign in to Codex');
    await editor.screenshot('setup-set-aside');
  });
});
