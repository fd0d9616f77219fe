// The headless browser that shows a test editor.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type BrowserContext, chromium, type ViewportSize } from 'playwright-core';
import { browserPath } from '../../scripts/tooling/browser';
import { CACHE } from '../../scripts/tooling/paths';
import { tempDir } from './temp';

const ACTION_TIMEOUT_MS = 30_000;

/** The same for every editor, whatever its port, so that the workbench's script is compiled once and cached. */
const HOST = 'editor.localhost';

export function inBrowser(url: URL): URL {
  return new URL(url.pathname + url.search, `http://${HOST}`);
}

/** Signed in to the server, with storage of its own. Only one may be open at a time, since they share a cache. */
export async function openBrowser(
  server: URL,
  password: string,
  viewport: ViewportSize,
): Promise<BrowserContext> {
  const browser = await chromium.launchPersistentContext(profileWithSharedCaches(), {
    executablePath: browserPath(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      // No other name resolves, so neither the workbench nor a webview reaches another host.
      `--host-resolver-rules=MAP ${HOST} ${server.host}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      '--disk-cache-size=1000000000',
    ],
    viewport,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  browser.setDefaultTimeout(ACTION_TIMEOUT_MS);
  await browser.request.post(new URL('/login', server).href, { form: { password }, maxRedirects: 0 });
  await browser.addCookies((await browser.cookies()).map((cookie) => ({ ...cookie, domain: HOST })));
  return browser;
}

function profileWithSharedCaches(): string {
  const profile = tempDir();
  mkdirSync(join(profile, 'Default'));
  for (const name of ['Cache', 'Code Cache']) {
    const shared = join(CACHE, 'browser', name);
    mkdirSync(shared, { recursive: true });
    symlinkSync(shared, join(profile, 'Default', name), 'junction');
  }
  return profile;
}
