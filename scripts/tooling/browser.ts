// Finds or installs the Chromium that drives code-server.
import { execa } from 'execa';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { withLock } from './lock';
import { findOnPath, pathFromEnvironment, ROOT } from './paths';

const STEP_TIMEOUT_MS = 5 * 60_000;
const HOW_TO_FIX = 'Install Chromium or Chrome, or set WHEELHOUSE_BROWSER to its executable.';

export function browserPath(): string {
  const path = findBrowser();
  if (!path) throw new Error(`No browser was found. ${HOW_TO_FIX}`);
  return path;
}

export async function ensureBrowser(): Promise<void> {
  if (findBrowser()) return;
  await withLock('install', async () => {
    if (findBrowser()) return;
    console.log('Installing Chromium…');
    try {
      await install();
    } catch (error) {
      throw new Error(`${error}\nCould not install a browser. ${HOW_TO_FIX}`, { cause: error });
    }
  });
}

function findBrowser(): string | undefined {
  const candidates = [
    ...findOnPath(
      'chromium-headless-shell',
      'chromium',
      'google-chrome',
      'google-chrome-stable',
      'chromium-browser',
    ),
    ...usualLocations(),
    chromium.executablePath(),
  ];
  return pathFromEnvironment('WHEELHOUSE_BROWSER') ?? candidates.find((path) => existsSync(path));
}

function usualLocations(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  }
  const programFolders = ['ProgramFiles', 'ProgramFiles(x86)', 'LOCALAPPDATA'].flatMap(
    (name) => process.env[name] ?? [],
  );
  const browsers = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];
  return browsers.flatMap((browser) => programFolders.map((folder) => join(folder, browser)));
}

async function install(): Promise<void> {
  const run = execa({
    cwd: ROOT,
    env: { DEBIAN_FRONTEND: 'noninteractive' },
    preferLocal: true,
    stdin: 'ignore',
    timeout: STEP_TIMEOUT_MS,
  });
  if (process.getuid?.() === 0 && isDebian()) {
    // One unreachable source fails the update, though the others may have what we need.
    await run({ reject: false })`apt-get update`;
    await run`apt-get install --yes --no-install-recommends chromium-headless-shell fonts-dejavu-core fonts-wqy-microhei`;
  } else {
    await run`playwright-core install --no-shell chromium`;
  }
}

/** False on Debian's derivatives: Ubuntu's Chromium package only installs a snap. */
function isDebian(): boolean {
  return existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
}
