import * as vscode from 'vscode';
import { findTemplates, type Profile } from '../../services/gate';
import { count, firstLine, truncateList } from '../../shared/format';
import type { Run } from '../../shared/gate';
import { unsavedFiles } from '../chat/unsaved-files';
import { browseJson } from '../ui/dialogs';
import { fileItem, required, Wizard } from '../ui/wizard';
import { shortRunName } from './run-list';

const MAX_LISTED_CHECKS = 8;
const MAX_COMMAND_CHARS = 100;

export const ask = new Wizard('Start Gated Run');

export function askObjective(value: string): Promise<string | undefined> {
  return ask.text({
    prompt: 'What should be true at the end? Codex works until the project’s checks pass.',
    placeHolder: 'Objective',
    value,
    validate: required('A run needs an objective.'),
  });
}

export async function askPlan(folder: string): Promise<{ templatePath?: string } | undefined> {
  const found = await findTemplates(folder);
  return ask.pick<{ templatePath?: string }>('Where do the tasks come from?', [
    { label: '$(sparkle) Let Codex plan', description: 'in a read-only turn', choose: () => ({}) },
    ...found.map((path) => ({
      ...fileItem(folder, path, 'checklist'),
      choose: () => ({ templatePath: path }),
    })),
    {
      label: '$(folder-opened) Another template…',
      choose: () =>
        browseJson(folder, 'Use Template').then((path) => (path ? { templatePath: path } : undefined)),
    },
  ]);
}

/** `open` is an unfinished run in the same folder. */
export async function confirmRunStart(
  { name, folder }: Pick<Run, 'name' | 'folder'>,
  { checks }: Profile,
  open: Run | undefined,
): Promise<{ planOnly: boolean } | undefined> {
  const commands = checks.map(
    ({ command, unsandboxed, grants }) =>
      `• ${firstLine(command.join(' '), MAX_COMMAND_CHARS)}${unsandboxed ? ' (with your rights)' : grants ? ' (granted more)' : ''}`,
  );
  const unsaved = unsavedFiles(folder).length;
  const detail = [
    checks.some(({ unsandboxed }) => unsandboxed)
      ? 'Some of these checks run code that the agent wrote outside the sandbox:'
      : 'These checks run with the agent’s access:',
    truncateList(commands, MAX_LISTED_CHECKS).join('\n'),
    open &&
      (open.name === name
        ? 'This supersedes the open run of the same name.'
        : `The run “${shortRunName(open)}” is still open in this folder, and works on the same files.`),
    unsaved > 0 && `Neither Codex nor the checks see the changes in ${count(unsaved, 'unsaved file')}.`,
  ];
  const question = `Start the gated run “${name}”?`;
  const options = { modal: true, detail: detail.filter(Boolean).join('\n\n') };
  const answer = await vscode.window.showInformationMessage(question, options, 'Start', 'Plan Only');
  return answer && { planOnly: answer === 'Plan Only' };
}
