// Starts a throwaway VS Code (code-server) on loopback and opens it in a headless browser.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { startCodeServer } from '../../scripts/tooling/code-server';
import { prepareProfile } from '../../scripts/tooling/editor-profile';
import { onlyBuiltIn, vscodeOptions } from '../../scripts/tooling/install-code-server';
import { acquireLock } from '../../scripts/tooling/lock';
import { inBrowser, openBrowser } from './editor-browser';
import { CACHE } from '../../scripts/tooling/paths';
import { type EditorWindow, openEditorWindow } from './editor-window';
import { tempDir } from './temp';

/** Without a GPU, every frame of a spinner or a cursor costs the CPU that the test needs. */
const STILL = { 'workbench.reduceMotion': 'on', 'editor.cursorBlinking': 'solid' };

/** Spinners and progress bars ignore those settings. */
const STOP_SPINNERS = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('.monaco-workbench :is(.codicon-modifier-spin, .progress-bit) { animation: none !important }');
  if (window === top) document.adoptedStyleSheets.push(sheet);
}`;

const SERVER_ENV = {
  // A reload may not disconnect cleanly, and the old extension host would then live on for three hours.
  CODE_SERVER_RECONNECTION_GRACE_TIME: '1',
  NODE_COMPILE_CACHE: join(CACHE, 'node'),
};

/** The server scans every built-in extension several times for each window, which costs seconds. */
const BUILT_IN = [
  'git',
  'git-base',
  'javascript',
  'json',
  'json-language-features',
  'log',
  'markdown-basics',
  'markdown-language-features',
  'media-preview',
  'theme-defaults',
  'theme-modern-icons',
  'theme-seti',
];

export interface EditorOptions {
  /** A folder or a .code-workspace file. Without one the window is empty. */
  readonly workspace?: string;
  /** Extension packages to install first. */
  readonly vsix?: string | readonly string[];
  /** User settings. */
  readonly settings?: object;
  /** For the server and its extension hosts; `undefined` removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
  readonly viewport?: { readonly width: number; readonly height: number };
  /** With all of VS Code's built-in extensions, and not only the few that most tests need. */
  readonly allBuiltIn?: boolean;
  readonly serverArgs?: readonly string[];
  /** The workbench's start-up options, such as `extensionDevelopmentPath`. */
  readonly payload?: Readonly<Record<string, string>>;
  /** Runs for each window before it loads. */
  readonly onPage?: (page: Page) => unknown;
}

export interface Editor extends EditorWindow {
  /** Holds the editor's settings, storage and logs. */
  readonly userData: string;
  /** Another window with an extension host of its own, by default on the same workspace. */
  openWindow(workspace?: string): Promise<EditorWindow>;
  close(): Promise<void>;
}

/** Waits until no other process has a test editor open, since two at once starve a small machine. */
export async function launchEditor(options: EditorOptions): Promise<Editor> {
  const { vsix = [], serverArgs = [], viewport = { width: 1400, height: 850 }, payload } = options;
  await using started = new AsyncDisposableStack();
  started.defer(await acquireLock('editor'));

  const profile = prepareProfile(tempDir(), { ...STILL, ...options.settings });
  const password = randomBytes(16).toString('hex');
  const builtIn = options.allBuiltIn ? [] : onlyBuiltIn(BUILT_IN, tempDir());
  const server = await startCodeServer({
    profile,
    password,
    vsix: [vsix].flat(),
    env: { ...SERVER_ENV, ...options.env, XDG_DATA_HOME: profile.dir },
    args: [
      '--disable-workspace-trust',
      ...vscodeOptions(['disable-websocket-compression']),
      ...builtIn,
      ...serverArgs,
    ],
  });
  started.defer(server.stop);

  const browser = await openBrowser(server.urlFor(), password, viewport);
  started.defer(() => browser.close());
  await browser.addInitScript(STOP_SPINNERS);

  async function openWindow(workspace = options.workspace): Promise<EditorWindow> {
    const url = inBrowser(server.urlFor(workspace));
    if (payload) url.searchParams.set('payload', JSON.stringify(Object.entries(payload)));
    const page = await browser.newPage();
    await options.onPage?.(page);
    return openEditorWindow(page, url);
  }

  const first = await openWindow();
  const running = started.move();
  return { ...first, userData: join(profile.dir, 'data'), openWindow, close: () => running.disposeAsync() };
}
