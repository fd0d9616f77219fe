import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { browseJson } from './dialogs';
import { escapeIcons } from './escape';
import { Wizard } from './wizard';

/** Asks which Codex GUI file to import: the default one, if it exists, or another. */
export function askForGuiFile(title: string, defaultFile: string): Promise<string | undefined> {
  const browse = (): Promise<string | undefined> => browseJson(homedir(), 'Import');
  if (!existsSync(defaultFile)) return browse();
  return new Wizard(title).pick('From which file?', [
    { label: '$(file) Codex GUI’s own', description: escapeIcons(defaultFile), choose: () => defaultFile },
    { label: '$(folder-opened) Another file…', choose: browse },
  ]);
}
