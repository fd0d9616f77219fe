import { build } from 'esbuild';
import { basename, extname, resolve } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { FORMULA_STYLES } from '../../scripts/formula-styles.mjs';
import { browserPath } from '../../scripts/tooling/browser';
import type { EditorRequest } from '../../src/shared/messages';

declare global {
  /** Renders at once and gives the component's element. Null unmounts it. */
  function show(text: string | null, streaming?: boolean): HTMLElement;
  const requests: EditorRequest[];
}

const ORIGIN = 'https://webview.test';
const CSP = `default-src 'none'; script-src 'nonce-N' ${ORIGIN}; style-src ${ORIGIN} 'nonce-N'; font-src ${ORIGIN}; img-src ${ORIGIN} data:`;
const HTML = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${CSP}">
  <link rel="stylesheet" href="stdin.css"><body class="vscode-dark"><script type="module" nonce="N" src="stdin.js"></script><main></main>`;
const ENTRY = `
  import '@vscode/codicons/dist/codicon.css';
  import { h, render } from 'preact';
  import { Markdown } from './src/webview/markdown/markdown';
  const main = document.querySelector('main');
  window.requests = [];
  window.show = (text, streaming = false) => {
    const onRequest = (request) => requests.push(request);
    render(text === null ? null : h(Markdown, { text, streaming, onRequest }), main);
    return main.firstChild;
  };`;
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' };

export interface MarkdownPage {
  readonly browser: Browser;
  readonly page: Page;
  /** Errors, violations of the CSP, and requests for anything but the bundle. */
  readonly problems: string[];
  /** The names of the bundle's files that the page has asked for. */
  readonly loaded: string[];
}

/** The real component under the webview's CSP. Every request is answered from memory. */
export async function openMarkdownPage(): Promise<MarkdownPage> {
  const { outputFiles } = await build({
    stdin: { contents: ENTRY, resolveDir: resolve('.') },
    bundle: true,
    splitting: true,
    format: 'esm',
    loader: { '.ttf': 'file' },
    outdir: 'unwritten',
    write: false,
  });
  const styles = await build({ ...FORMULA_STYLES, outdir: 'unwritten', write: false });
  const files = new Map(
    [...outputFiles, ...styles.outputFiles].map(({ path, contents }) => [
      basename(path),
      Buffer.from(contents),
    ]),
  );

  const browser = await chromium.launch({ executablePath: browserPath() });
  const page = await browser.newPage({ viewport: { width: 300, height: 900 } });
  const problems: string[] = [];
  const loaded: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.route('**', (route) => {
    const url = route.request().url();
    if (url === `${ORIGIN}/`) return route.fulfill({ contentType: 'text/html', body: HTML });
    const name = basename(new URL(url).pathname);
    const body = files.get(name);
    loaded.push(name);
    if (body) return route.fulfill({ contentType: TYPES[extname(name)], body });
    problems.push(`Requested ${url}`);
    return route.abort();
  });
  await page.goto(ORIGIN);
  return { browser, page, problems, loaded };
}
