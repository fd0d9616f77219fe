import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { browseJson } from './dialogs';
import { plainLabel } from './plain-text';
import { Questions } from './questions';

/** Which of Codex GUI's files to import: the usual one, if it is there, or any other. */
export function askForGuiFile(title: string, usualFile: string): Promise<string | undefined> {
  const browse = (): Promise<string | undefined> => browseJson(homedir(), 'Import');
  if (!existsSync(usualFile)) return browse();
  return new Questions(title).pick('From which file?', [
    { label: '$(file) Codex GUI’s own', description: plainLabel(usualFile), choose: () => usualFile },
    { label: '$(folder-opened) Another file…', choose: browse },
  ]);
}
