// @slow
import assert from 'node:assert/strict';
import { listen, violationsIn } from '../support/accessibility';
import { userTexts } from '../support/chat-fixture';
import { findChat, newChat, type ChatPage } from '../support/chat-page';
import { PLAN_AND_ASK } from '../support/codex-home';
import { poll } from '../support/poll';
import { errors, exec, gate, httpError, text } from '../support/replies';
import type { Responder } from '../support/scripted-model';
import { trackedMcpServer } from '../support/tracked-mcp-server';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';
import { workbench } from '../support/workbench';

describe('turns', function () {
  this.timeout(120_000);
  let editor: WheelhouseEditor;
  let chat: ChatPage;
  /** Answers once the pushed replies have run out. */
  let respond: Responder;
  let mcp: ReturnType<typeof trackedMcpServer>;

  before(async function () {
    this.timeout(900_000);
    mcp = trackedMcpServer();
    editor = await launchWheelhouse({
      script: (request, index) => respond(request, index),
      settings: {
        'wheelhouse.notifications.turnFinished': false,
        'wheelhouse.chat.releaseAfterSeconds': 0.5,
      },
      codex: { tables: `${PLAN_AND_ASK.tables}\n${mcp.tables}` },
    });
  });
  after(() => editor?.close());
  beforeEach(async () => {
    editor.model.reset();
    chat = await newChat(editor);
  });

  const region = (name: string) => chat.frame.getByRole('region', { name, exact: true });
  const assertAccessible = async () => assert.deepEqual(await violationsIn(chat.frame), []);
  const released = () => poll('the MCP process to end', () => mcp.running() === 0);

  it('ends an idle conversation’s MCP process once its terminal is stopped, and restarts it for the next turn', async () => {
    const back = gate();
    editor.model.push(exec('sleep 600', { yield_time_ms: 250 }), text('It is running.'));
    editor.model.push([back.step, text('Back again.')]);
    await chat.send('Start the server');
    await region('Background terminals').getByText('sleep 600').waitFor();
    await assertAccessible();
    assert.deepEqual([mcp.started(), mcp.running()], [1, 1]);
    await chat.button('Stop sleep 600').click();
    await region('Background terminals').waitFor({ state: 'detached' });
    await released();

    await chat.send('Are you there?');
    await back.reached;
    assert.deepEqual([mcp.started(), mcp.running()], [2, 1]);
    assert.deepEqual(userTexts(editor.model.requests.at(-1)!), ['Start the server', 'Are you there?']);
    back.open();
    await chat.waitForReply('Back again.');
  });

  it('counts down to retries in two conversations independently, and announces it once', async () => {
    const [alphaSecond, betaFirst, betaSecond] = [gate(), gate(), gate()];
    const fails = (held: ReturnType<typeof gate>) => [held.step, errors.overloaded()];
    let alphaRetriedAt = 0;
    const alphaSucceeds = [() => (alphaRetriedAt = Date.now()), text('Alpha is done.')];
    const replies = {
      Alpha: [errors.overloaded(), fails(alphaSecond), alphaSucceeds],
      Beta: [fails(betaFirst), fails(betaSecond)],
    };
    respond = (request) => replies[userTexts(request).join()].shift() ?? errors.overloaded();

    await chat.send('Alpha');
    await alphaSecond.reached;
    chat = await newChat(editor);
    await chat.send('Beta');
    await betaFirst.reached;
    const spoken = await listen(chat.frame);
    const shown = await chat.log.evaluateHandle((log) => {
      const texts = new Set<string | undefined>();
      const observer = new MutationObserver(() => texts.add(log.querySelector('[role=timer]')?.textContent));
      observer.observe(log, { subtree: true, childList: true, characterData: true });
      return texts;
    });
    // Both fail at once: Alpha, which is hidden, has 3 s to wait, and Beta 1 s.
    const failedAt = Date.now();
    alphaSecond.open();
    betaFirst.open();
    await betaSecond.reached;
    assert.doesNotMatch(await shown.evaluate((texts) => [...texts].join()), /[2-9] s/);
    betaSecond.open();
    await chat.log
      .getByRole('timer')
      .getByText(/^Retrying in [2-9] s/)
      .waitFor();
    assert.deepEqual(
      (await spoken()).filter((words) => !words.includes('working')),
      ['The model is at capacity. Wheelhouse keeps trying.'],
    );
    // A retry that starts in the middle of a click takes the button away.
    await poll('the retries to stop', async () => {
      await chat.button('Stop Retrying').evaluateAll(([button]) => (button as HTMLElement)?.click());
      return chat.button('Retry').isVisible();
    });

    const alpha = workbench(editor).historyRow(/^Alpha, (now|\d+ min)/);
    await poll('the last retry of Alpha', () => alphaRetriedAt);
    assert.ok(alphaRetriedAt - failedAt >= 3000);
    await alpha.waitFor();
    assert.deepEqual(await chat.userMessages.allTextContents(), ['Beta']);
    await alpha.click();
    await chat.waitForReply('Alpha is done.');
    await chat.waitForText('The model was at capacity for 2 tries.');
    assert.deepEqual(await chat.userMessages.allTextContents(), ['Alpha']);
  });

  it('names a provider that stays silent, and then its refusal, with the way to its settings @long', async () => {
    const silent = gate();
    editor.model.push(() => silent.step().then(() => httpError(403, { message: 'Not from <b>here</b>.' })));
    await chat.send('Anyone?');
    await chat.waitForText(`No answer from ${new URL(editor.model.url).host} yet.`);
    await assertAccessible();
    await editor.screenshot('provider-silent');
    silent.open();
    await chat.waitForText(/says \(HTTP 403\): Not from <b>here<\/b>\./);
    assert.equal(await chat.button('Proxy Settings').count(), 0);
    await assertAccessible();
    await editor.screenshot('provider-refusal');
    await chat.button('Provider Settings').click();
    await editor.page.getByRole('tab', { name: /^config\.toml/ }).waitFor();
  });

  it('keeps a goal and a change of effort through a reload, and Stop really stops it', async () => {
    const { requests } = editor.model;
    const held = gate();
    respond = () => [gate().step];
    editor.model.push([text('Looking at the failures.'), exec('true')], [held.step, text('One fixed.')]);
    await chat.send('/goal Make every test pass');
    const budget = chat.frame.getByRole('textbox', { name: 'Token budget' });
    await budget.fill('lots');
    await budget.press('Enter');
    await chat.frame.getByRole('alert').getByText('as a number of tokens').waitFor();
    await assertAccessible();
    await budget.fill('2k');
    await budget.press('Enter');
    await held.reached;
    await chat.pick('Effort', /^High/);
    const divider = /medium effort.*changed to high effort/;
    await chat.waitForText(divider);
    held.open();
    await poll('the goal’s second turn', () => requests.length === 3);
    assert.equal(requests[2]!.body.reasoning.effort, 'high');

    await editor.reloadWindow();
    chat = await findChat(editor);
    await region('Goal').getByText('Goal paused').waitFor();
    assert.match(await region('Goal').innerText(), /Make every test pass.*220 of 2,000 tokens/s);
    await chat.waitForText(divider);
    await assertAccessible();
    await chat.button('Continue goal').click();
    await poll('the goal to go on', () => requests.length === 4);
    await chat.button('Stop').click();
    await region('Goal').getByText('Goal paused').waitFor();
    // Only an idle conversation is unloaded, and no turn can start on it after that.
    await released();
    assert.equal(requests.length, 4);
  });
});
