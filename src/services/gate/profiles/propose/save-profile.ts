import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { renamePath } from '../../../platform/files/file-locks';
import type { ProposedCheck } from './project-folder';

const HEADING = `// The checks that must pass before a gated run can finish. Each command runs without a shell.
// In a run, checks work in Codex's sandbox. "sandbox" in a check grants it more.`;

export function profileText(folder: string, checks: readonly ProposedCheck[]): string {
  const entries = checks.map(profileEntry);
  const json = JSON.stringify({ name: basename(folder), checks: entries, protected: [] }, undefined, 2);
  const commandsOnOneLine = json.replace(
    /^( +"command": \[)\n([^]*?)\n +\]/gm,
    (_, opening: string, words: string) => `${opening}${words.trim().replace(/\n +/g, ' ')}]`,
  );
  return `${HEADING}\n${commandsOnOneLine}\n`;
}

export function profileEntry({ id, title, ...rest }: ProposedCheck): object {
  return { id, title, required: true, ...rest, script: undefined, hooksRunBy: undefined };
}

/** Never overwrites a file. */
export async function saveProfile(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text, { flag: 'wx' });
}

/** Renames the file, if it exists, to a free name that is not listed as a profile. Resolves with that path. */
export async function moveToBackup(file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  let backup = `${file}.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${file}.${number}.bak`;
  await renamePath(file, backup);
  return backup;
}
