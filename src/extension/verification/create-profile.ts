import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import { leftOutTests, trialAdvice, trialLine, type TriedProfile } from '../../shared/check-trials';
import { truncateList } from '../../shared/format';
import { escapeLinks } from '../ui/escape';
import { pathFromUri, uriFromPath } from '../ui/file-uris';
import type { ProfilesApi } from './profiles-api';

const MAX_LISTED_TRIALS = 12;
const WRITE_BY_HAND = 'Write One by Hand';
const STARTER = {
  id: 'replace-me',
  title: 'Fails on purpose, until you give it a real command',
  command: ['replace-this-with-your-test-command'],
};

/** Resolves with the new file's path, or with undefined if the user cancels. Never overwrites a file. */
export async function createProfile(
  services: Pick<Services, 'tryProposal'>,
  { profileFile, profileText, saveProfile }: ProfilesApi,
  given?: vscode.Uri,
): Promise<string | undefined> {
  const uri = given ?? (await pickFolder());
  const folder = uri && pathFromUri(uri);
  if (!folder) return undefined;
  const fileOf = (name: string): string => profileFile(folder, name.trim().replace(/\.json$/i, ''));
  const name = existsSync(fileOf('default')) ? await askForName(fileOf) : 'default';
  if (!name) return undefined;

  const tried = await tryChecksWithProgress(services, folder);
  if (!tried) return undefined;
  const details = { modal: true, detail: trialSummary(tried) };
  if (tried.text === undefined) {
    const answer = await vscode.window.showWarningMessage('No profile was written.', details, WRITE_BY_HAND);
    if (!answer) return undefined;
  }
  const file = fileOf(name);
  await saveProfile(file, tried.text ?? profileText(folder, [STARTER]));
  await vscode.window.showTextDocument(uriFromPath(file), { preview: false });
  if (tried.text !== undefined) showSaved(tried, details);
  return file;
}

/** Resolves with undefined if the user cancels. */
export async function tryChecksWithProgress(
  services: Pick<Services, 'tryProposal'>,
  folder: string,
): Promise<TriedProfile | undefined> {
  const title = 'Trying this project’s checks in the sandbox';
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    try {
      return await services.tryProposal(folder, {
        signal: cancel.signal,
        onStart: ({ command }) => progress.report({ message: escapeLinks(command.join(' ')) }),
      });
    } catch (error) {
      if (cancel.signal.aborted) return undefined;
      throw error;
    }
  });
}

/** For the detail of a dialog. Green checks come last, so that a long list drops them first. */
export function trialSummary(tried: TriedProfile): string {
  const sorted = tried.trials.toSorted((a, b) => Number(a.status === 'green') - Number(b.status === 'green'));
  const lines = sorted.map((trial) => `• ${trialLine(trial)}`);
  return [truncateList(lines, MAX_LISTED_TRIALS).join('\n'), ...trialAdvice(tried, 'editor')]
    .join('\n\n')
    .trim();
}

/** A notification shows no line breaks, so the list of checks is in a dialog, and only if it needs a look. */
function showSaved({ trials }: TriedProfile, details: vscode.MessageOptions): void {
  const shown = trials.every(({ status }) => status === 'green')
    ? vscode.window.showInformationMessage('The profile is saved, and all its checks are green.')
    : leftOutTests(trials).length > 0
      ? vscode.window.showWarningMessage('The profile is saved, with tests left out.', details)
      : vscode.window.showInformationMessage('The profile is saved.', details);
  // VS Code refuses a dialog while it runs an extension's tests.
  shown.then(undefined, () => undefined);
}

async function pickFolder(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open a folder first. A profile belongs to a project.');
  if (folders.length === 1) return folders[0]?.uri;
  return (await vscode.window.showWorkspaceFolderPick({ placeHolder: 'The folder to verify' }))?.uri;
}

function askForName(fileOf: (name: string) => string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Create Verification Profile',
    prompt: 'This folder has a default profile. Name the new one.',
    validateInput(name) {
      if (!/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,99}$/u.test(name.trim()))
        return 'Use letters, digits, spaces, dots, - and _.';
      return existsSync(fileOf(name)) ? 'There is a profile of that name.' : undefined;
    },
  });
}
