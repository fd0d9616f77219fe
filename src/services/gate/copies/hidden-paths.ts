import { createHash } from 'node:crypto';
import { lstat, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deniedPaths, readProbeScript } from '../../codex/protocol';
import { pathPrefixes } from '../../platform/files/paths';
import { walkFiles } from '../../platform/files/walk-files';
import { runChecks, type RunChecksOptions } from '../checks';
import { COLLECTOR_PREFIX } from '../checks/run-check';
import { plainCheck } from '../checks/try-sandbox';
import { outermostPaths } from '../guard/project-paths';
import { isLinkedPackage } from './copy-folder';

/** Checks the list against its digest, since an agent may be able to write to the temporary folder. */
const PROBE = readProbeScript(`[fs.readFileSync(process.argv[1], 'utf8')].find(
  (text) => require('crypto').createHash('sha256').update(text).digest('hex') === process.argv[2])`);

/**
 * The paths in a project that a sandboxed check may not read, so that neither a copy nor a diff gives them away. Codex
 * does not report an administrator's rules, so we ask the sandbox itself.
 */
export async function findHiddenPaths(
  options: Omit<RunChecksOptions, 'checks'> & { scratch: string },
): Promise<string[]> {
  const { root, scratch } = options;
  const sandbox = await options.sandbox?.();
  const profile = sandbox?.userProfile ?? sandbox?.agent?.profile;
  if (!sandbox || !profile || !(sandbox.config.isManaged || deniedPaths(profile).length > 0)) return [];

  const files = await walkFiles(root, (path) => !isLinkedPackage(path) && !/(^|\/)site-packages$/.test(path));
  const entries = [...new Set(files.flatMap(pathPrefixes))].map(async (path) => {
    const stats = await lstat(join(root, path), { bigint: true }).catch(() => undefined);
    return [path, String(stats?.ino)];
  });
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  // A listed profile takes no grant, and may deny the data folder.
  const folder = await mkdtemp(join(sandbox.listed ? tmpdir() : scratch, COLLECTOR_PREFIX));
  try {
    const list = join(folder, 'paths.json');
    const text = JSON.stringify(await Promise.all(entries));
    await writeFile(list, text, { flag: 'wx' });
    const digest = createHash('sha256').update(text).digest('hex');
    const check = {
      ...plainCheck('hidden-paths', [process.execPath, '-e', PROBE, list, digest]),
      env: { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
      // Where the user denies the data folder, only a write rule lets a command read in it.
      grants: { write: [folder], hosts: [], variables: [], network: false },
    };
    const [result] = await runChecks({
      ...options,
      sandbox: () => Promise.resolve(sandbox),
      scratch: undefined,
      readable: [folder],
      checks: [check],
    });
    const answer =
      result?.status === 'pass' && /^hidden (.*)/m.exec(await readFile(result.logPath, 'utf8'))?.[1];
    if (!answer) throw new Error(`the sandbox did not say which files it hides (${result?.summary})`);
    return outermostPaths(JSON.parse(answer) as string[]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
