import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Not /tmp or $TMPDIR: Codex's workspace-write sandbox may write there, which would hide a missing
 * approval, and Codex refuses to set up its helper programs in a home below them.
 */
const PARENT = process.env.WHEELHOUSE_TEST_TMP ?? (process.platform === 'win32' ? tmpdir() : '/var/tmp');

let root: string | undefined;

/**
 * A new empty folder outside any Git repository, by its real path, removed when the process exits.
 * `name` becomes the last part of the path.
 */
export function tempDir(name = ''): string {
  root ??= createRoot();
  // Short names, because a socket's path is limited to about 100 bytes.
  const dir = join(mkdtempSync(join(root, 't')), name);
  mkdirSync(dir, { recursive: true });
  return dir;
}

function createRoot(): string {
  const dir = realpathSync.native(mkdtempSync(join(PARENT, 'wh-')));
  process.once('exit', () => {
    // Mocha sends a parallel worker SIGTERM a second after telling it to exit, and this can take longer.
    process.on('SIGTERM', () => {});
    try {
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    } catch (error) {
      console.warn(`Could not remove ${dir}: ${error}`);
    }
  });
  return dir;
}
