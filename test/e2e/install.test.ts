// @slow
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { pinnedCodex } from '../../scripts/pinned-codex.mjs';
import { newChat, type ChatPage } from '../support/chat-page';
import { violationsIn } from '../support/accessibility';
import { pathWithoutCodex, realPackage, tinyPackage } from '../support/codex-packages';
import { startProxy, type LoopbackProxy } from '../support/loopback-proxy';
import { startReleaseServer, type ReleaseServer } from '../support/release-server';
import { gate, text } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const { version } = pinnedCodex();
const UNPACKING_MS = 120_000;

// The tests follow one first-time setup, so each starts where the previous one ended.
describe('installing Codex @long', function () {
  this.timeout(180_000);
  let editor: WheelhouseEditor;
  let chat: ChatPage;
  let releases: ReleaseServer;
  let proxy: LoopbackProxy;

  before(async function () {
    this.timeout(900_000);
    [releases, proxy] = await Promise.all([startReleaseServer(), startProxy()]);
    await releases.publish(version, await realPackage());
    editor = await launchWheelhouse({
      settings: { 'wheelhouse.codex.mirror': releases.url, 'wheelhouse.codex.autoUpdate': false },
      env: {
        // If the mirror setting is ignored, this fails the test without contacting GitHub.
        WHEELHOUSE_CODEX_MIRROR: 'https://mirror.test',
        WHEELHOUSE_CODEX_PATH: undefined,
        PATH: pathWithoutCodex(),
        HTTPS_PROXY: proxy.url,
      },
      script: [text('Here I am.')],
    });
    chat = await newChat(editor);
  });
  after(async () => {
    await editor?.close();
    releases?.close();
    proxy?.close();
  });

  const banners = () => chat.frame.locator('.banners, .first-run');
  const shown = (words: string | RegExp) => banners().getByText(words).first().waitFor();
  const press = (name: string) => banners().getByRole('button', { name, exact: true }).click();
  const row = (words: string) =>
    workbench(editor).picker.locator('.monaco-list-row').filter({ hasText: words }).first();

  it('downloads, with a cancel and a resume, starts, and replies', async () => {
    await shown('Codex is not installed');
    await chat.frame.getByRole('heading', { name: 'Welcome to Wheelhouse' }).waitFor();
    assert.deepEqual(await banners().locator('vscode-button').allInnerTexts(), ['Download and Start']);
    assert.equal(await chat.frame.getByRole('alert').count(), 0);
    await editor.screenshot('install-welcome');
    assert.deepEqual(await violationsIn(chat.frame), []);
    await chat.send('Are you there?');
    await chat.frame.getByText('Waiting for Codex').waitFor();
    await editor.screenshot('install-missing');

    releases.stallAfter(5e6);
    await press('Download and Start');
    await shown(/Downloading [\d.]+: \d+ of \d+ MB/);
    await editor.screenshot('install-progress');
    await press('Cancel');
    await shown('The download was cancelled');
    await editor.screenshot('install-cancelled');
    await press('Resume');

    await chat.log.getByText('Here I am.').waitFor({ timeout: UNPACKING_MS });
    await chat.waitForReply('Here I am.');
    assert.equal(editor.model.requests.length, 1);
    assert.match(releases.requests.at(-1)!, /bytes=\d+-$/);
  });

  it('installs a file, and restarts on a click once the turn has ended', async () => {
    const { picker, pickerInput, notification } = workbench(editor);
    const archive = tinyPackage('9.0.0');
    await editor.runCommand('Wheelhouse: Install Codex from File…');
    await row('github.com/openai/codex/releases/latest/download/codex-package-').waitFor();
    await editor.screenshot('install-guide');
    await row('Choose the Archive…').click();
    await picker.getByText(/^Choose codex-package-/).waitFor();
    await row('..').waitFor();
    await pickerInput.fill(archive);
    await row(basename(archive)).waitFor();
    await pickerInput.press('Enter');
    await shown('Codex 9.0.0 is ready');

    const turn = gate();
    editor.model.push([turn.step, ...text('Done at last.')]);
    await chat.send('Take your time.');
    await turn.reached;
    await press('Restart Codex');
    await notification('Codex is working').waitFor();
    await editor.screenshot('install-update');
    turn.open();
    await chat.waitForReply('Done at last.');
    await press('Restart Codex');
    await editor.page.locator('.statusbar').getByText('Connected to Codex').waitFor();
    await banners().getByText('is ready').waitFor({ state: 'detached' });
  });

  it('rolls back from the list of versions', async () => {
    await editor.runCommand('Wheelhouse: Manage Codex Versions…');
    await row('9.0.0').getByText('active, in use').waitFor();
    await editor.screenshot('install-versions');
    await row(version).click();
    await shown(`Codex ${version} is ready`);
  });
});
