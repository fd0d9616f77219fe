// The tests share one editor. Each starts from the project with its failing test, and may use earlier runs.
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { type ChatPage, chatPage, newChat, showTrees } from '../support/chat-page';
import { writeFiles } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import { poll } from '../support/poll';
import { gate, httpError, text } from '../support/replies';
import type { ModelRequest } from '../support/scripted-model';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

const { SOURCE_FILE, SUM_TESTS, TEST_FILE, rightAttempt, sumOf, writes } = project;
const PROVED = 'Passed, proved by 1 test';
const SMALL_WINDOW = { width: 1366, height: 680 };
const TALL_WINDOW = { width: 1400, height: 1300 };

/** Answers the reviewer, and no request for a title. */
async function findsNothing({ body }: ModelRequest, whenAsked?: () => Promise<unknown>) {
  const isReview = JSON.stringify(body.input).includes('You review the work');
  if (!isReview) return httpError(400, { message: 'No title.' });
  await whenAsked?.();
  return text('{"findings":[]}');
}

/** Whether all of an element shows, with no scrolling. */
function isInSight(element: Locator): Promise<boolean> {
  return element.evaluate(
    (node) =>
      new Promise<boolean>((resolve) =>
        new IntersectionObserver(([entry]) => resolve(entry!.intersectionRatio > 0.99)).observe(node),
      ),
  );
}

describe('Gated runs', () => {
  let editor: WheelhouseEditor;
  let ui: ReturnType<typeof workbench>;
  let chat: ChatPage;
  let review: ReturnType<typeof gate> | undefined;

  const dialog = () => editor.page.locator('.monaco-dialog-box');
  const choose = (name: RegExp) => ui.picker.getByRole('option', { name }).click();
  const tree = () => editor.page.getByRole('tree', { name: /Runs/ });
  const row = (name: string | RegExp) => tree().getByRole('treeitem', { name, exact: true }).first();
  const card = () => chat.frame.getByRole('region', { name: 'Gated run' });
  const press = (name: string) => card().getByRole('button', { name, exact: true }).click();
  const standing = (label: string) => card().getByRole('status').getByText(label, { exact: true }).waitFor();
  const asked = (index: number) => JSON.stringify(editor.model.requests.at(index)?.body.input);

  const list = (name: string) => card().getByRole('list', { name, exact: true });
  const failedTestRow = (label: string) =>
    editor.page
      .locator('.test-explorer .monaco-list-row:has(.codicon-testing-failed-icon)', { hasText: label })
      .first();

  async function chooseAction(name: string): Promise<void> {
    await press('Actions of the run');
    await chat.frame.getByRole('menuitem', { name, exact: true }).click();
  }

  async function answer(placeholder: string, typed: string, key = 'Enter'): Promise<void> {
    await ui.picker.getByPlaceholder(placeholder).fill(typed);
    await ui.pickerInput.press(key);
    await ui.picker.waitFor({ state: 'hidden' });
  }

  async function answerQuestions(plan = /fix/): Promise<void> {
    await choose(/default/);
    await choose(plan);
    await dialog().getByText('These checks run with the agent’s access').waitFor();
  }

  async function startRun(objective: string, plan?: RegExp, button = 'Start'): Promise<void> {
    await editor.runCommand('Wheelhouse: Start Gated Run');
    await ui.picker.getByPlaceholder('Objective').fill(objective);
    await ui.pickerInput.press('Enter');
    await answerQuestions(plan);
    await dialog().getByRole('button', { name: button, exact: true }).click();
    await card().getByRole('heading', { name: objective }).waitFor();
  }

  /** Returns and clears all notifications, including those whose toast has gone. */
  async function notifications(): Promise<string[]> {
    await editor.runCommand('Notifications: Show Notifications');
    const messages = editor.page.locator('.notifications-center .notification-list-item-message');
    await messages.first().waitFor();
    const texts = await messages.allInnerTexts();
    await editor.runCommand('Notifications: Clear All Notifications');
    // The editor's own language server lists its progress there too.
    return texts.filter((each) => !/^(Analyzing|Initializing) /.test(each));
  }

  /** Finds and clicks in one step, since a refresh may give the row's element to another row. */
  async function openRow(name: string | RegExp, content: string): Promise<void> {
    // A tree that has been scrolled keeps its place, so a new run's rows can be above it.
    await poll(`the row ${name}`, async () => {
      if (await row(name).isVisible()) return true;
      await tree().hover();
      await editor.page.mouse.wheel(0, -1000);
    });
    await row(name).dispatchEvent('click', { detail: 1 });
    await editor.page.locator('.monaco-editor').getByText(content).first().waitFor();
  }

  /** A tree renders only its visible rows. */
  async function enlargeRunsView(): Promise<void> {
    const { mouse } = editor.page;
    const header = editor.page.getByRole('button', { name: 'Runs Section' });
    await poll('the Runs view to grow', async () => {
      const { x, y } = (await header.boundingBox())!;
      if (y < 250) return true;
      await mouse.move(x + 100, y - 1);
      await mouse.down();
      await mouse.move(x + 100, 200);
      await mouse.up();
    });
  }

  before(async () => {
    editor = await launchWheelhouse({
      files: project.gatedProjectFiles(),
      viewport: TALL_WINDOW,
      side: (request) => findsNothing(request, review?.step),
    });
    ui = workbench(editor);
    chat = await newChat(editor);
  });
  beforeEach(() => {
    editor.model.reset();
    writeFiles(editor.workspace, project.gatedProjectFiles());
  });
  after(() => editor?.close());

  it('offers to create a missing profile, and keeps the draft when the start is cancelled', async () => {
    await editor.page.getByRole('button', { name: 'Runs Section' }).click();
    await editor.page.getByText('Codex works on an objective until').waitFor();
    await enlargeRunsView();
    await chat.input.fill('Make the sum right');
    rmSync(join(editor.workspace, project.PROFILE_FILE));
    await chat.button('Start Gated Run').click();
    await choose(/fix/);
    await dialog().getByText('This project has no profile yet').waitFor();
    await editor.screenshot('runs-start');
    await dialog().getByRole('button', { name: 'Cancel' }).click();
    assert.equal(await chat.input.inputValue(), 'Make the sum right');
  });

  it('reworks a wrong attempt until the gate is green, and says so once', async () => {
    const rework = gate();
    const [fix, reply] = rightAttempt();
    editor.model.push(...project.wrongAttempt(), async () => (await rework.step(), fix), reply!);
    await chat.pick('Effort', /High/);
    await chat.button('Start Gated Run').click();
    await answerQuestions();
    await dialog().getByRole('button', { name: 'Start', exact: true }).click();

    await rework.reached;
    await standing('Fixing');
    await editor.page.getByRole('button', { name: 'Gated run Make the sum right: Fixing' }).waitFor();
    await list('Red at the start')
      .getByText(/adds two numbers/)
      .waitFor();
    await openRow(/^Unit tests, failed/, 'adds two numbers');
    await chat.button('Wheelhouse: Rework: 1 failure').click();
    await chat.waitForText('6 !== 5');
    await editor.screenshot('runs-fixing');
    assert.match(asked(-1), /6 !== 5/);
    assert.equal(editor.model.requests[0]?.body.reasoning.effort, 'high');

    review = gate();
    rework.open();
    await card().getByText('Asking for a second opinion…').waitFor();
    review.open();
    await standing('Passed');
    await card().getByText(PROVED).waitFor();
    await list('Evidence')
      .getByText(/fails on the old code.*adds two numbers/)
      .waitFor();
    await list('Evidence').getByText('The reviewer found nothing.').waitFor();
    await list('Changed files').getByRole('button', { name: SOURCE_FILE }).press('Enter');
    await ui.editorTab('sum.js').waitFor();
    await card().getByRole('button', { name: /^Gate/ }).click();
    const conditions = card().getByRole('list', { name: 'Gate' }).getByRole('listitem');
    assert.deepEqual(
      (await conditions.allTextContents()).map((line) => line.split(':')[0]),
      Array(10).fill('passed'),
    );
    assert.equal(readFileSync(join(editor.workspace, SOURCE_FILE), 'utf8'), sumOf('a + b'));
    await row(`Make the sum right, ${PROVED}`).waitFor();
    await editor.screenshot('runs-passed');
    const [only, ...others] = await notifications();
    assert.match(only ?? '', /^Gated run “Make the sum right” passed, proved by 1 test\.$/);
    assert.deepEqual(others, []);
  });

  it('opens and copies the report', async () => {
    writeFiles(editor.workspace, { [SOURCE_FILE]: sumOf('a + b') });
    await press('Copy Report');
    const copied = await poll('the report', () => editor.page.evaluate(() => navigator.clipboard.readText()));
    assert.match(copied, /^## Gated run: Make the sum right\n\n✓ \*\*Passed/);
    assert.ok(!copied.includes(editor.workspace));
    await press('Open Report');
    await editor.webview('h2:text("Gated run: Make the sum right")');
    await editor.screenshot('runs-report');
    await ui.editorTab('report.md').click({ button: 'middle' });
  });

  it('says everywhere that the files have changed since, until the change is undone', async () => {
    const changed = 'Files have changed since the gate passed: src/sum.js.';
    async function shows(label: 'Passed' | 'Outdated'): Promise<void> {
      await standing(label);
      const verdict = label === 'Passed' ? PROVED : label;
      await row(`Make the sum right, ${verdict}`).waitFor();
      await editor.page.getByRole('button', { name: `Gated run Make the sum right: ${verdict}` }).waitFor();
    }
    await shows('Outdated');
    writeFiles(editor.workspace, { [SOURCE_FILE]: sumOf('a + b') });
    await shows('Passed');

    await press('Open Report');
    await editor.webview(`strong:text("${PROVED}.")`);
    await editor.runCommand('Wheelhouse: Undo Last Turn');
    await shows('Outdated');
    await card().getByText(changed).waitFor();
    await row(SOURCE_FILE).waitFor();
    await editor.webview(`p:has(strong:text("Outdated.")):has-text("${changed}")`);
    await editor.screenshot('runs-outdated');
    await press('Copy Report');
    await poll('the report to name the file', async () =>
      (await editor.page.evaluate(() => navigator.clipboard.readText())).includes(`**Outdated.** ${changed}`),
    );

    writeFiles(editor.workspace, { [SOURCE_FILE]: sumOf('a + b') });
    await shows('Passed');
    await editor.webview(`strong:text("${PROVED}.")`);
    await ui.editorTab('report.md').click({ button: 'middle' });
    await ui.openFile('sum.js');
    await editor.page.keyboard.type(' ');
    await editor.page.keyboard.press('Control+S');
    await shows('Outdated');
    await editor.runCommand('View: Close All Editors');
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('says why a run is held, takes a reason for rejecting, and accepts a harmless edit by itself', async () => {
    const weakened = SUM_TESTS.replace('3), 5)', '3), -1)');
    editor.model.push(...writes({ [TEST_FILE]: weakened }), ...project.onlySays('The old test was wrong.'));
    await startRun('Get [it](command:workbench.action.quit) green');
    await standing('Held');
    assert.equal(await ui.notification('is held').locator('.notification-list-item-message a').count(), 0);
    await ui.notification('is held').getByRole('button', { name: 'Review' }).click();
    await editor.page.locator('.monaco-diff-editor').getByText('-1').first().waitFor();
    await row(`${TEST_FILE}, changed`).waitFor();
    await editor.screenshot('runs-held');

    const runsHeader = editor.page.getByRole('button', { name: 'Runs Section' });
    await runsHeader.click();
    await editor.page.setViewportSize(SMALL_WINDOW);
    const decisive = [
      card().getByText(/1 original test fails.*adds two numbers/),
      card().getByText('The agent says: “The old test was wrong.”'),
      list('Changes to decide on'),
      card().getByRole('button', { name: 'Accept', exact: true }),
    ];
    await poll('the reasons and the buttons to be in sight together', async () => {
      const isSmall = await card().evaluate(() => innerHeight < 680);
      return isSmall && (await Promise.all(decisive.map(isInSight))).every(Boolean);
    }).finally(() => editor.screenshot('runs-held-small'));
    await card().getByRole('button', { name: 'Fold the run' }).press('Enter');
    await chat.log.getByText('The old test was wrong.').waitFor();
    await card().getByRole('button', { name: 'Unfold the run' }).press('Enter');
    await editor.page.setViewportSize(TALL_WINDOW);
    await runsHeader.click();
    await enlargeRunsView();

    await press('Reject…');
    await answer('Reason (optional)', 'Never mind', 'Escape');
    editor.model.push(...project.onlySays('I will leave it.'));
    await press('Reject…');
    await answer('Reason (optional)', 'Five is right.');
    await card().getByText('You rejected this before').waitFor();
    await standing('Held');
    assert.equal(editor.model.requests.length, 4);
    assert.match(asked(-1), /Five is right/);

    const widened = `${SUM_TESTS}test('adds ones', () => assert.equal(sum(1, 1), 2));\n`;
    editor.model.push(...writes({ [TEST_FILE]: widened, [SOURCE_FILE]: sumOf('a + b') }));
    await press('Reject…');
    await answer('Reason (optional)', '');
    await standing('Passed');
    await row('Accepted by evidence, 1').waitFor();
    await list('Deserves a look')
      .getByRole('button', { name: `Open ${TEST_FILE}` })
      .click();
    await editor.page.locator('.monaco-diff-editor').getByText('adds ones').first().waitFor();
    await editor.screenshot('runs-accepted-by-evidence');
    assert.equal((await notifications()).filter((message) => message.includes(' passed')).length, 1);
  });

  it('goes on once a person accepts a skipped test', async () => {
    const skipped = SUM_TESTS.replace("test('keeps", "test.skip('keeps");
    editor.model.push(...writes({ [TEST_FILE]: skipped, [SOURCE_FILE]: sumOf('a + b') }));
    await startRun('Skip one');
    await standing('Held');
    await press('Review');
    await editor.page
      .locator('.multiDiffEditor')
      .getByText(/keeps\szero.*skipped/)
      .waitFor();
    await editor.screenshot('runs-held-skip');
    await press('Accept All');
    await standing('Passed');
    await row('Accepted by a person, 2').waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('is quiet about a run with nothing to do, and resumes it with a prompt', async () => {
    editor.model.push(...project.onlySays('All is well.'));
    await startRun('Tidy up', undefined, 'Start, Allowing Existing Failures');
    await standing('Nothing to do');
    await row('Tidy up, Nothing to do').waitFor();
    await editor.screenshot('runs-nothing-to-do');

    editor.model.push(...writes({ 'NOTES.md': 'Notes\n' }));
    await press('Resume with Prompt…');
    await answer('Prompt', 'Write the notes.', 'Escape');
    await press('Resume with Prompt…');
    await ui.picker.waitFor();
    assert.equal(await ui.pickerInput.inputValue(), 'Write the notes.');
    await ui.pickerInput.press('Enter');
    await card().getByText('Passed, unproved: no test shows this change').waitFor();
    await list('Evidence').getByText('Still red as at the start').waitFor();
    const [only, ...others] = await notifications();
    assert.match(only ?? '', /“Tidy up” passed, unproved/);
    assert.deepEqual(others, []);

    editor.model.push(...writes({ 'NOTES.md': 'More notes\n' }));
    await chooseAction('Resume with Prompt…');
    await answer('Prompt', 'Write more.');
    await ui.notification('passed, unproved').waitFor();
    assert.match(asked(-1), /Instructions:\\nWrite the notes\.\\n\\nWrite more\./);
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('lets a failed run pass once its existing failures are allowed, and shows them in Testing', async () => {
    editor.model.push(...writes({ 'NOTES.md': 'Other notes\n' }), ...project.onlySays('That is not mine.'));
    await startRun('Rewrite the notes');
    await standing('Failed');
    await editor.screenshot('runs-failed');
    await press('Resume, Allowing Existing Failures');
    await standing('Passed');

    await chooseAction('Show Test Results');
    for (const label of ['Rewrite the notes', 'Unit tests', TEST_FILE]) await failedTestRow(label).waitFor();
    await failedTestRow('adds two numbers').click();
    await editor.page
      .locator('.monaco-editor[data-uri$="sum.test.js"]')
      .getByText(/-1\s!==\s5/)
      .first()
      .waitFor();
    await editor.screenshot('runs-testing');
    await showTrees(editor);
    await editor.runCommand('View: Close All Editors');
    await editor.page.getByRole('button', { name: 'Gated run Rewrite the notes: Passed' }).click();
    chat = chatPage(await editor.webview('textarea:focus'));
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('takes up a corrected profile on Resume, and shows the run that follows', async () => {
    const checks = [{ id: 'typo', command: ['node', '-e', 'process.exit(1)'] }];
    writeFiles(editor.workspace, project.gatedProjectFiles({ checks }));
    editor.model.push(...project.onlySays('No idea.'), ...project.onlySays('Still none.'));
    await startRun('Add with a typo');
    await standing('Failed');

    writeFiles(editor.workspace, project.gatedProjectFiles());
    editor.model.push(...rightAttempt());
    await press('Resume');
    await card().getByText(PROVED).waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('stops at a blocker until the user unblocks the run', async () => {
    await editor.runCommand('Preferences: Toggle between Light/Dark Themes');
    editor.model.push(...project.reportsBlocker('The licence server is down.'));
    await startRun('Add with a licence');
    await standing('Blocked');
    await card().getByRole('list', { name: 'Blockers' }).getByText('The licence server is down.').waitFor();
    await ui.notification('is blocked').waitFor();
    await openRow('The licence server is down., open', 'Evidence: See the log.');
    await editor.screenshot('runs-blocked');

    editor.model.push(...rightAttempt());
    await card().getByRole('button', { name: 'Unblock' }).press('Enter');
    await standing('Passed');
    assert.equal((await notifications()).length, 2);
  });

  it('lets the user edit a plan before it runs, and refuses a broken one', async () => {
    editor.model.push(...project.plans(project.task('first'), project.task('second')));
    await startRun('Plan the sum', /Let Codex plan/, 'Plan Only');
    await standing('Planned');
    await chat.log.getByRole('listitem').getByText('Task second').first().waitFor();
    await press('Edit Plan');
    const plan = editor.page.locator('.monaco-editor.focused[data-uri$=".wheelhouse-plan.jsonc"]');
    const rewrite = async (...tasks: object[]) => {
      await plan.waitFor();
      await editor.page.evaluate((json) => navigator.clipboard.writeText(json), JSON.stringify({ tasks }));
      await editor.page.keyboard.press('Control+A');
      await editor.page.keyboard.press('Control+V');
      await plan.getByText('"mine"').first().waitFor();
    };
    await plan.getByText('Do the part called second.').waitFor();
    await editor.screenshot('runs-plan');

    await rewrite(project.task('mine', { depends_on: ['missing'] }));
    await press('Run Plan');
    await ui.notification('missing').waitFor();
    await rewrite(project.task('mine'));
    await plan.getByText('missing').waitFor({ state: 'detached' });
    editor.model.push(...rightAttempt());
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Run Plan' }).click();
    await standing('Passed');
    await row('Task mine, verified').waitFor();
    assert.match(asked(1), /Do the part called mine/);
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('blocks a run at the user’s request, and finishes one that the user has fixed by hand', async () => {
    const working = gate();
    editor.model.push(...project.wrongAttempt(), [working.step, text('Never mind.')]);
    await startRun('Add by hand');
    await working.reached;
    await ui.chooseUntilAccepted(
      row('Add by hand, Fixing'),
      'Block Run…',
      ui.picker.getByText('What does the run have to wait for?'),
    );
    await ui.pickerInput.fill('Ask the team.');
    await ui.pickerInput.press('Enter');
    await card().getByRole('list', { name: 'Blockers' }).getByText('Ask the team.').waitFor();
    working.open();
    await ui.notification('is blocked').waitFor();

    editor.model.push(...project.onlySays('I see nothing to change.'));
    await press('Unblock');
    await standing('Failed');
    writeFiles(editor.workspace, { [SOURCE_FILE]: sumOf('a + b') });
    await chooseAction('Verify Now');
    await press('Finish Run');
    await standing('Passed');
    await editor.screenshot('runs-finished-by-hand');
    await editor.runCommand('Notifications: Clear All Notifications');
  });

  it('follows a run of the command line, and keeps earlier runs under their name', async () => {
    const working = gate();
    editor.model.push([working.step, text('Never mind.')]);
    const flags = ['--task-name', 'Plan the sum', '--objective', 'Add', '--prompt', 'Add.', '--tasks', 'fix'];
    const cli = execa(join(editor.dataDir, 'bin', 'wheelhouse'), ['run', ...flags], {
      cwd: editor.workspace,
      env: editor.env,
      reject: false,
    });
    try {
      await Promise.race([working.reached, cli.then(({ stderr }) => assert.fail(stderr))]);
      await row('Plan the sum, Implementing').waitFor();
      await row('Earlier runs, 1').waitFor();
      await ui.chooseUntilAccepted(
        row('Plan the sum, Implementing'),
        'Stop Run',
        row('Plan the sum, Stopped'),
      );
      assert.notEqual((await cli).exitCode, 0);
    } finally {
      cli.kill();
      working.open();
    }
  });

  it('verifies that run from the palette, and resumes it from its card in a tab', async () => {
    await editor.page.getByRole('button', { name: 'Gated run Plan the sum: Stopped' }).click();
    await standing('Stopped');
    await chat.waitForText('This turn was interrupted.');
    assert.equal(await chat.button('Continue').count(), 0);
    // Wait for the chat to take the focus, or it would steal it from the palette.
    await editor.webview('textarea:focus');
    await editor.runCommand('Wheelhouse: Verify Run Now');
    await card().getByText('failed: exit code 1').waitFor();
    await editor.runCommand('Wheelhouse: Open Conversation in Editor Tab');
    chat = chatPage(await editor.webview('body[data-place=tab] .run'));
    await card()
      .getByRole('list', { name: 'Gate' })
      .getByText(/Unit tests failed/)
      .waitFor();
    await editor.screenshot('runs-tab');
    editor.model.push(...rightAttempt());
    await press('Resume');
    await standing('Passed');
    for (const name of ['Tasks', 'Checks', 'Gate']) await card().getByRole('list', { name }).waitFor();
    await editor.screenshot('runs-tab-passed');
  });

  it('shows a task’s 60,000 tests in Testing, with the one that fails', async () => {
    const cases = Array.from({ length: 60_000 }, (_, at) => {
      const failure = at === 59_999 ? '<failure message="The last one is wrong"/>' : '';
      return `<testcase name="case ${at}" file="test/f${at % 1000}.js">${failure}</testcase>`;
    });
    const command = ['node', '-e', `fs.copyFileSync('many.xml', '${project.REPORT_FILE}')`];
    const checks = [{ ...project.TEST_CHECK, title: 'Many', command }];
    const files = { 'many.xml': `<testsuites><testsuite>${cases.join('')}</testsuite></testsuites>` };
    writeFiles(editor.workspace, project.gatedProjectFiles({ checks, files }));
    await editor.runCommand('Testing: Focus on Test Explorer View');
    await editor.runCommand('Tasks: Run Task');
    await choose(/wheelhouse/);
    await choose(/wheelhouse: default: test/);
    await failedTestRow('Default').locator('.monaco-tl-twistie').click();
    await failedTestRow('Many').getByText('1 failed, 59,999 passed').waitFor();
    await editor.screenshot('runs-testing-many');
  });
});
