// One Markdown renderer, built for production, in a Chromium page of its own.
import { build } from 'esbuild';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { chunksOf } from './answers';
import type { Mount } from './renderers/renderer';

declare const renderer: { readonly mount: Mount };

/** About the size of the side bar. */
const VIEWPORT = { width: 420, height: 850 };
const HTML = `<!doctype html><body style="--vscode-font-size: 13px; --vscode-font-family: sans-serif;
  --vscode-editor-font-family: monospace; font: 13px / 1.5 sans-serif; margin: 0">`;
/** A renderer whose height grows on a smaller share of the chunks defers its work, and would seem faster than it is. */
const MIN_GROWING_SHARE = 0.5;

export type RendererPage = Awaited<ReturnType<typeof openRenderer>>;

/** `name` is a file of renderers/. */
export async function openRenderer(browser: Browser, name: string, nodePaths: string[] = []) {
  const { outputFiles } = await build({
    entryPoints: [join(__dirname, 'renderers', `${name}.ts`)],
    bundle: true,
    minify: true,
    globalName: 'renderer',
    banner: { js: 'var acquireVsCodeApi = () => ({});' },
    loader: { '.ttf': 'dataurl' },
    nodePaths,
    outdir: 'unwritten',
    write: false,
  });
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.setContent(HTML);
  for (const { path, text: content } of outputFiles)
    await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');

  async function threadTime(): Promise<number> {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find((metric) => metric.name === 'ThreadTime')!.value * 1000;
  }

  /** The main thread's CPU time for streaming the answer, in milliseconds. */
  async function cpuFor(answer: string): Promise<number> {
    const chunks = chunksOf(answer);
    const sent = await page.evaluateHandle((list) => list, chunks);
    await session.send('HeapProfiler.collectGarbage');
    const before = await threadTime();
    const grown = await page.evaluate(streamAndLayOut, sent);
    const cpu = (await threadTime()) - before;
    if (grown < chunks.length * MIN_GROWING_SHARE)
      throw new Error(`${name} drew only ${grown} of ${chunks.length} chunks.`);
    return cpu;
  }
  return { session, cpuFor };
}

/** Runs in the page. Returns how many chunks changed the height. */
function streamAndLayOut(chunks: string[]): number {
  const element = document.body.appendChild(document.createElement('main'));
  const { update, unmount } = renderer.mount(element);
  const heights = new Set<number>();
  let text = '';
  for (const [index, chunk] of chunks.entries()) {
    update((text += chunk), chunk, index < chunks.length - 1);
    heights.add(element.offsetHeight);
  }
  unmount?.();
  element.remove();
  return heights.size;
}
