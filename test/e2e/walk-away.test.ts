// @slow
import assert from 'node:assert/strict';
import { demoReply } from '../../scripts/demo/model';
import { WALK_AWAY_OBJECTIVE } from '../../scripts/demo/scenes/walk-away';
import { demoSideReply } from '../../scripts/demo/side-replies';
import { backgroundProcesses } from '../support/background';
import { newChat } from '../support/chat-page';
import { isRunning } from '../support/codex-fixture';
import { DEFAULT_MODEL } from '../support/codex-home';
import { changedLines, SMALL_FIX, writeDemoRepository } from '../support/demo-project';
import { git } from '../support/git';
import { poll } from '../support/poll';
import { gate } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

describe('Walking away from the editor, as the demo shows it', () => {
  let editor: WheelhouseEditor;
  after(() => editor?.close());

  it('finishes three attempts with no window open, and the inbox has the winner, which becomes a branch', async () => {
    const held = gate();
    editor = await launchWheelhouse({
      viewport: { width: 1366, height: 680 },
      script: async (request) => (await held.step(), demoReply(request)),
      side: demoSideReply,
      codex: { model: DEFAULT_MODEL },
    });
    const { workspace, dataDir } = editor;
    const checkout = writeDemoRepository(workspace);
    const before = checkout();
    const [ui, chat] = [workbench(editor), await newChat(editor)];

    await chat.input.fill(WALK_AWAY_OBJECTIVE);
    await chat.button('Start Gated Run').click();
    await ui.picker.getByRole('option', { name: /Several attempts/ }).click();
    await editor.page
      .locator('.monaco-dialog-box')
      .getByRole('button', { name: 'Start', exact: true })
      .click();
    await ui.picker.getByRole('option', { name: /Start 3 Attempts/ }).click();
    await held.reached;
    await editor.screenshot('walk-away-started');
    const [background] = backgroundProcesses(dataDir);
    await editor.page.close();
    await poll('the extension host to exit', () => !isRunning(background!.parent));
    held.open();
    await poll('the background process to finish', () => !isRunning(background!.pid), 240_000);

    const window = await editor.openWindow();
    const { page } = window;
    const row = (name: RegExp) => page.getByRole('tree', { name: /Inbox/ }).getByRole('treeitem', { name });
    const status = page.locator('.statusbar').getByRole('button', { name: /^Inbox: 1 item/ });
    await status.click();
    await row(/^Attempt 3 won/).waitFor();
    await window.screenshot('walk-away-inbox');
    await row(/^Create Branch/).click();
    const name = workbench(window).picker.getByPlaceholder('Branch name');
    await name.fill('bulk-discount');
    await name.press('Enter');
    await status.waitFor({ state: 'detached' });

    assert.deepEqual(changedLines(workspace, 'bulk-discount'), SMALL_FIX);
    assert.equal(git(workspace, 'rev-parse', 'bulk-discount~'), git(workspace, 'rev-parse', 'main'));
    assert.deepEqual(checkout(), before);
  }).timeout(360_000);
});
