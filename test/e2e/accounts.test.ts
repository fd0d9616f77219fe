// @slow
import { execaSync } from 'execa';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newChat, type ChatPage } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import { initRepository } from '../support/git';
import { startProxy, type LoopbackProxy } from '../support/loopback-proxy';
import { errors, gate, text } from '../support/replies';
import { senderOf, startChatGpt, type ScriptedChatGpt } from '../support/scripted-chatgpt';
import { startModel, type ModelRequest, type ScriptedModel } from '../support/scripted-model';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const KEY = 'providerkey0123456789';
const OPENAI_KEY = 'sk-test-0123456789abcdef';
const IMPORTED_KEY = 'importedkey0123456789';

const timesSeen = (words: string, { body }: ModelRequest) =>
  JSON.stringify(body.input).split(words).length - 1;

// One conversation, so each step starts where the one before it ended.
describe('accounts and providers in the editor @long', function () {
  this.timeout(120_000);
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;
  let chatGpt: ScriptedChatGpt;
  let model: ScriptedModel;
  let provider: ScriptedModel;
  let proxy: LoopbackProxy;
  let codexHome: string;

  before(async function () {
    this.timeout(900_000);
    const models = { status: 200, body: { data: [{ id: 'tiny-coder' }, { id: 'tiny-embedder' }] } };
    provider = await startModel([], { other: ({ path }) => (path === '/v1/models' ? models : undefined) });
    [model, proxy, codexHome] = [await startModel(), await startProxy(), tempDir()];
    chatGpt = await startChatGpt({ codexHome, model });
    chatGpt.logIn('ada');
    chatGpt.user('ada').remaining = 12;
    editor = await launchWheelhouse({
      env: { ...chatGpt.env, WHEELHOUSE_CODEX_HOME: codexHome, HTTPS_PROXY: proxy.url },
    });
    initRepository(editor.workspace);
    ui = workbench(editor);
    chat = await newChat(editor);
    await chat.frame.evaluate(`heard = []; addEventListener('message', ({ data }) => heard.push(data))`);
  });
  after(async () => {
    await editor?.close();
    await Promise.all([model?.close(), provider?.close(), proxy?.close(), chatGpt?.close()]);
  });

  const row = (name: RegExp) => ui.picker.getByRole('option', { name }).first();
  const choose = (name: RegExp) => row(name).click();
  const inStatusBar = (words: string) =>
    editor.page.locator('.statusbar-item[id$="wheelhouse.account"]', { hasText: words });
  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const press = (name: string) => dialog().getByRole('button', { name }).click();
  const openPicker = () => chat.button(/^Account: /).click();
  async function type(prompt: string, answer: string) {
    await ui.picker.getByText(prompt).waitFor();
    const input = ui.picker.locator('.quick-input-box input');
    await input.fill(answer);
    await input.press('Enter');
  }

  it('adds a second ChatGPT account with a device code, and shows the quota of both', async () => {
    const grant = chatGpt.routes['/api/accounts/deviceauth/token'];
    chatGpt.routes['/api/accounts/deviceauth/token'] = undefined;
    chatGpt.expect('bob');
    await openPicker();
    await chat.frame.getByRole('menuitem', { name: 'Add Account…' }).click();
    await row(/Azure/).waitFor();
    await editor.screenshot('accounts-add');
    await choose(/Device Code/);
    await ui.notification('ABCD-1234').waitFor();
    await editor.screenshot('accounts-device-code');
    chatGpt.routes['/api/accounts/deviceauth/token'] = grant;
    await ui.notification('Added bob@example.com').waitFor();

    await openPicker();
    await chat.frame.getByRole('menuitemradio', { name: /bob@.*80% left, resets/ }).waitFor();
    await inStatusBar('ada@example.com 12%').waitFor();
    await editor.screenshot('accounts-chat-picker');
    await editor.page.keyboard.press('Escape');
  });

  it('fails over to the second account when the first runs out, and the model sees the message once', async () => {
    await inStatusBar('ada@').click();
    await row(/bob@.*80% left/).waitFor();
    await editor.screenshot('accounts-quick-pick');
    await choose(/Automatic Switching/);
    await choose(/Switch automatically, Off/);
    await choose(/bob@example.com, Priority 0/);
    await choose(/Priority, 0/);
    await type('The lower number goes first', '2');
    await row(/Priority, 2/).waitFor();
    await choose(/Done/);
    await row(/Switch automatically, On/).waitFor();
    await editor.screenshot('accounts-automatic');
    await choose(/Done/);

    const runOut = () => {
      chatGpt.user('ada').remaining = 0;
      return errors.usageLimit();
    };
    model.push(text('Noted.'), runOut, text('High tide is at noon.'));
    await chat.send('Remember the harbour.');
    await chat.waitForReply('Noted.');
    await chat.send('When is high tide?');
    await chat.waitForReply('High tide is at noon.');

    assert.deepEqual(model.requests.map(senderOf), ['ada', 'ada', 'bob']);
    const last = model.requests.at(-1)!;
    assert.deepEqual(
      [timesSeen('Remember the harbour.', last), timesSeen('When is high tide?', last)],
      [1, 1],
    );
    assert.deepEqual(await chat.userMessages.allInnerTexts(), [
      'Remember the harbour.',
      'When is high tide?',
    ]);
    await chat.waitForText(/goes on with “bob@example.com”/);
    await chat.button('Account: bob@example.com, 80%').waitFor();
    await inStatusBar('bob@example.com 80%').waitFor();
    await editor.screenshot('accounts-ran-out');
  });

  it('waits for the reset on request when every account is out, shows the time, and queues behind it', async () => {
    model.push(() => {
      chatGpt.user('bob').remaining = 0;
      return errors.usageLimit();
    });
    await chat.send('And the wind?');
    await chat.button('Wait for Reset').waitFor();
    await editor.screenshot('accounts-out-of-quota');
    await chat.button('Wait for Reset').click();
    await chat.waitForText(/Next try: (\w+ )?\d\d:\d\d/);
    await chat.send('And tomorrow?');
    await editor.screenshot('accounts-waiting-for-quota');
    chatGpt.user('bob').remaining = 80;
    model.push(text('It is calm.'), text('A gale.'));
    await chat.button('Retry Now').click();
    await chat.waitForReply('A gale.');
    assert.equal(timesSeen('And the wind?', model.requests.at(-1)!), 1);
  });

  it('signs in to the account that a turn failed on, and asks which account to sign out of', async () => {
    model.push(...Array.from({ length: 3 }, () => errors.unauthorized()));
    await chat.send('Still there?');
    await chat.button('Sign In').click();
    await ui.picker.getByText('Sign In to bob@example.com').waitFor();
    await editor.page.keyboard.press('Escape');
    model.reset();

    await editor.runCommand('Wheelhouse: Sign Out');
    await row(/ada@/).waitFor();
    await editor.page.keyboard.press('Enter');
    await dialog().getByText('Sign out of bob@example.com?').waitFor();
    await press('Cancel');
  });

  it('adds a provider, and names the cause when its test fails', async () => {
    await editor.runCommand('Preferences: Toggle between Light/Dark Themes');
    await editor.runCommand('Wheelhouse: Add Account…');
    await choose(/Another Provider/);
    await type('The address of the API', provider.url);
    await type('The API key', 'mistyped');
    await ui.picker.getByText('tiny-coder').click();
    await ui.picker.getByRole('button', { name: 'OK' }).click();
    await choose(/Name, 127/);
    await type('The name that the picker shows', 'Lab');

    await row(/Name, Lab/).waitFor();
    await editor.page.keyboard.press('Escape');
    await dialog().getByText('Discard what you have entered?').waitFor();
    await press('Cancel');

    provider.push(errors.unauthorized(), text('OK'));
    await choose(/Test Connection/);
    await dialog()
      .getByText(/refused the key \(HTTP 401\)/)
      .waitFor();
    await editor.screenshot('accounts-test-failed');
    await press('OK');
    await row(/Test Connection, Failed/).waitFor();
    await editor.screenshot('accounts-provider');
    await choose(/Key, Set/);
    await type('The API key', KEY);
    await choose(/Test Connection/);
    await row(/Test Connection, Works/).waitFor();
    await choose(/Save/);
    await ui.notification('Added Lab').waitFor();
    assert.deepEqual(provider.requests.map(senderOf), ['mistyped', KEY]);
  });

  it('shows a switch as pending during a reply, and stops and continues with the provider’s model', async () => {
    const held = gate();
    model.push([held.step, text('Too late.')]);
    provider.push(text('Low tide is at six.'));
    await chat.send('And low tide?');
    await held.reached;
    await openPicker();
    await chat.frame.getByRole('menuitemradio', { name: /^Lab/ }).click();
    await chat.frame.getByText('The next turn uses Lab.').waitFor();
    await chat.button('Model: tiny-coder').waitFor();
    await editor.screenshot('accounts-pending');
    await chat.button('Stop and Continue').click();
    await chat.waitForReply('Low tide is at six.');

    const last = provider.requests.at(-1)!;
    assert.deepEqual([senderOf(last), last.body.model], [KEY, 'tiny-coder']);
    assert.deepEqual([timesSeen('Remember the harbour.', last), timesSeen('And low tide?', last)], [1, 1]);
    await chat.waitForText(/goes on in a copy/);
    await chat.waitForText(/goes on with tiny-coder/);
    await editor.screenshot('accounts-forked');
  });

  it('imports providers from Codex GUI, and says which it left out', async () => {
    const folder = tempDir();
    const shared = { baseUrl: provider.url, apiKey: IMPORTED_KEY, model: 'tiny-coder' };
    writeFiles(folder, {
      'a.json': JSON.stringify({ ...shared, name: 'Relay', apiFormat: 'openaiResponses' }),
      'b.json': JSON.stringify({ ...shared, name: 'Older relay', apiFormat: 'openaiChat' }),
    });
    await editor.runCommand('Wheelhouse: Import Providers from Codex GUI…');
    await ui.picker.getByText('..', { exact: true }).waitFor();
    await ui.pickerInput.fill(`${folder}/`);
    await ui.picker.getByRole('button', { name: 'Import' }).click();
    await dialog().getByText('Imported 1 provider').waitFor();
    await dialog()
      .getByText(/Older relay: It is set to Chat Completions/)
      .waitFor();
    await editor.screenshot('accounts-imported');
    await press('OK');
  });

  it('adds an API key, and has a control for each setting of automatic switching', async () => {
    await editor.runCommand('Wheelhouse: Add Account…');
    await choose(/OpenAI API Key/);
    await type('The API key', OPENAI_KEY);
    await type('The name that the picker shows', 'Billed');
    await ui.notification('Added Billed').waitFor();

    await editor.runCommand('Wheelhouse: Configure Automatic Account Switching…');
    await choose(/runs out, On/);
    await choose(/Leave an account below, 0%/);
    await type('Leave any account', '5');
    for (const name of [
      /Mode, Sequential/,
      /Concurrent/,
      /Fallback, None/,
      /Relay/,
      /bob@/,
      /Leave it below/,
    ])
      await choose(name);
    await type('Leave this account', '20');
    await row(/Leave it below, 20%/).waitFor();
    for (const name of [/Done/, /ada@/, /Takes part, Yes/]) await choose(name);
    await row(/Takes part, No/).waitFor();
    await choose(/Done/);
    for (const name of [
      /runs out, Off/,
      /below, 5%/,
      /Mode, Concurrent/,
      /Fallback, Relay/,
      /ada@.*Does not take part/,
      /bob@.*Priority 2, left below 20%/,
    ])
      await row(name).waitFor();
    await choose(/Done/);
  });

  it('leaks no key or token into the database, logs, settings, process arguments or webview', async () => {
    // Codex itself keeps each login in an auth.json.
    const files = [editor.dataDir, codexHome, editor.userData]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile() && entry.name !== 'auth.json')
      .map(({ parentPath, name }) => join(parentPath, name));
    for (const expected of [/wheelhouse\.db$/, /settings\.json$/, /Wheelhouse.*\.log$/])
      assert.ok(
        files.some((file) => expected.test(file)),
        String(expected),
      );
    const webview = (await chat.frame.content()) + JSON.stringify(await chat.frame.evaluate('heard'));
    assert.match(webview, /"type":"accounts"/);
    const processes = execaSync('ps', ['-Aww', '-o', 'args']).stdout;
    assert.ok(processes.includes(provider.url));

    const secrets = [KEY, OPENAI_KEY, IMPORTED_KEY, ...chatGpt.tokens];
    const leaks = (content: string | Buffer) => secrets.some((secret) => content.includes(secret));
    assert.deepEqual(
      files.filter((file) => leaks(readFileSync(file))),
      [],
    );
    assert.deepEqual(
      { webview: leaks(webview), processes: leaks(processes) },
      { webview: false, processes: false },
    );
  });

  it('offers another account when the key is forgotten, and returns to the default when the provider is removed', async () => {
    async function manageLab(action: string) {
      await editor.runCommand('Wheelhouse: Manage Accounts…');
      await choose(/Lab/);
      await choose(new RegExp(action));
      await press(action);
    }
    await manageLab('Forget Key');
    await chat.frame.locator('.banners').getByRole('button', { name: 'Switch Account…' }).waitFor();
    await editor.screenshot('accounts-no-key');
    await manageLab('Remove');
    await inStatusBar('@example.com').waitFor();
    await chat.frame.getByText('cannot be used').waitFor({ state: 'detached' });
  });
});
