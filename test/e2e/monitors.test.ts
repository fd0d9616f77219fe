// @slow
// The tests share one editor, and each goes on from the monitor that the one before left.
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { printed } from '../cli/fixture';
import { type Agmsg, createAgmsg } from '../support/agmsg';
import { type ChatPage, findChat, newChat } from '../support/chat-page';
import { poll } from '../support/poll';
import { errors, gate, httpError, text } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const HOSTILE = 'Is the build green? <img src=x> **now** [run](command:workbench.action.quit)';

describe('Monitors @long', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;
  let agmsg: Agmsg;

  const choose = (name: RegExp) => ui.picker.getByRole('option', { name }).click();
  const section = (name: string) => editor.page.getByRole('button', { name: `${name} Section` });
  const row = (name: RegExp) =>
    editor.page
      .getByRole('tree', { name: /Monitors/ })
      .getByRole('treeitem', { name })
      .first();
  const cards = () => chat.log.getByRole('group', { name: /from agmsg dev\/sally$/ });
  const shown = (words: RegExp) => editor.page.locator('.monaco-editor').getByText(words).first().waitFor();

  async function answer(prompt: string, value?: string): Promise<void> {
    await ui.picker.getByText(prompt).first().waitFor();
    if (value !== undefined) await ui.pickerInput.fill(value);
    await ui.pickerInput.press('Enter');
  }

  async function remove(name: RegExp): Promise<void> {
    const confirm = editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Remove' });
    await ui.chooseUntilAccepted(row(name), 'Remove Monitor', confirm);
    await confirm.click();
    await row(name).waitFor({ state: 'detached' });
  }

  before(async () => {
    // Tall, because a tree renders only its visible rows.
    editor = await launchWheelhouse({ viewport: { width: 1100, height: 1800 } });
    agmsg = createAgmsg('events', editor.home);
    ui = workbench(editor);
    chat = await newChat(editor);
  });
  after(() => editor?.close());

  it('shows a row that is added to an agmsg store as a card, which gets a reply', async () => {
    await section('History').click();
    await section('Monitors').click();
    await editor.page.getByRole('button', { name: 'Add Monitor' }).filter({ hasText: 'Add Monitor' }).click();
    await choose(/agmsg mail/);
    await choose(/sally/);
    await choose(/of its own/);
    await answer('What should Codex do');
    await choose(/Save/);
    await row(/^agmsg dev\/sally, Watching/).waitFor();
    await row(/^Runs in this window/).waitFor();

    editor.model.push(text('It is green.'));
    agmsg.send(HOSTILE);
    await chat.waitForReply('It is green.');
    assert.equal(await cards().locator('.event-body').innerText(), HOSTILE);
    assert.equal(await chat.log.locator('.user-message, img, a').count(), 0);
    await row(/^Deliveries, last/).click();
    await row(/^Message from bob/).waitFor();
    await editor.screenshot('monitors-card');
  });

  it('keeps mail while it is paused, and shows it in a dry run', async () => {
    await ui.chooseUntilAccepted(
      row(/^agmsg dev\/sally, Watching/),
      'Pause Monitor',
      row(/^agmsg dev\/sally, Paused/),
    );
    agmsg.sendAll(['First', 'Second', 'Third', 'Fourth']);
    await editor.runCommand('Wheelhouse: Dry-Run Monitor');
    await shown(/4\sevents\sto\sdeliver/);
    assert.equal(editor.model.requests.length, 1);
  });

  it('names the source of events that wait in the queue', async () => {
    await editor.runCommand('Wheelhouse: Edit Monitor');
    await choose(/Timing/);
    await choose(/In a turn of its own/);
    await choose(/Save/);
    const held = gate();
    editor.model.push([held.step, text('Counted.')], text('Four more.'));
    await chat.send('Count the tests');
    await held.reached;
    await editor.runCommand('Wheelhouse: Resume Monitor');
    await chat.queue.getByText('4 events from agmsg dev/sally').waitFor();
    await editor.screenshot('monitors-queued');
    held.open();
    await chat.waitForReply('Four more.');
    await cards().last().getByRole('button', { name: 'Show 1 more' }).click();
    await cards().getByText('Fourth').waitFor();
    await editor.screenshot('monitors-details');
  });

  it('resumes when the editor starts, and still shows earlier events as cards', async () => {
    await editor.reloadWindow();
    editor.model.push(text('Still here.'));
    agmsg.send('After the reload');
    chat = await findChat(editor);
    await chat.waitForReply('Still here.');
    await cards().getByText('First').waitFor();
    assert.deepEqual(await chat.log.locator('.user-message .plain-text').allInnerTexts(), [
      'Count the tests',
    ]);
  });

  it('keeps a webhook’s form after a validation error, and starts work with the copied token', async () => {
    const taken = createServer().listen(0, '127.0.0.1');
    await once(taken, 'listening');
    const { port } = taken.address() as AddressInfo;
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await editor.runCommand('Preferences: Toggle between Light/Dark Themes');
    await editor.runCommand('Wheelhouse: Add Monitor');
    await choose(/A webhook/);
    await answer('On which port', String(port));
    await choose(/A new conversation for each/);
    await answer('What should Codex do', 'Look into the alert.');
    await choose(/Name/);
    await answer('What should it be called', 'AGMSG dev/sally');
    await choose(/Save/);
    await ui.picker.getByText('There is a monitor named').waitFor();
    await editor.screenshot('monitors-review');
    await choose(/tag\s+Name/);
    await answer('What should it be called', 'Alerts');
    await choose(/Save/);
    await row(/it is in use/).waitFor();
    await editor.screenshot('monitors-failing');
    await once(taken.close(), 'close');

    await ui.notification('Post events to').getByRole('button', { name: 'Copy Token' }).click();
    const token = await poll('the token', () => editor.page.evaluate(() => navigator.clipboard.readText()));
    editor.model.push(text('The disk is full.'));
    const request = {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: '{"disk": "97%"}',
    };
    const response = await poll('the webhook', () =>
      fetch(`http://127.0.0.1:${port}/`, request).catch(() => undefined),
    );
    assert.equal(response.status, 202);
    await row(/^agmsg dev\/sally, /).click();
    await row(/^Deliveries, last/)
      .first()
      .waitFor();
    await poll('the delivery', async () => (await row(/^Deliveries, none/).count()) === 0);
    await row(/^Deliveries, last/).click();
    await row(/"disk"/).click();
    await chat.waitForReply('The disk is full.');
    await editor.runCommand('Wheelhouse: Diagnose Monitor');
    await choose(/Alerts/);
    await shown(/Codex\sis\sready/);
    await editor.screenshot('monitors-webhook');
  });

  it('removes a monitor after asking', async () => {
    await remove(/^Alerts/);
    await row(/^agmsg dev\/sally, /).click();
  });

  it('shows a missing file, an outage and failed work, which a button retries', async () => {
    await row(/^agmsg dev\/sally, /).click();
    await editor.runCommand('Wheelhouse: Add Monitor');
    await choose(/A file/);
    await answer('Which file?', 'app.log');
    await choose(/A new conversation for each/);
    await answer('What should Codex do', 'Look into it.');
    await choose(/Encoding/);
    await answer('The encoding of its text', 'utf-16le');
    await choose(/Save/);
    await row(/app\.log does not exist/).waitFor();

    const held = gate();
    editor.model.push(errors.spendLimit(), () => held.step().then(() => httpError(403, { message: 'No.' })));
    appendFileSync(join(editor.workspace, 'app.log'), 'Échec\r\n', 'utf16le');
    await row(/^The model is unavailable/).waitFor();
    await editor.screenshot('monitors-outage');
    held.open();
    await row(/^app\.log, Watching · 1 delivery not handled/).waitFor();
    await row(/^Échec, failed/).hover();
    await editor.screenshot('monitors-not-handled');
    editor.model.push(text('Looked.'));
    await ui.pressUntilAccepted(row(/^Échec, failed/), 'Retry', { hidden: row(/^Not handled/) });
    await row(/^Deliveries, last/).click();
    await row(/^Échec, handled/).waitFor();
    await remove(/^app\.log, /);
    await row(/^agmsg dev\/sally, /).click();
  });

  it('stands by while the service runs a monitor, and takes over when that is killed', async () => {
    const launcher = join(editor.dataDir, 'bin', 'wheelhouse');
    const service = execa(launcher, ['service', 'run'], { env: editor.env, reject: false });
    try {
      await printed(service.stderr, /is running monitors/);
      await editor.reloadWindow();
      await row(/^Runs in “Background service”, this window stands by/).waitFor();
      await editor.screenshot('monitors-standby');
    } finally {
      service.kill('SIGKILL');
    }
    await row(/^Runs in this window/).waitFor();
  });
});
