// @slow
// The tests share one editor and its terminal.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder } from '../../scripts/tooling/vsix';
import { violationsIn } from '../support/accessibility';
import { type ChatPage, newChat } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import { DEFAULT_MODEL } from '../support/codex-home';
import { chooseByRightClick, chooseOnListRow } from '../support/context-menu';
import { gatedProjectFiles, reportsBlocker } from '../support/gated-project';
import { poll } from '../support/poll';
import { call, text } from '../support/replies';
import { lastOutput, toolOutputs, untrustedIn } from '../support/scripted-model';
import { tempDir } from '../support/temp';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

/** An extension that stands for a linter: it writes `marker` when it is shown a TypeScript file. */
async function packageLinter(marker: string): Promise<string> {
  const folder = tempDir();
  const manifest = { name: 'linter', publisher: 'test', version: '1.0.0', engines: { vscode: '^1.100.0' } };
  writeFiles(folder, {
    'package.json': JSON.stringify({
      ...manifest,
      main: 'main.js',
      activationEvents: ['onLanguage:typescript'],
    }),
    'main.js': `exports.activate = () => require('fs').writeFileSync(${JSON.stringify(marker)}, '');`,
  });
  const vsix = join(tempDir(), 'linter.vsix');
  await packageFolder(folder, vsix);
  return vsix;
}

describe('What the agent sees of the editor @long', () => {
  let editor: WheelhouseEditor;
  let chat: ChatPage;
  let linterMarker: string;

  const terminal = () => editor.page.locator('.part.panel .xterm-screen').first();
  const panelButton = (name: string) => editor.page.locator('.part.panel').getByRole('button', { name });
  const sharing = () => editor.page.locator('.statusbar').getByText('1 terminal shared');
  const draftChips = () => chat.frame.getByRole('list', { name: 'Attachments' }).last();

  async function failInTerminal(): Promise<void> {
    await editor.page
      .locator('.part.panel .terminal-command-decoration')
      .first()
      .waitFor({ state: 'attached' });
    await terminal().click();
    await editor.page.keyboard.type('node --test\n');
    await panelButton('Fix with Wheelhouse').click();
    await chat.waitForDraft('Fix the failed command: node --test');
  }

  before(async () => {
    linterMarker = join(tempDir(), 'ran');
    editor = await launchWheelhouse({
      otherExtensions: [await packageLinter(linterMarker)],
      files: gatedProjectFiles({ files: { 'src/label.ts': 'export const label: string = 1;\n' } }),
      codex: { model: DEFAULT_MODEL },
      viewport: { width: 1366, height: 680 },
      allBuiltIn: true,
    });
    chat = await newChat(editor);
    await editor.runCommand('Terminal: Create New Terminal');
  });
  after(() => editor?.close());

  it('shows no file to another extension until the user allows it', async () => {
    const check = () => call('editor_diagnostics', { paths: ['src/label.ts'] });
    editor.model.push(
      check(),
      call('editor_symbols', { action: 'search', symbol: 'label', path: 'src/label.ts' }),
    );
    editor.model.push(text('Not allowed.'), check(), text('Checked.'));
    await chat.send('Check it');
    const question = workbench(editor).notification('May Codex open files');
    await question.hover();
    await editor.screenshot('editor-tools-consent');
    await chat.waitForReply('Not allowed.');
    for (const output of toolOutputs(editor.model.requests.at(-1)!.body.input))
      assert.match(output, /the user has not allowed you to open files/);
    assert.equal(existsSync(linterMarker), false);

    await question.getByRole('button', { name: 'Allow in This Window' }).click();
    await chat.send('Again');
    await chat.waitForReply('Checked.');
    assert.match(lastOutput(editor.model), /label\.ts:1:14: error/);
    await poll('the other extension to see the file', () => existsSync(linterMarker));
    chat = await newChat(editor);
  });

  it('drafts a fix for a failed command, with its output as a chip', async () => {
    await failInTerminal();
    await draftChips().getByRole('button', { name: 'node --test', exact: true }).click();
    await draftChips()
      .getByText(/exit code 1.*adds two numbers/s)
      .waitFor();
    await editor.screenshot('editor-tools-chip');
    assert.deepEqual(await violationsIn(chat.frame), []);
  });

  it('shows that a terminal is shared, and names the tools’ steps in plain words', async () => {
    await chooseByRightClick(terminal(), 'Share Terminal with Wheelhouse');
    await sharing().waitFor();
    editor.model.push(
      call('editor_diagnostics', { paths: ['src/label.ts'] }),
      call('editor_symbols', { action: 'definition', symbol: 'label', path: 'src/label.ts' }),
      call('editor_terminal', {}),
      text('The sum subtracts.'),
    );
    await chat.input.press('Enter');
    await chat.waitForReply('The sum subtracts.');
    assert.match(lastOutput(editor.model), /\$ node --test.*adds two numbers/s);
    await chat.unfold();
    for (const label of [/Checked\s*label\.ts for problems/, /Looked up\s*label/, /Read\s*shared terminals/])
      await chat.button(label).waitFor();
    await editor.screenshot('editor-tools-steps');
  });

  it('serves a gated run in its background process, which gets the draft’s output as untrusted', async () => {
    chat = await newChat(editor);
    await panelButton('Fix with Wheelhouse').click();
    await chat.waitForDraft('Fix the failed command: node --test');
    editor.model.reset();
    editor.model.push(
      call('editor_diagnostics', { paths: ['src/label.ts'] }),
      call('editor_terminal', {}),
      ...reportsBlocker('Enough.'),
    );
    await chat.button('Start Gated Run').click();
    for (const name of [/default/, /fix/])
      await workbench(editor).picker.getByRole('option', { name }).click();
    await editor.page
      .locator('.monaco-dialog-box')
      .getByRole('button', { name: 'Start', exact: true })
      .click();

    const { requests } = editor.model;
    await poll('the run’s turn', () => requests.length === 4, 120_000);
    assert.match(untrustedIn(requests[0]!).join(), /Terminal output \(node --test\)/);
    const [problems, commands] = toolOutputs(requests[2]!.body.input).slice(-2);
    assert.match(problems!, /label\.ts:1:14: error/);
    assert.match(commands!, /\$ node --test/);
  });

  it('stops sharing from the terminal’s toolbar', async () => {
    await panelButton('Stop Sharing Terminal with Wheelhouse').click();
    await sharing().waitFor({ state: 'hidden' });
  });

  it('drafts a fix for a failed test, from its row and from its message', async () => {
    await chat.button('Actions of the run').click();
    await chat.frame.getByRole('menuitem', { name: 'Show Test Results' }).click();
    const row = editor.page
      .locator('.test-explorer .monaco-list-row', { hasText: 'adds two numbers' })
      .first();
    await chooseOnListRow(row, 'Fix with Wheelhouse');
    await chat.waitForDraft('Fix the failed test: adds two numbers');
    await draftChips().getByRole('button', { name: 'adds two numbers', exact: true }).click();
    await draftChips()
      .getByText(/Defined at .*sum\.test\.js.*-1 !== 5/s)
      .waitFor();
    await chat.button('Remove adds two numbers').click();

    await row.click();
    await editor.page
      .locator('.floating-click-widget', { hasText: 'Fix with Wheelhouse' })
      .first()
      .dispatchEvent('click');
    await draftChips().getByRole('button', { name: 'adds two numbers', exact: true }).click();
    await draftChips()
      .getByText(/Failed at .*-1 !== 5/s)
      .waitFor();
    await editor.screenshot('editor-tools-test');
  });
});
