import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  formatTable,
  isSame,
  tableOf,
  unmetKeys,
  withChanges,
  type Table,
} from '../../platform/files/toml-table';
import { replaceFile } from '../../platform/files/whole-file';
import { configFile, readTable, rewriteConfig } from './config-file';

/** A copy of the last merged source, used to tell a change at the source from an edit of the home's own file. */
export const MERGED_CONFIG = '.merged-config.toml';

const ACCESS = [
  'sandbox_mode',
  'sandbox_workspace_write',
  'default_permissions',
  'approval_policy',
  'approvals_reviewer',
];
const SAFEGUARDS = [
  ...ACCESS,
  'permissions',
  'hooks',
  'shell_environment_policy',
  'cli_auth_credentials_store',
];

/** Merges changes in the home `from` into this home's config.toml. Returns the safeguards that this home overrides. */
export function followConfig(home: string, from: string, source: Table): string[] {
  let own: Table | undefined;
  try {
    own = readTable(configFile(home));
  } catch {
    // Codex reports the syntax error with its line, and does no work until it is fixed.
    return [];
  }
  const last = readTable(join(home, MERGED_CONFIG));
  const before = own && last && tableOf(last.config);
  let merged = withChanges(own && !last ? repaired(own, home, source) : (own ?? {}), before, source);
  // A different `CODEX_HOME` is not an edit by the user, so the home's own edits still win.
  if (own && before && last.from !== from) merged = withChanges(merged, before, own);
  if (!isSame(merged, own)) rewriteConfig(home, merged);
  const now = { from, config: source };
  if (!isSame(now, last)) replaceFile(join(home, MERGED_CONFIG), formatTable(now));
  const safeguards = { ...only(source, (key) => SAFEGUARDS.includes(key)), projects: untrusted(source) };
  return unmetKeys(safeguards, { projects: {}, ...merged });
}

/**
 * Data format 1 imported the file once and ignored its access settings, so stale ones must not take effect now. Codex
 * also marked every project that it worked in as trusted, which no person decided.
 */
function repaired(own: Table, home: string, source: Table): Table {
  const { projects, ...rest } = own;
  const kept = projects && existsSync(join(home, 'sessions')) ? untrusted(own) : tableOf(projects);
  const config = Object.keys(kept).length > 0 ? { ...rest, projects: kept } : rest;
  if (!isImported(home)) return config;
  const safeguards = only(source, (key) => SAFEGUARDS.includes(key));
  return withChanges(
    only(config, (key) => !ACCESS.includes(key)),
    {},
    safeguards,
  );
}

function isImported(home: string): boolean {
  return /^# Imported once from /m.test(readFileSync(configFile(home), 'utf8'));
}

function untrusted(config: Table): Table {
  const projects = tableOf(config.projects);
  return only(projects, (path) => tableOf(projects[path]).trust_level !== 'trusted');
}

function only(table: Table, isKept: (key: string) => boolean): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => isKept(key)));
}
