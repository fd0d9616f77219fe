import * as vscode from 'vscode';
import type { Importer } from '../../../services/automation/schedules/importer';
import { count } from '../../../shared/format';
import { askForGuiFile } from '../../ui/codex-gui-file';
import { plainNotice } from '../../ui/plain-text';

/** Resolves with whether a file was read. */
export async function importTasks(importer: Importer): Promise<boolean> {
  const file = await askForGuiFile('Import Schedules', importer.usualFile);
  if (!file) return false;

  const imported = await importer.import(file);
  const added = imported.filter(({ outcome }) => outcome === 'added');
  const known = imported.length - added.length;
  const [noted, ...more] = added.filter(({ note }) => note);
  const sentences = [
    `Imported ${count(added.length, 'schedule')}.`,
    known > 0 && `${known} had been imported before.`,
    noted && `“${noted.name}”: ${noted.note}`,
    more.length > 0 && `${more.length} more will not run either.`,
    added.length > 0 && 'Pause them in Codex GUI, or both will run them.',
  ];
  void vscode.window.showInformationMessage(plainNotice(sentences.filter(Boolean).join(' ')));
  return true;
}
