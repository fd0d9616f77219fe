import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { HOME_FILES, linkPrivateFiles, PRIVATE_FILES, storedAt } from '../../platform/files/private-files';
import { configFile, readTable, rewriteConfig } from '../setup/config-file';
import { MERGED_CONFIG } from '../setup/follow-config';
import { forAccountHome } from '../setup/preferences';
import { MCP_LOGINS, namedByHooks, SET_UP_FILES, SET_UP_FOLDERS } from '../setup/user-home';
import { formatTable, isSame, withChanges, type Table } from '../../platform/files/toml-table';
import { replaceFile } from '../../platform/files/whole-file';

/** Codex records a thread's path under the home that wrote it, so these links must outlive the account. */
const HISTORY = ['sessions', 'archived_sessions'];
const SHARED = [
  ...HISTORY,
  'thread-writer-locks',
  'skills',
  'rules',
  'plugins',
  'memories',
  'generated_images',
  'shell_snapshots',
  '.tmp',
];
/** Windows has one set of sandbox users per machine, and a second set-up would reset their passwords. */
const WINDOWS_SANDBOX = process.platform === 'win32' ? ['.sandbox', '.sandbox-bin', '.sandbox-secrets'] : [];

/** Makes `home` mirror `main` in everything but the login, which Codex keeps per home. */
export function shareHome(main: string, home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  linkAccountFiles(home);
  const config = shareConfig(main, home);
  for (const name of [...SHARED, ...WINDOWS_SANDBOX]) mkdirSync(join(main, name), { recursive: true });
  for (const name of new Set([
    ...SHARED,
    ...WINDOWS_SANDBOX,
    ...SET_UP_FOLDERS,
    ...SET_UP_FILES,
    ...namedByHooks(main, config),
  ]))
    share(join(main, name), join(home, name));
  // Hard-link the MCP logins: Codex renews them in place, so a copy would go stale.
  const [logins, own] = [join(main, MCP_LOGINS), join(home, MCP_LOGINS)];
  if (existsSync(logins) && !existsSync(own) && lstatSync(logins).dev === lstatSync(home).dev)
    linkSync(logins, own);
}

/** Must also be called after a sign-out, because Codex then removes only the link. */
export function linkAccountFiles(home: string): void {
  linkPrivateFiles(home, HOME_FILES, privateFilesOf(home));
}

/** All accounts share one parent folder, so that the sandbox's deny rule also covers accounts added later. */
function privateFilesOf(home: string): string {
  return join(dirname(home), PRIVATE_FILES, basename(home));
}

/** Removes everything but the links to the history folders. */
export async function emptyHome(home: string): Promise<void> {
  await rm(privateFilesOf(home), { recursive: true, force: true });
  const names = await readdir(home).catch(() => []);
  const others = names.filter((name) => !HISTORY.includes(name));
  for (const path of others.length === names.length ? [home] : others.map((name) => join(home, name)))
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Settings changed while the account was active, such as a new MCP server, are merged into `main` first. */
function shareConfig(main: string, home: string): Table {
  let config = readTable(configFile(main)) ?? {};
  const [given, present] = [readTable(join(home, MERGED_CONFIG)), readTable(configFile(home))];
  if (given && present && !isSame(given, present)) {
    config = withChanges(config, given, present);
    rewriteConfig(main, config);
  }
  const shared = forAccountHome(config, main, home);
  if (!isSame(shared, present)) replaceFile(configFile(home), formatTable(shared));
  if (!isSame(shared, given)) replaceFile(join(home, MERGED_CONFIG), formatTable(shared));
  return config;
}

/** A folder is linked and a file is copied, since Windows lets anyone make a junction but not a link to a file. */
function share(from: string, to: string): void {
  const present = lstatSync(to, { throwIfNoEntry: false });
  if (!existsSync(from)) return void (present?.isDirectory() || rmSync(storedAt(to), { force: true }));
  if (!statSync(from).isDirectory()) {
    const text = readFileSync(from, 'utf8');
    if (!existsSync(to) || text !== readFileSync(to, 'utf8')) replaceFile(to, text, statSync(from).mode);
  } else if (!present?.isSymbolicLink()) {
    // In data format 1 the home had real folders here, not links.
    if (present) renameSync(to, `${to}.old`);
    try {
      symlinkSync(from, to, 'junction');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
