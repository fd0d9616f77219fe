// Codex does not report an administrator's rules, so only its sandbox can tell which paths they deny.
import { stat } from 'node:fs/promises';
import type { Connection } from '../rpc/connection';

const TIMEOUT_MS = 10_000;
/** Windows allows a command line of 32,767 characters. */
const BATCH_CHARS = 12_000;

/**
 * A script for Node that prints the paths that it cannot read. `source` is an expression for a JSON list of paths,
 * each with its inode outside the sandbox: on Linux a denied path is covered by another file, which may be readable.
 */
export function readProbeScript(source: string, { allExist = false } = {}): string {
  return `const fs = require('fs');
const hidden = JSON.parse(${source}).filter(([path, inode]) => {
  try {
    const stats = fs.statSync(path, { bigint: true });
    if (stats.isDirectory()) fs.opendirSync(path).closeSync();
    else fs.closeSync(fs.openSync(path));
    return String(stats.ino) !== inode;
  } catch (error) {
    return error.code !== 'ENOENT' || ${allExist};
  }
});
console.log('hidden ' + JSON.stringify(hidden.map(([path]) => path)));`;
}

/** Throws if the sandbox does not answer, so that nothing passes for readable. */
export async function deniedBySandbox(
  connection: Connection,
  cwd: string,
  permissionProfile: string,
  paths: readonly string[],
): Promise<string[]> {
  const found = paths.map(async (path) => {
    const stats = await stat(path, { bigint: true }).catch(() => undefined);
    return stats ? [[path, String(stats.ino)] as const] : [];
  });
  let chars = 0;
  const entries = (await Promise.all(found)).flat();
  const batches = Map.groupBy(entries, ([path]) => Math.floor((chars += path.length + 30) / BATCH_CHARS));
  // All of these exist, so one that is missing in the sandbox is in a denied folder.
  const script = readProbeScript('process.argv[1]', { allExist: true });
  const denied: string[] = [];
  for (const batch of batches.values()) {
    const { stdout, stderr } = await connection.request('command/exec', {
      command: [process.execPath, '-e', script, JSON.stringify(batch)],
      env: { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
      timeoutMs: TIMEOUT_MS,
      cwd,
      permissionProfile,
    });
    const answer = /^hidden (.*)/m.exec(stdout)?.[1];
    if (!answer)
      throw new Error(`The sandbox did not say which files your administrator denies. ${stderr}`.trim());
    denied.push(...(JSON.parse(answer) as string[]));
  }
  return denied;
}
