import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { TomlError } from 'smol-toml';
import { messageOf } from '../../shared/errors';
import type { Notice } from '../codex/notices';
import { createOnce } from '../whole-file';
import { importPreferences } from './preferences';
import type { Choice } from './settings';
import { StartError } from './start-error';

const HEADER = '# Codex settings for Wheelhouse. After an edit, run "Wheelhouse: Reconnect to Codex".\n';

export function configFile(home: string): string {
  return join(home, 'config.toml');
}

/** A home that the user chose is theirs: we only make sure that it is there. */
export async function checkChosenHome({ value, origin }: Choice): Promise<void> {
  const stats = isAbsolute(value) ? await stat(value).catch(() => undefined) : undefined;
  if (stats?.isDirectory()) return;
  const problem = isAbsolute(value) ? 'is not an existing folder' : 'is not a full path';
  throw new StartError('home', 'The Codex home was not found', `${value} ${problem}. Correct ${origin}.`);
}

/** Creates the home, with the preferences of `source` the first time. Resolves with why they were left out. */
export async function preparePrivateHome(home: string, source: string): Promise<Notice | undefined> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    await chmod(home, 0o700);
    return existsSync(configFile(home)) ? undefined : await createConfig(home, source);
  } catch (error) {
    const detail = `Make ${home} a folder that you can write to, then reconnect.`;
    throw new StartError('home', 'The Codex home cannot be set up', detail, messageOf(error));
  }
}

async function createConfig(home: string, source: string): Promise<Notice | undefined> {
  const path = configFile(source);
  let imported = '';
  try {
    const preferences = importPreferences(await readFile(path, 'utf8'), source, home);
    imported = `# Imported once from ${path}. Later edits there do not apply here.\n\n${preferences}`;
  } catch (error) {
    // Nothing is written, so a Reconnect after the repair still imports.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return importFailure(path, error);
  }
  createOnce(configFile(home), HEADER + imported);
  return undefined;
}

function importFailure(path: string, error: unknown): Notice {
  // The lines after the first quote the file, which may hold a token.
  const [reason] = messageOf(error).split('\n');
  const at = error instanceof TomlError ? { line: error.line, column: error.column } : undefined;
  const place = at ? `${path}:${at.line}:${at.column}` : path;
  return {
    kind: 'config',
    text: `Your Codex preferences were not imported. ${place}: ${reason}`,
    position: { path, ...at },
  };
}
