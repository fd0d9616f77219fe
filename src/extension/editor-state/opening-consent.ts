import * as vscode from 'vscode';
import { within } from '../../services/platform/within';
import { readSettings, updateSetting } from '../ui/settings';

/** The tool then answers without the file. A later answer counts for the next call. */
const ANSWER_TIMEOUT_MS = 6000;
const QUESTION =
  'May Codex open files for your language extensions to check? They run outside its sandbox, and some run project code that it can change, such as eslint.config.js.';
const [THIS_WINDOW, ALWAYS, NEVER] = ['Allow in This Window', 'Always Allow', 'Never'];

/** Opening a file can make an extension run the agent's code with the user's rights, so a person has to allow it. */
export class OpeningConsent {
  private answer?: Promise<boolean>;

  constructor(private readonly ownId: string) {}

  async isGiven(): Promise<boolean> {
    const setting = readSettings('chat').checkUnopenedFiles;
    if (setting !== 'ask') return setting === 'always';
    if (!vscode.extensions.all.some((extension) => this.mayRunProjectCode(extension))) return true;
    this.answer ??= ask();
    return (await within(ANSWER_TIMEOUT_MS, this.answer)) ?? false;
  }

  /** VS Code's own language extensions run none, and a theme or a grammar has no program. */
  private mayRunProjectCode({ id, packageJSON }: vscode.Extension<unknown>): boolean {
    const { isBuiltin, main } = packageJSON as { isBuiltin?: boolean; main?: string };
    return id !== this.ownId && isBuiltin !== true && main !== undefined;
  }
}

async function ask(): Promise<boolean> {
  const choice = await vscode.window.showWarningMessage(QUESTION, THIS_WINDOW, ALWAYS, NEVER);
  if (choice === ALWAYS || choice === NEVER)
    await updateSetting('chat', 'checkUnopenedFiles', choice === ALWAYS ? 'always' : 'never').then(
      undefined,
      () =>
        vscode.window.showErrorMessage('Your settings cannot be saved, so that holds only in this window.'),
    );
  return choice === THIS_WINDOW || choice === ALWAYS;
}
