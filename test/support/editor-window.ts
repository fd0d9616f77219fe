// Drives one window of the editor.
import { join } from 'node:path';
import { errors, type Frame, type Page } from 'playwright-core';
import { ROOT } from '../../scripts/tooling/paths';
import { poll } from './poll';

const LOAD_TIMEOUT_MS = 90_000;
const PALETTE_ATTEMPT_MS = 3000;

export interface EditorWindow {
  readonly page: Page;
  /** The content of a visible webview that contains `selector`. Ask again after it was hidden or reloaded. */
  webview(selector?: string): Promise<Frame>;
  /** Runs the palette entry labelled exactly `title`, such as "View: Show Explorer". */
  runCommand(title: string): Promise<void>;
  /** Runs "Developer: Reload Window", which also replaces the extension host. */
  reloadWindow(): Promise<void>;
  /** Writes test-results/<name>.png and returns its path. */
  screenshot(name: string): Promise<string>;
}

export const openWindows = new Set<EditorWindow>();

export async function openEditorWindow(page: Page, url: URL): Promise<EditorWindow> {
  const window: EditorWindow = {
    page,
    webview: (selector = 'body *') => findWebview(page, selector),
    runCommand: (title) => runCommand(page, title),
    async reloadWindow() {
      const reloaded = page.waitForEvent('domcontentloaded', { timeout: LOAD_TIMEOUT_MS });
      await Promise.all([reloaded, runCommand(page, 'Developer: Reload Window')]);
      await waitForWorkbench(page);
    },
    async screenshot(name) {
      const path = join(ROOT, 'test-results', `${name}.png`);
      await page.screenshot({ path });
      return path;
    },
  };
  openWindows.add(window);
  page.on('close', () => openWindows.delete(window));
  await page.goto(url.href, { timeout: LOAD_TIMEOUT_MS });
  await waitForWorkbench(page);
  return window;
}

function waitForWorkbench(page: Page): Promise<void> {
  return page.locator('.monaco-workbench .part.statusbar').waitFor({ timeout: LOAD_TIMEOUT_MS });
}

/** Waits as long as for a window: the first webview has to start its extension and install a service worker. */
function findWebview(page: Page, selector: string): Promise<Frame> {
  async function find(): Promise<Frame | undefined> {
    for (const frame of page.frames()) {
      // VS Code may replace a frame while it is being inspected; the next attempt sees the new one.
      const shown = await isShownWebview(frame).catch(() => false);
      if (
        shown &&
        (await frame
          .locator(selector)
          .count()
          .catch(() => 0))
      )
        return frame;
    }
  }
  return poll(`a webview containing ${selector}`, find, LOAD_TIMEOUT_MS);
}

async function isShownWebview(frame: Frame): Promise<boolean> {
  const outer = frame.parentFrame();
  if (!outer?.url().includes('/webview/browser/pre/')) return false;
  const [content, container] = await Promise.all([frame.frameElement(), outer.frameElement()]);
  return (await content.getAttribute('id')) === 'active-frame' && (await container.isVisible());
}

async function runCommand(page: Page, title: string): Promise<void> {
  const palette = page.locator('.quick-input-widget');
  const entry = palette.locator('.label-name').getByText(title, { exact: true }).first();
  // Each attempt reopens the palette: it misses commands registered later, and closes if a chat takes the cursor.
  await poll(`the command "${title}"`, async () => {
    try {
      await page.keyboard.press('F1');
      await palette.locator('input[type=text]').fill(`>${title}`, { timeout: PALETTE_ATTEMPT_MS });
      await entry.hover({ timeout: PALETTE_ATTEMPT_MS });
      return await entry.evaluateAll(clickIfShown);
    } catch (error) {
      if (!(error instanceof errors.TimeoutError)) throw error;
      if (await palette.isVisible()) await page.keyboard.press('Escape');
    }
  });
}

/** In one step in the page, so that it is known whether the command ran, and no retry runs it twice. */
function clickIfShown([entry]: HTMLElement[]): boolean {
  if (!entry?.checkVisibility()) return false;
  entry.click();
  return true;
}
