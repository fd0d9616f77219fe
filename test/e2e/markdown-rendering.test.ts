import fc from 'fast-check';
import assert from 'node:assert/strict';
import type { Browser, Page } from 'playwright-core';
import { poll } from '../support/poll';
import { chunkedDocuments, repeat, toChunks } from '../webview/markdown-samples';
import { openMarkdownPage } from './markdown-page';

describe('Markdown in a browser', () => {
  let browser: Browser;
  let page: Page;
  let problems: string[];
  let loaded: string[];

  before(async () => ({ browser, page, problems, loaded } = await openMarkdownPage()));
  after(() => browser?.close());
  afterEach(() => assert.deepEqual(problems.splice(0), []));

  /** Mounts a new message, streams all chunks but the last, and ends it with that one. */
  async function render(...chunks: string[]): Promise<string> {
    return page.evaluate(async (chunks) => {
      show(null);
      requests.length = 0;
      let text = '';
      for (const chunk of chunks.slice(0, -1)) show((text += chunk), true);
      const element = show(chunks.join(''));
      while (element.ariaBusy === 'true') await new Promise((resolve) => setTimeout(resolve));
      return element.innerHTML;
    }, chunks);
  }
  const sent = () => page.evaluate(() => requests);

  it('renders the same HTML whether the text was streamed or not', async () => {
    await fc.assert(
      fc.asyncProperty(chunkedDocuments, async (chunks) => {
        assert.equal(await render(...chunks), await render(chunks.join('')));
      }),
      { seed: 1, numRuns: 80 },
    );
  });

  it('loses no row, item or line of long blocks', async () => {
    const text = [
      `| a | b |\n|---|---|\n${repeat(120, (index) => `| ${index} | cell |`)}`,
      repeat(300, (index) => `1. item ${index + 1}`),
      `\`\`\`\n${repeat(900, (index) => `line ${index}`)}\`\`\``,
    ].join('\n');
    assert.equal(await render(...toChunks(text, [80])), await render(text));
    assert.equal(await page.locator('tbody tr').count(), 120);
    assert.equal(await page.locator('li').count(), 300);
    const list = page.locator('ol').last();
    assert.equal(await list.locator('li').first().textContent(), `item ${await list.getAttribute('start')}`);
    assert.equal(
      await page.locator('pre').textContent(),
      repeat(900, (index) => `line ${index}`),
    );
    await page.getByRole('button', { name: 'Copy' }).click();
    assert.deepEqual(await sent(), [
      { type: 'copy', text: repeat(900, (index) => `line ${index}`).trimEnd() },
    ]);
  });

  it('shows a long nested list as one, evenly spaced and with its marker once', async () => {
    const text = `1. first\n2. second\n${repeat(300, (index) => `   1. item ${index + 1}`)}3. third`;
    assert.equal(await render(...toChunks(text, [80])), await render(text));
    assert.ok((await page.locator('ol ol').count()) > 3);
    const rows = await page.locator('li').evaluateAll((items: HTMLElement[]) =>
      items
        .filter((item) => getComputedStyle(item).listStyleType !== 'none')
        .map((item) => {
          const list = item.parentElement as HTMLOListElement;
          const { left, top } = item.getBoundingClientRect();
          return { number: list.start + [...list.children].indexOf(item), left, top };
        }),
    );
    const nested = Array.from({ length: 300 }, (_, index) => index + 1);
    assert.deepEqual(
      rows.map(({ number }) => number),
      [1, 2, ...nested, 3],
    );
    assert.equal(new Set(rows.map(({ left }) => left)).size, 2);
    assert.equal(new Set(rows.slice(1).map(({ top }, index) => top - rows[index]!.top)).size, 1);
  });

  it('skips long code that is out of view, and keeps its height and its width', async () => {
    await render(`\`\`\`\n${repeat(1200, (index) => (index === 600 ? 'wide '.repeat(50) : 'line'))}\`\`\``);
    const wide = page.getByText('wide');
    const isDrawn = (line: Element) => line.checkVisibility({ contentVisibilityAuto: true });
    const size = () => page.locator('pre').evaluate((pre) => [pre.scrollWidth, pre.offsetHeight]);
    await page.evaluate(() => scrollTo(0, 0));
    await poll('the line to be skipped', async () => !(await wide.evaluate(isDrawn)));
    const [, heightBefore] = await size();

    await wide.evaluate((line) => line.scrollIntoView());
    await poll('the line to be drawn', () => wide.evaluate(isDrawn));
    const [width, height] = await size();
    assert.ok(width > 1000 && Math.abs(height - heightBefore) <= 4, `${width}, ${height}, ${heightBefore}`);
  });

  it('leaves finished blocks, and a selection in them, alone', async () => {
    const result = await page.evaluate(() => {
      show(null);
      let text = 'First **block**\n\n- a\n- b\n\n```\none\ntwo\n';
      const element = show(text, true);
      const finished = [...element.querySelectorAll('p, li, pre span:first-child:not(:has(span))')];
      const observer = new MutationObserver(() => {});
      for (const node of finished)
        observer.observe(node, { subtree: true, childList: true, characterData: true });
      getSelection()?.selectAllChildren(finished[0]);
      for (const character of `three\n\`\`\`\n${'More\n\n'.repeat(60)}`) show((text += character), true);
      show(text);
      const kept = finished.every((node) => node.isConnected);
      return { kept, changes: observer.takeRecords().length, selected: String(getSelection()) };
    });
    assert.deepEqual(result, { kept: true, changes: 0, selected: 'First block' });
  });

  it('updates when the text is replaced', async () => {
    const expected = await render('Same\n\n```\nnew\n```');
    await render('Same\n\n```\nold\ncode\n```\n\nGone');
    assert.equal(await page.evaluate(() => show('Same\n\n```\nnew\n```').innerHTML), expected);
  });

  it('updates long code whose beginning is replaced', async () => {
    const code = (first: string) => `${first}\n${repeat(900, (index) => `line ${index}`)}`;
    await render(`\`\`\`\n${code('old')}`);
    await page.evaluate((text) => void show(text), `\`\`\`\n${code('new')}\`\`\``);
    await page.locator('.markdown:not([aria-busy=true])').waitFor();
    assert.equal(await page.locator('pre').textContent(), code('new'));
  });

  it('shows HTML as text and leaves unsafe links inert', async () => {
    const html = '<script>alert(1)</script> <img src="x" onerror="alert(1)"> List<T>';
    await render(
      `${html}\n\n[a](javascript:alert(1)) [b](command:x) [c](vscode://x) ![d](data:image/png,x) [e](\\\\\\\\host\\x.ts) &lt;&nothing;`,
    );
    assert.deepEqual(await page.locator('p').allTextContents(), [html, 'a b c d e <&nothing;']);
    assert.equal(await page.locator('main p *').count(), 0);
  });

  it('turns each link and image into one request, and loads nothing', async () => {
    await render(
      '[a](my file.ts:5) [b](<文 件.ts#L2-L3>) [c](C:\\x\\.a.ts) `src/a.ts:1:2` b.ts:7 ![e](shot.png) [![f](https://example.com/f.png)][r] ![g](https://example.com/g.png)\n\n[r]: https://example.com/?a&amp;b',
    );
    for (const link of await page.getByRole('link').all()) await link.click();
    assert.deepEqual(await sent(), [
      { type: 'openFile', path: 'my file.ts', line: 5 },
      { type: 'openFile', path: '文 件.ts', line: 2, endLine: 3 },
      { type: 'openFile', path: 'C:\\x\\.a.ts' },
      { type: 'openFile', path: 'src/a.ts', line: 1, column: 2 },
      { type: 'openFile', path: 'b.ts', line: 7 },
      { type: 'openFile', path: 'shot.png' },
      { type: 'openUrl', url: 'https://example.com/?a&b' },
      { type: 'openUrl', url: 'https://example.com/g.png' },
    ]);
    assert.equal(await page.getByRole('link').last().getAttribute('title'), 'https://example.com/g.png');
    assert.equal(await page.locator('main :is(img, [href])').count(), 0);
  });

  it('opens, copies and inserts by keyboard', async () => {
    await render('a.ts:1\n\n```\n<b>\n```');
    await page.getByRole('link').focus();
    for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    assert.deepEqual(await sent(), [
      { type: 'openFile', path: 'a.ts', line: 1 },
      { type: 'copy', text: '<b>' },
      { type: 'insertCode', text: '<b>' },
    ]);
  });

  it('scrolls wide tables and code inside a narrow view', async () => {
    await render(
      `${'| heading '.repeat(9)}|\n${'|---'.repeat(9)}|\n\n\`\`\`\n${'code '.repeat(50)}\n\`\`\`\n${'x'.repeat(200)}`,
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 300);
  });

  it('colours code as it streams, by the kind of theme', async () => {
    const text = '```ts\n/* a\nb */\nconst c = "d";\nf(42)\n```';
    const number = page.locator('.token-number', { hasText: '42' });
    await render(text);
    await number.waitFor();
    const expected = await page.locator('pre').innerHTML();
    assert.deepEqual(await page.locator('.token-comment').allTextContents(), ['/* a', 'b */']);

    await page.evaluate(() => show(null));
    for (let end = 1; end <= text.length; end++)
      await page.evaluate((part) => void show(part, true), text.slice(0, end));
    await number.waitFor();
    assert.equal(await page.locator('pre').innerHTML(), expected);

    const color = () => number.evaluate((element) => getComputedStyle(element).color);
    const dark = await color();
    await page.evaluate(() => (document.body.className = 'vscode-light'));
    assert.notEqual(await color(), dark);
  });

  it('opens citations, comments and escaped paths, and keeps a comment’s HTML as text', async () => {
    await render(
      String.raw`my\_file.py:5 \&amp; :codex-file-citation{path="C:\_a & b.md"}
::code-comment{title="<b>T</b>" body="<img src=x>" file="a.ts" start=3 end=4}`,
    );
    for (const link of await page.getByRole('link').all()) await link.click();
    assert.deepEqual(await sent(), [
      { type: 'openFile', path: 'my_file.py', line: 5 },
      { type: 'openFile', path: 'C:\\_a & b.md' },
      { type: 'openFile', path: 'a.ts', line: 3, endLine: 4 },
    ]);
    assert.equal(
      await page.locator('main').innerText(),
      'my_file.py:5 &amp; _a & b.md\n<b>T</b>\na.ts:3-4\n<img src=x>',
    );
  });

  describe('formulas', () => {
    const drawn = (count: number) =>
      poll(`${count} formulas`, async () => (await page.locator('.katex').count()) === count);

    it('loads KaTeX only with the first one, and draws it within the CSP', async () => {
      const ofKatex = () => loaded.filter((name) => /katex|typeset/i.test(name));
      await render('From $5 to $10, `$x$`');
      assert.deepEqual(ofKatex(), []);

      await render(
        String.raw`\(\vec{a}\) $\pmb{b}$ \[\left(\begin{matrix}1\\2\\3\\4\\5\end{matrix}\right)\]`,
      );
      await drawn(3);
      await page.evaluate(() => document.fonts.ready);
      assert.ok(ofKatex().includes('katex.css') && ofKatex().includes('KaTeX_Main-Regular.woff2'));
      assert.match(
        await page
          .locator('svg')
          .first()
          .evaluate(({ style }) => style.width),
        /em$/,
      );
      assert.equal(await page.locator('math:not([aria-hidden] *)').count(), 3);
    });

    it('draws the same whether the text was streamed or not', async () => {
      const text = 'If $a_1$ and \\(b_1\\):\n\n$$\nx\n\n- y\n$$\n\n- then $c$\n- or $d$';
      const expected = await render(text);
      await drawn(5);
      assert.equal(await render(...toChunks(text, [1])), expected);
    });

    it('shows bad, huge and untrusted TeX as its source', async () => {
      const sources = [
        String.raw`\frac{a`,
        String.raw`\href{https://example.com}{a}`,
        String.raw`\includegraphics{https://example.com/a.png}`,
        String.raw`\htmlStyle{color:red}{a}`,
        String.raw`\def\a{\a\a}\a`,
        String.raw`\begin{alignedat}{1e9}a\end{alignedat}`,
        `${'{'.repeat(1900)}a_1_2${'}'.repeat(1900)}`,
        String.raw`a_1 \\ `.repeat(1000),
      ].map((tex) => `\\(${tex}\\)`);
      await render(sources.join('\n\n'));
      assert.deepEqual(await page.locator('p').allTextContents(), sources);
    });

    it('scrolls wide ones, which alone take the focus', async () => {
      const wide = `\\frac{${'a+'.repeat(60)}b}{c}`;
      await render(`$x^2$ $f$ $${wide}$\n\n$$${wide}$$\n\n$$\\sqrt{y}$$`);
      await poll(
        'two formulas to scroll',
        async () => (await page.locator('.formula[tabindex]').count()) === 2,
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 300);
    });

    it('copies a selection with their source', async () => {
      await render('One \\(a_1\\) two\n\n```\ncode\n```\n\n$$b^2$$');
      const copied = await page.evaluate(() => {
        getSelection()?.selectAllChildren(document.body);
        const clipboardData = new DataTransfer();
        document.dispatchEvent(new ClipboardEvent('copy', { clipboardData }));
        return clipboardData.getData('text/plain');
      });
      assert.deepEqual(copied.trim().split(/\n+/), ['One \\(a_1\\) two', 'code', '$$b^2$$']);
    });
  });
});
