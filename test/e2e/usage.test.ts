// @slow
import assert from 'node:assert/strict';
import axe from 'axe-core';
import { DataFolder } from '../../src/services/platform/files/data-folder';
import { openDatabase } from '../../src/services/platform/database/database';
import { MIGRATIONS } from '../../src/services/platform/database/migrations';
import { UsageStore } from '../../src/services/usage/usage-store';
import { localDate } from '../../src/services/usage/usage-report';
import { type ChatPage, newChat } from '../support/chat-page';
import { text, usage } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';

describe('usage and prompt rules @long', function () {
  this.timeout(120_000);
  let editor: WheelhouseEditor;
  let chat: ChatPage;

  before(async function () {
    this.timeout(900_000);
    const ofWorkspace = {
      'wheelhouse.promptRules.injectionEnabled': true,
      'wheelhouse.promptRules.injections': ['From the workspace.'],
      'wheelhouse.usage.fastMultiplier': 100,
    };
    editor = await launchWheelhouse({
      files: { '.vscode/settings.json': JSON.stringify(ofWorkspace) },
      settings: {
        'wheelhouse.promptRules.filterEnabled': true,
        'wheelhouse.promptRules.filters': ['You are Codex', 'no such words'],
        'wheelhouse.usage.prices': { 'gpt-5.5': { output: 100 } },
      },
    });
    chat = await newChat(editor);
  });
  after(() => editor?.close());

  function useEarlier() {
    const database = openDatabase(new DataFolder(editor.env, editor.home).database, MIGRATIONS);
    const store = new UsageStore(database, editor.codexHome);
    for (let back = 1; back < 28; back++) {
      const model = back === 1 ? 'homemade' : ['gpt-6.2-sol', 'gpt-6.3-astra'][back % 2]!;
      const account = back % 3 ? 'Work' : 'Home';
      store.add({
        ...{
          conversationId: 'earlier',
          turnId: `${back}`,
          day: localDate(new Date(), back - (back % 4 ? 0 : 1)),
        },
        ...{ accountId: account, accountName: account, model, fast: false, multiplier: 1, long: false },
        ...{ input: 40_000 * (back % 7), cachedInput: 900_000, cacheWrite: 0, output: 20_000 },
      });
    }
    database.close();
  }

  it('shows what each turn cost, with fast mode and the user’s rules but not the workspace’s', async () => {
    editor.model.push([text('At ease.'), usage(20_000, 1000)], [text('In haste.'), usage(20_000, 1000)]);
    await chat.send('One');
    await chat.waitForReply('At ease.');
    await chat.frame.getByRole('button', { name: 'Fast mode' }).click();
    await chat.frame.getByRole('button', { name: 'Fast mode', pressed: true }).waitFor();
    await chat.send('Two');
    await chat.waitForReply('In haste.');

    for (const line of ['21K tokens · ~$0.20', '21K tokens · ~$0.50', 'Conversation ~$0.70 · today ~$0.70'])
      await chat.frame.getByText(line).waitFor();
    const { body } = editor.model.requests[1]!;
    assert.equal(body.service_tier, 'priority');
    assert.doesNotMatch(JSON.stringify(body), /You are Codex|From the workspace/);
  });

  it('charts 30 days, for the keyboard and a screen reader too', async () => {
    useEarlier();
    await chat.frame.getByRole('button', { name: /^Conversation / }).click();
    const page = await editor.webview('.chart');
    await page.getByRole('region', { name: 'Last 30 days' }).getByText('Leaves out homemade').waitFor();
    await page.getByRole('listbox').press('ArrowLeft');
    await page
      .getByRole('option', { selected: true, name: /homemade: 960K tokens · cost unknown/ })
      .waitFor();
    await page.getByRole('radio', { name: 'Model' }).press('ArrowRight');
    await page.getByRole('rowheader', { name: 'Work' }).waitFor();

    await page.evaluate(axe.source);
    assert.deepEqual(await page.evaluate('axe.run().then((r) => r.violations.map((v) => v.id))'), []);
  });

  it('previews the prompt', async () => {
    await editor.runCommand('Wheelhouse: Preview System Prompt');
    await editor.page.locator('.quick-input-widget').getByText('gpt-5.5', { exact: true }).click();
    await editor.page.getByText('Nothing matches “no such words”.').first().waitFor();
    await editor.page
      .locator('.monaco-diff-editor')
      .getByText(/You\sare\sCodex/)
      .first()
      .waitFor();
  });
});
