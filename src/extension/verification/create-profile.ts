import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { gateFolder } from '../../services/gate';
import type { ProfilesApi } from './profiles-api';

/** Resolves with the new file's path, or with undefined if the user cancels. Never overwrites a file. */
export async function createProfile(
  { proposeProfile }: ProfilesApi,
  given?: vscode.Uri,
): Promise<string | undefined> {
  const folder = (given ?? (await pickFolder()))?.fsPath;
  if (!folder) return undefined;
  const fileOf = (name: string): string =>
    join(gateFolder(folder, 'profile'), `${name.trim().replace(/\.json$/i, '')}.json`);
  const name = existsSync(fileOf('default')) ? await askForName(fileOf) : 'default';
  if (!name) return undefined;

  const file = fileOf(name);
  const { text, isStarter } = await proposeProfile(folder);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text, { flag: 'wx' });
  await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
  if (isStarter)
    void vscode.window.showWarningMessage(
      'Wheelhouse found no checks in this project. The new profile fails until you give it a real command.',
    );
  return file;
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
