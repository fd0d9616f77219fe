// Finds desktop VS Code.
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { IS_OLDEST_EDITOR } from './install-code-server';
import { CACHE, findOnPath, pathFromEnvironment } from './paths';

const DOWNLOAD_IDLE_TIMEOUT_MS = 15_000;
const MAC_LAUNCHER = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

/** The application's executable, or undefined if code-server must be used instead. Downloads only if asked. */
export async function findDesktopEditor(): Promise<string | undefined> {
  if (process.env.WHEELHOUSE_EDITOR === 'code-server' || IS_OLDEST_EDITOR) return undefined;
  const chosen = pathFromEnvironment('WHEELHOUSE_VSCODE');
  if (chosen) return chosen;
  const version = process.env.WHEELHOUSE_VSCODE_VERSION;
  if (version) {
    return downloadAndUnzipVSCode({
      version,
      cachePath: join(CACHE, 'vscode'),
      timeout: DOWNLOAD_IDLE_TIMEOUT_MS,
    });
  }
  if (!hasDisplay()) return undefined;
  const launchers = [...findOnPath('code'), MAC_LAUNCHER].filter((path) => existsSync(path));
  return launchers.flatMap(executablesBehind).find((path) => existsSync(path));
}

function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** `code` is a script that returns at once. In a remote terminal there is no application behind it. */
function executablesBehind(launcher: string): string[] {
  const installation = join(realpathSync(launcher), '..', '..');
  if (process.platform === 'darwin') {
    return ['Code', 'Electron'].map((name) => join(installation, '..', '..', 'MacOS', name));
  }
  return [join(installation, process.platform === 'win32' ? 'Code.exe' : 'code')];
}
