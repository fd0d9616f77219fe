// Part of composer.test.ts, whose editor it shares.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { violationsIn } from '../support/accessibility';
import { reloadChat, type ChatPage } from '../support/chat-page';
import { PLAN_AND_ASK, writeCodexHome, type CodexHomeOptions } from '../support/codex-home';
import { text } from '../support/replies';
import { untrustedIn } from '../support/scripted-model';
import type { WheelhouseEditor } from '../support/wheelhouse-editor';

export const CONTEXT_FILES = {
  'src/tax.ts': 'export const rate = 19;\nexport const reduced = 7;\n',
  'broken.json': '{ "a": }\n',
  'long.txt': '123456789\n'.repeat(5000),
  '.env': 'PASSWORD=hunter22\n',
};

export function composerContext(session: () => { editor: WheelhouseEditor; chat: ChatPage }): void {
  const untrusted = () => untrustedIn(session().editor.model.requests.at(-1)!);
  const chip = ({ frame }: ChatPage, label = '', pressed?: boolean) =>
    frame.getByRole('button', { name: `Send the active file: ${label}`, exact: label !== '', pressed });

  async function open(name: string) {
    const { page } = session().editor;
    await session().editor.runCommand('Go to File...');
    await page.locator('.quick-input-widget input').fill(name);
    await page.locator('.quick-input-list .monaco-list-row').filter({ hasText: name }).first().click();
    await page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  afterEach(() => session().editor.runCommand('View: Close All Editors'));

  it('sends the active file and selection as the chip shows them, until it is switched off', async () => {
    const { editor } = session();
    let { chat } = session();
    editor.model.push(text('One.'), text('Two.'), text('Three.'));
    await open('tax.ts');
    await chip(chat, 'tax.ts', true).waitFor();
    await chat.send('What is this?');
    await chat.waitForReply('One.');
    assert.match(untrusted().at(-1)!, /"path":"[^"]*tax\.ts"\}/);

    await open('tax.ts');
    await editor.page.keyboard.press('Shift+ArrowDown');
    await chip(chat, 'tax.ts:1', true).waitFor();
    await editor.screenshot('composer-active-file');
    await chat.send('And this?');
    await chat.waitForReply('Two.');
    assert.match(untrusted().at(-1)!, /"startLine":1,"endLine":1,"text":"export const rate = 19;"/);
    assert.doesNotMatch(await chat.log.innerText(), /tax\.ts/);

    await chip(chat).click();
    await chat.send('And without?');
    await chat.waitForReply('Three.');
    assert.equal(untrusted().length, 2);
    chat = await reloadChat(editor, chat);
    await chip(chat, 'tax.ts:1', false).waitFor();
    assert.deepEqual(await violationsIn(chat.frame), []);
    await editor.screenshot('composer-active-file-off');
    await chip(chat).click();

    await editor.runCommand('Wheelhouse: Add Selection to Wheelhouse Chat');
    await chat.button('Remove tax.ts:1').waitFor();
    assert.equal(await chip(chat).count(), 0);
  });

  it('has no chip for a file of secrets or for the user’s settings @long', async () => {
    const { editor, chat } = session();
    editor.model.push(text('One.'), text('Two.'));
    const others = {
      'One.': () => open('.env'),
      'Two.': () => editor.runCommand('Preferences: Open User Settings (JSON)'),
    };
    for (const [reply, openOther] of Object.entries(others)) {
      await open('tax.ts');
      await chip(chat).waitFor();
      await openOther();
      await chip(chat).waitFor({ state: 'detached' });
      await editor.page.keyboard.press('Control+A');
      await chat.send('What is this?');
      await chat.waitForReply(reply);
      assert.deepEqual(untrusted(), []);
    }
  });

  it('has no chip for a denied file, and cuts a long selection at a line @long', async () => {
    const { editor, chat } = session();
    const configure = (options?: CodexHomeOptions) =>
      writeCodexHome(editor.codexHome, editor.model.url, { ...PLAN_AND_ASK, ...options });
    editor.model.push(text('One.'), text('Two.'));
    await open('long.txt');
    await editor.page.keyboard.press('Control+A');
    await chip(chat, 'long.txt:1-1600').waitFor();

    const tables =
      '[permissions.mine]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { src = "deny" } }';
    configure({ top: 'default_permissions = "mine"', tables });
    try {
      await open('tax.ts');
      await chip(chat).waitFor({ state: 'detached' });
      await chat.send('First');
      await chat.waitForReply('One.');
      await chat.send('Second');
      await chat.waitForReply('Two.');
      assert.deepEqual(untrusted(), []);
    } finally {
      configure();
    }
  });

  it('attaches Problems and uncommitted changes, and says when there is nothing', async () => {
    const { editor, chat } = session();
    const { keyboard } = editor.page;
    editor.model.push(text('Seen.'));
    await keyboard.type('@');
    await chat.frame.getByRole('option', { name: /^Problems/ }).waitFor();
    assert.deepEqual(await violationsIn(chat.frame), []);
    await editor.screenshot('composer-captures');
    await keyboard.type('term');
    await keyboard.press('Enter');
    await chat.frame.getByRole('alert').getByText('No terminal is open.').waitFor();

    execFileSync('git', ['init', '-q'], { cwd: editor.workspace });
    await open('broken.json');
    await editor.page.locator('.squiggly-error').first().waitFor();
    await chat.input.fill('');
    await chat.button('Add').click();
    await chat.frame.getByRole('menuitem', { name: 'Problems' }).click();
    await chat.button('Remove 1 problem').waitFor();
    await chat.input.pressSequentially('Explain @changes');
    await keyboard.press('Enter');
    await keyboard.press('Enter');
    await chat.waitForReply('Seen.');
    await editor.screenshot('composer-captures-sent');
    const sent = untrusted().join('\n');
    assert.match(sent, /broken\.json:1:\d+: error/);
    assert.match(sent, /new file src\/tax\.ts\n\+export const rate/);
    assert.doesNotMatch(sent, /hunter22/);
  });

  it('attaches the terminal’s last command @long', async () => {
    const { editor, chat } = session();
    const { page } = editor;
    editor.model.push(text('Seen.'));
    await editor.runCommand('Terminal: Create New Terminal');
    await page.locator('.terminal-command-decoration').first().waitFor();
    await page.keyboard.type('echo $((6 * 7))\n');
    await page.locator('.terminal-command-decoration.codicon-terminal-decoration-success').waitFor();
    await chat.input.pressSequentially('See @terminal');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    await chat.waitForReply('Seen.');
    assert.match(untrusted().join(), /exit code 0\]\n42/);
    await editor.runCommand('Terminal: Kill All Terminals');
  });
}
