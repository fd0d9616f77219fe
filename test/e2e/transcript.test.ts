// @slow
import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { OUTPUT_PAGE_CHARS } from '../../src/shared/transcript';
import { violationsIn } from '../support/accessibility';
import { type ChatPage, findChat, newChat } from '../support/chat-page';
import { poll } from '../support/poll';
import { writeFiles } from '../support/codex-fixture';
import { exec, gate, httpError, patch, reasoning, text } from '../support/replies';
import { launchWheelhouse, type WheelhouseEditor } from '../support/wheelhouse-editor';

/** Well above what fits in the view, and well below what the tests put in the transcript. */
const MAX_MOUNTED_ROWS = 60;

const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);
const paragraphs = (label: string, amount: number) =>
  upTo(amount)
    .map((index) => `${label}.${index}`)
    .join('\n\n');
const topOf = async (element: Locator) => (await element.boundingBox())?.y ?? NaN;

describe('the transcript @long', function () {
  this.timeout(180_000);
  let editor: WheelhouseEditor;
  let chat: ChatPage;

  before(async function () {
    this.timeout(900_000);
    editor = await launchWheelhouse({ files: { 'src/my 笔记.txt': `${upTo(50).join('\n')}\n` } });
  });
  after(() => editor?.close());
  beforeEach(async () => {
    editor.model.reset();
    chat = await newChat(editor);
  });

  const distanceFromEnd = () =>
    chat.log.evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop);
  const waitForEnd = () => poll('the end of the transcript', async () => (await distanceFromEnd()) < 2);
  const waitForCursor = (line: number) =>
    editor.page.locator('.statusbar').getByText(`Ln ${line},`).waitFor();

  it('opens on the latest ten messages, and loads earlier ones without moving the scroll position', async () => {
    for (const turn of upTo(12)) {
      editor.model.push(text(paragraphs(`Answer ${turn}`, 8)));
      await chat.send(`Question ${turn}`);
      await chat.waitForReply(`Answer ${turn}.8`);
    }
    await editor.reloadWindow();
    chat = await findChat(editor);
    await chat.waitForReply('Answer 12.8');
    await waitForEnd();
    assert.equal(await chat.rows.last().getAttribute('data-index'), '9');

    // Measured in the frame that first shows the top, before the host can have answered.
    const offsetBefore = await chat.log.evaluate(async (log) => {
      log.scrollTop = 0;
      await new Promise(requestAnimationFrame);
      return log.querySelector('[data-index="0"] .plain-text')!.getBoundingClientRect().top;
    });
    await chat.userMessages.getByText('Question 7').waitFor({ state: 'attached' });
    const offsetAfter = await chat.userMessages
      .getByText('Question 8')
      .evaluate((message) => message.getBoundingClientRect().top);
    assert.ok(Math.abs(offsetAfter - offsetBefore) <= 1, `moved from ${offsetBefore} to ${offsetAfter}`);

    await poll('the first message', async () => {
      await chat.log.evaluate((log) => log.scrollTo({ top: 0 }));
      return chat.userMessages.getByText('Question 1', { exact: true }).isVisible();
    });
    await chat.button('Jump to latest').click();
    await chat.waitForReply('Answer 12.8');
    await waitForEnd();
  });

  it('follows a stream only while scrolled to the end', async () => {
    const middle = gate();
    const events = text(`${paragraphs('Early', 60)}\n\n${paragraphs('Late', 30)}`);
    editor.model.push([events.slice(0, 61), middle.step, events.slice(61)]);
    await chat.send('Go');
    await chat.waitForText('Early.60');
    await waitForEnd();

    await chat.log.evaluate((log) => log.scrollBy({ top: -200 }));
    await chat.button('Jump to latest').waitFor();
    const reading = chat.log.getByText('Early.45');
    const before = await topOf(reading);
    middle.open();
    await chat.waitForReply('Late.30');
    assert.equal(await topOf(reading), before);
  });

  it('mounts few rows of a long turn, and none of its steps once they are folded', async () => {
    const end = gate();
    editor.model.push([
      upTo(200).map((step) => reasoning(`Idea ${step}`)),
      end.step,
      text('Thought it through.'),
    ]);
    await chat.send('Think');
    await chat.waitForText('Idea 200');
    assert.ok((await chat.rows.count()) < MAX_MOUNTED_ROWS);

    end.open();
    await chat.waitForReply('Thought it through.');
    await chat.button(/^Worked.* · 200 steps$/).waitFor();
    assert.equal(await chat.log.getByText('Idea').count(), 0);

    await chat.unfold();
    await chat.button('Thought: Idea 1').click();
    assert.ok((await chat.rows.count()) < MAX_MOUNTED_ROWS);
    await chat.input.focus();
    await chat.button('Jump to latest').click();
    await chat.button('Thought: Idea 1').waitFor({ state: 'detached' });
    await chat.log.evaluate((log) => log.scrollTo({ top: 0 }));
    assert.equal(await chat.button('Thought: Idea 1').getAttribute('aria-expanded'), 'true');
  });

  it('pages long output, and copies all of it', async () => {
    const output = `${upTo(4000).join('\n')}\n`;
    editor.model.push(exec('seq 4000; exit 3'), text('Counted.'));
    await chat.send('Count');
    await chat.waitForReply('Counted.');
    await chat.unfold();
    await chat.button(/^Ran seq 4000; exit 3.*failed/).click();
    await chat.waitForText('Exit code 3');

    const shown = chat.log.getByRole('group', { name: 'Output' });
    for (const page of [0, 1, 2]) {
      if (page > 0) await chat.button('Next page').click();
      const expected = output.slice(page * OUTPUT_PAGE_CHARS, (page + 1) * OUTPUT_PAGE_CHARS).trimEnd();
      await poll(`page ${page}`, async () => (await shown.textContent()) === expected);
    }
    assert.equal(await chat.button('Next page').isDisabled(), true);

    await chat.button('Copy all output').click();
    const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await poll('the output on the clipboard', async () => (await clipboard()) === output);
  });

  it('opens file links and changed files at the line', async () => {
    const edit = patch('*** Update File: src/my 笔记.txt\n@@\n 29\n-30\n+thirty\n 31');
    editor.model.push(edit, text('See [the notes](<src/my 笔记.txt#L12>).'));
    await chat.send('Edit');
    await chat.waitForReply('See the notes.');
    await chat.log.getByText('the notes').click();
    await waitForCursor(12);

    await chat.unfold();
    await chat.log.locator('.step-line').filter({ hasText: 'my 笔记.txt' }).click();
    await chat.log.getByRole('group', { name: 'Diff' }).getByText('thirty').waitFor();
    await chat.button(/^Open src.my 笔记.txt/).click();
    await waitForCursor(30);
  });

  it('shows formulas, paths and markers as they were meant, and finds and copies them so', async () => {
    const reply = String.raw`3~5天，费用20~30元。**备份。**然后 C:\Users\a\_b\.env costs $5-$10.

With \(a_1 * b_1\), see :codex-file-citation{path="src/my 笔记.txt" line_range_start=7}.

\[
\sum_{i=1}^{n} \vec{x}_i = \begin{pmatrix} a & b \\ c & d \end{pmatrix}
- \int_0^\infty e^{-t^2}\,dt + \frac{\alpha + \beta + \gamma + \delta}{2} + \sqrt{x^2 + y^2 + z^2}
\]

::code-comment{title="Off by one" body="The loop skips the last row." file="src/my 笔记.txt" start=20 priority=1}
::git-stage{cwd="/a"}`;
    editor.model.push(text(reply));
    await chat.send('Explain');
    await chat.waitForReply('the last row');
    await chat.log.locator('.katex-display').waitFor();
    assert.equal(
      await chat.replies.locator('p').first().textContent(),
      String.raw`3~5天，费用20~30元。备份。然后 C:\Users\a\_b\.env costs $5-$10.`,
    );
    const isLoaded = ({ family, status }: FontFace) => family.includes('KaTeX_Math') && status === 'loaded';
    await poll('the font of formulas', () =>
      chat.frame.evaluate(`[...document.fonts].some(${String(isLoaded)})`),
    );
    assert.deepEqual(await violationsIn(chat.frame), []);

    await chat.log.getByRole('link', { name: 'my 笔记.txt:7' }).click();
    await waitForCursor(7);
    await chat.log.getByRole('group', { name: 'Code comment' }).getByRole('link').click();
    await waitForCursor(20);

    const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await chat.button('Copy reply').click();
    await poll('the reply', async () =>
      (await clipboard()).includes('- **[P1] Off by one** [my 笔记.txt:20]'),
    );
    await chat.replies
      .locator('p')
      .nth(1)
      .evaluate((line) => getSelection()?.selectAllChildren(line));
    await editor.page.keyboard.press('Control+c');
    await poll(
      'the selection',
      async () => (await clipboard()) === String.raw`With \(a_1 * b_1\), see my 笔记.txt:7.`,
    );

    await chat.input.press('Control+f');
    await chat.frame.getByRole('textbox', { name: 'Find' }).fill('a_1 * b');
    await chat.frame.getByRole('search').getByText('1 of 1').waitFor();
    await poll('the formula to be marked', () =>
      chat.frame.evaluate(() => {
        const [range] = [...(CSS.highlights.get('find-current') ?? [])];
        return range?.startContainer instanceof Element && range.startContainer.matches('.formula');
      }),
    );
  });

  it('opens a memory that a reply cites, also after a reload', async () => {
    writeFiles(editor.codexHome, { 'memories/MEMORY.md': upTo(9).join('\n') });
    const entries = '<citation_entries>\nMEMORY.md:4-5|note=[your style]\n</citation_entries>';
    editor.model.push(text(`Use tabs.\n<oai-mem-citation>\n${entries}\n</oai-mem-citation>`));
    await chat.send('Tabs?');
    await chat.waitForReply('From memory');
    await editor.reloadWindow();
    chat = await findChat(editor);
    await chat.waitForReply('From memory');
    assert.deepEqual(await chat.replies.locator('p').allTextContents(), [
      'Use tabs.',
      'From memory: MEMORY.md:4-5 (your style)',
    ]);
    await chat.log.getByRole('link', { name: 'MEMORY.md:4-5' }).click();
    await waitForCursor(5);
  });

  it('leaves HTML, scripts, commands and remote images inert', async () => {
    const markup =
      '<b onclick="alert(1)">bold</b> [run](command:workbench.action.files.newUntitledFile) [script](javascript:alert(1)) ![pixel](https://images.test/pixel.png)';
    editor.model.push(text(`${markup} End.`));
    await chat.send(markup);
    await chat.waitForReply('End.');
    assert.deepEqual(await chat.userMessages.allTextContents(), [markup]);
    assert.equal(
      await chat.log.locator('b, img, [onclick], [href^="command:"], [href^="javascript:"]').count(),
      0,
    );
    assert.equal(await chat.log.getByRole('link', { name: /^(run|script)$/ }).count(), 0);
  });

  it('says why a turn failed, and retries it', async () => {
    editor.model.push(httpError(400, { message: 'The model is away.' }), text('Second time lucky.'));
    await chat.send('Try');
    await chat.log.getByText('The model is away.').first().waitFor();
    await chat.button('Retry').click();
    await chat.waitForReply('Second time lucky.');
    assert.equal(await chat.button('Retry').count(), 0);
  });
});
