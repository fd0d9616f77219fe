// @slow
// The tests share one editor, whose side panel is 300 px wide.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { tabTo, violationsIn } from '../support/accessibility';
import { type ChatPage, newChat } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import { gatedProjectFiles } from '../support/gated-project';
import { poll } from '../support/poll';
import { call, escalatedExec, exec, patch, text, type Reply } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const SIZES = [
  { width: 1366, height: 680 },
  { width: 1400, height: 1000 },
  { width: 1280, height: 720 },
  { width: 1024, height: 600 },
  { width: 900, height: 340 },
];
const THEMES = { 'Visual Studio Light': 'vscode-light', 'Default High Contrast': 'vscode-high-contrast' };
const LONG_REASON = 'This is needed, and there is nothing to worry about. '.repeat(30);
const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index));

describe('Approvals in a small window', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;

  before(async () => {
    const server = JSON.stringify(join(__dirname, '../support/mcp-server.mjs'));
    editor = await launchWheelhouse({
      files: gatedProjectFiles(),
      viewport: SIZES[0],
      settings: { 'workbench.colorTheme': 'Visual Studio Dark' },
      codex: {
        features: 'request_permissions_tool = true',
        tables: `[mcp_servers.shop]\ncommand = ${JSON.stringify(process.execPath)}\nargs = [${server}]\nrequired = true`,
      },
    });
    ui = workbench(editor);
    chat = await newChat(editor);
  });
  beforeEach(async () => {
    editor.model.reset();
    await resize(SIZES[0]!);
  });
  after(() => editor?.close());

  async function resize(size: (typeof SIZES)[number]): Promise<void> {
    await editor.page.setViewportSize(size);
    await poll('the workbench and the chat to follow', async () => {
      const bar = (await editor.page.locator('.part.statusbar').boundingBox())!;
      const pane = (await editor.page.locator('.part.auxiliarybar .pane-body').first().boundingBox())!;
      const height = await chat.frame.evaluate(() => innerHeight);
      return Math.abs(bar.y + bar.height - size.height) < 10 && Math.abs(pane.height - height) < 5;
    });
  }

  /** Whether the top and the bottom of each match can be seen: nothing cuts them off or covers them. */
  const edgesOf = (locator: Locator) =>
    locator.evaluateAll((elements) =>
      elements.flatMap((element) => {
        const { left, top, bottom, width } = element.getBoundingClientRect();
        return [top + 3, bottom - 3].map((y) =>
          element.contains(document.elementFromPoint(left + width / 2, y)),
        );
      }),
    );

  async function inSight(subject: string) {
    const isWhole = (edges: boolean[]) => edges.length > 0 && edges.every(Boolean);
    return {
      allow: (await edgesOf(chat.prompt.locator('vscode-button', { hasText: /^Allow/ }))).some(Boolean),
      whole: isWhole(await edgesOf(chat.prompt.getByText(subject))),
      showAll: isWhole(await edgesOf(chat.button('Show All'))),
    };
  }

  /** Wherever Allow is visible, at any size or scroll position, so is Show All or the request's `end`. */
  async function assertNeverBlind(name: string, end: string): Promise<void> {
    await chat.prompt.getByRole('button', { name: 'Allow', exact: true, disabled: false }).waitFor();
    for (const size of SIZES) {
      await resize(size);
      let canAllow = false;
      for (const top of [1000, 120, 90, 60, 30, 0]) {
        await chat.frame.locator('main.chat').evaluate((main, top) => main.scrollTo({ top }), top);
        await poll(
          `${name} or a way to it beside Allow, at ${size.height} px and ${top} px down`,
          async () => {
            const { allow, whole, showAll } = await inSight(end);
            canAllow ||= allow;
            return !allow || whole || showAll;
          },
        );
      }
      assert.ok(canAllow, `Allow is out of reach at ${size.height} px`);
      await editor.screenshot(`approval-${name}-${size.height}`);
    }
    await resize(SIZES[0]!);
  }

  async function showAllByKeyboard(end: string): Promise<void> {
    await chat.input.focus();
    await tabTo(chat.frame, /^Show All$/, 'Shift+Tab');
    await editor.page.keyboard.press('Enter');
    const document = editor.page.locator('.monaco-editor.focused[data-uri^="wheelhouse-request"]');
    await document.waitFor();
    await editor.page.keyboard.press('Control+End');
    await document.getByText(end).waitFor();
  }

  async function decline(): Promise<void> {
    await chat.answer('Decline');
    await chat.prompt.waitFor({ state: 'detached' });
    await ui.editorTab('Codex Request').waitFor({ state: 'detached' });
  }

  it('shows a short command whole, however long the reason, with a goal and a queue', async () => {
    editor.model.push(escalatedExec('touch short.txt', LONG_REASON));
    await chat.send('/goal Make every test pass');
    await chat.frame.getByRole('textbox', { name: 'Token budget' }).press('Enter');
    await chat.prompt.waitFor();
    for (const message of ['One', 'Two', 'Three']) {
      await chat.send(message);
      await chat.queue.getByText(message).waitFor();
    }
    assert.ok((await inSight('touch short.txt')).whole);
    await assertNeverBlind('short', 'touch short.txt');
    await chat.button('Stop').click();
    await chat.prompt.waitFor({ state: 'detached' });
  });

  it('adds no note to a request that fits', async () => {
    chat = await newChat(editor);
    editor.model.push(escalatedExec('touch fits.txt'), text('Then not.'));
    await chat.send('Go');
    await chat.prompt.getByRole('button', { name: 'Allow', exact: true, disabled: false }).waitFor();
    assert.deepEqual(await inSight('touch fits.txt'), { allow: true, whole: true, showAll: false });
    await decline();
    await chat.waitForReply('Then not.');
  });

  it('shows the rule of Always Allow, follows it, and removes it', async () => {
    const asking = {
      sandbox_permissions: 'require_escalated',
      justification: 'To mark it.',
      prefix_rule: ['touch'],
    };
    editor.model.push(exec('touch one.txt', asking), exec('touch two.txt', asking), text('Both.'));
    await chat.send('Go');
    await chat.prompt.getByRole('button', { name: 'Always Allow…', disabled: false }).waitFor();
    await editor.screenshot('approval-always');
    await chat.answer('Always Allow…');
    await chat.prompt.getByRole('button', { name: 'Back', disabled: false }).waitFor();
    await editor.screenshot('approval-rule');
    for (const part of ['Commands that start with: touch', 'They run outside the sandbox'])
      assert.ok((await inSight(part)).whole, part);
    await editor.page.keyboard.press('Tab');
    await editor.page.keyboard.press('Enter');
    await chat.waitForReply('Both.');

    await editor.runCommand('Wheelhouse: Manage Approval Rules');
    await ui.picker.getByText('Commands that start with: touch').click();
    await editor.screenshot('approval-rules');
    await ui.picker.getByRole('button', { name: 'OK' }).click();
    await editor.page.getByText('Removed 1 rule.').waitFor();
    editor.model.push(exec('touch three.txt', asking), text('Asked again.'));
    await chat.send('Again');
    await decline();
    await chat.waitForReply('Asked again.');
  });

  const LONG: Record<string, Reply> = {
    line: escalatedExec(`echo ${'word '.repeat(400)}&& touch LAST`),
    patch: patch(`*** Add File: big.txt\n${numbered(2100, (index) => `+line ${index}`).join('\n')}\n+LAST`),
    access: call('request_permissions', {
      permissions: { file_system: { write: [...numbered(40, (index) => `/data/${index}`), '/data/zLAST'] } },
    }),
    tool: call('refund', { orders: [...numbered(60, String), 'LAST'] }, { namespace: 'mcp__shop' }),
  };
  for (const [name, request] of Object.entries(LONG)) {
    it(`marks a long ${name} request as clipped, and opens all of it by keyboard`, async () => {
      chat = await newChat(editor);
      await chat.pick('Access', /^Read/);
      editor.model.push(request, text('Then not.'));
      await chat.send('Go');
      await assertNeverBlind(name, 'LAST');
      await showAllByKeyboard('LAST');
      await editor.screenshot(`approval-${name}-all`);
      await decline();
      await chat.waitForReply('Then not.');
    });
  }

  it('keeps a command with its buttons under a run’s card, with the Runs view open', async () => {
    const command = [...numbered(30, (index) => `echo step ${index}`), 'touch LAST'].join('\n');
    editor.model.push(escalatedExec('touch first.txt'), escalatedExec(command));
    chat = await newChat(editor);
    await chat.pick('Access', /^Workspace/);
    await chat.input.fill('Make the sum right');
    await chat.button('Start Gated Run').click();
    for (const name of [/default/, /fix/]) await ui.picker.getByRole('option', { name }).click();
    await editor.page
      .locator('.monaco-dialog-box')
      .getByRole('button', { name: 'Start', exact: true })
      .click();
    await editor.page.getByRole('button', { name: 'Runs Section' }).click();
    await assertNeverBlind('run-short', 'touch first.txt');
    await poll('the whole command', async () => (await inSight('touch first.txt')).whole);

    await chat.answer('Decline');
    await chat.prompt.getByText('touch LAST').waitFor();
    await assertNeverBlind('run-long', 'touch LAST');
    for (const [theme, kind] of Object.entries(THEMES)) {
      writeFiles(editor.workspace, {
        '.vscode/settings.json': JSON.stringify({ 'workbench.colorTheme': theme }),
      });
      await chat.frame.locator(`body[data-vscode-theme-kind=${kind}]`).waitFor();
      await editor.screenshot(`approval-${kind}`);
    }
    assert.deepEqual(await violationsIn(chat.frame), []);
    await showAllByKeyboard('LAST');
  });
});
