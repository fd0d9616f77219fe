import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { browseJson } from './dialogs';
import { plainLabel } from './plain-text';
import { Questions } from './questions';

/** Asks which Codex GUI file to import: the default one, if it exists, or another. */
export function askForGuiFile(title: string, usualFile: string): Promise<string | undefined> {
  const browse = (): Promise<string | undefined> => browseJson(homedir(), 'Import');
  if (!existsSync(usualFile)) return browse();
  return new Questions(title).pick('From which file?', [
    { label: '$(file) Codex GUI’s own', description: plainLabel(usualFile), choose: () => usualFile },
    { label: '$(folder-opened) Another file…', choose: browse },
  ]);
}
