import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServices, type Services } from '../../src/services/create-services';
import { nextEvent } from '../support/codex-fixture';
import { startChatGpt, type ScriptedChatGpt } from '../support/scripted-chatgpt';
import { createCli, type Cli } from './fixture';

describe('wheelhouse account', () => {
  let cli: Cli;
  let chatGpt: ScriptedChatGpt;
  let editor: Services;

  before(async () => {
    cli = await createCli();
    chatGpt = await startChatGpt(cli);
    chatGpt.logIn('ada');
    const options = {
      env: { ...cli.env, ...chatGpt.env },
      userHome: cli.userHome,
      clientVersion: '1.2.3',
      settings: () => ({}),
    };
    editor = createServices({ ...options, label: 'Editor', log: cli.log });
    await editor.accounts.saveProvider({
      name: 'Lab',
      baseUrl: cli.model.url,
      models: ['tiny'],
      keyVariable: 'LAB_KEY',
    });
  });
  after(async () => {
    await editor.dispose();
    chatGpt.close();
    await cli.close();
  });

  it('lists the accounts with their quota, and marks the one in use', async () => {
    const { stdout } = await cli.exits(0, ['account', 'list'], { env: chatGpt.env });
    assert.match(
      stdout,
      /^\* ada@example.com \(ChatGPT Plus\)\n {4}5 h: 80% left, resets .*\n {2}Lab \(127.0.0.1:\d+\)$/,
    );
  });

  it('chooses by name in any letter case, for an open editor too', async () => {
    const env = { ...chatGpt.env, LAB_KEY: 'made-up-key' };
    const changed = nextEvent(editor.accounts.onChange, ({ activeId }) => activeId !== 'default');
    const chosen = await cli.json(0, ['account', 'use', 'lab'], { env });
    assert.equal((await changed).activeId, chosen.id);
    const [ada, lab] = await cli.json(0, ['account', 'list'], { env });

    assert.deepEqual(lab, chosen);
    assert.deepEqual(lab, {
      ...{ id: lab.id, name: 'Lab', kind: 'provider', active: true, signed_out: false, exhausted: false },
      ...{ email: null, plan: null, quota: null, quota_error: null },
      ...{ base_url: cli.model.url, models: ['tiny'], key_variable: 'LAB_KEY' },
    });
    assert.equal(ada.active, false);
    assert.deepEqual(ada.quota.windows, [
      { remaining_percent: 80, minutes: 300, resets_at: new Date(chatGpt.resetsAt).toISOString() },
    ]);
  });

  it('signs in and out of the account in use, and changes no other login unless that is named', async () => {
    const options = { env: chatGpt.env };
    const defaultAuth = join(cli.codexHome, 'auth.json');
    const originalAuth = readFileSync(defaultAuth, 'utf8');
    assert.match((await cli.exits(2, ['logout'], options)).stderr, /“Lab” .*LAB_KEY.*--account default/);

    const bob = await chatGpt.add(editor.accounts, 'bob');
    editor.accounts.choose(bob);
    await cli.exits(2, ['login', '--with-api-key'], { ...options, input: 'made-up-key' });
    assert.equal((await cli.exits(0, ['logout'], options)).stdout, 'Signed out of bob@example.com.');
    const { stdout } = await cli.exits(0, ['login', '--device-auth'], options);
    assert.equal(stdout, 'Signed in to bob@example.com.');
    assert.equal((await editor.codex.setup.settled()).ready, true);
    assert.match((await cli.exits(0, ['doctor'], options)).stdout, /Uses bob@example.com/);
    assert.equal(readFileSync(defaultAuth, 'utf8'), originalAuth);

    await cli.exits(0, ['logout', '--account', 'Default'], options);
    assert.equal(existsSync(defaultAuth), false);
  });

  it('names the accounts when there is no such one', async () => {
    const { stderr } = await cli.exits(2, ['account', 'use', 'Home']);
    assert.match(stderr, /no such account\. There are: .*, Lab, bob@example.com\./);
  });
});
