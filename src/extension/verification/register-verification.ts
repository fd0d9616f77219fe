import * as vscode from 'vscode';
import { reportError } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { CheckTaskProvider, TASK_TYPE } from './check-task-provider';
import { createProfile } from './create-profile';
import { loadProfilesApi } from './profiles-api';

export function registerVerification(context: vscode.ExtensionContext, log: EditorLog): vscode.Disposable {
  const create = (folder: unknown): Promise<string | undefined> =>
    createProfile(loadProfilesApi(context), folder instanceof vscode.Uri ? folder : undefined).catch(
      (error: unknown) => void reportError(error, log),
    );
  return vscode.Disposable.from(
    vscode.commands.registerCommand('wheelhouse.createProfile', create),
    vscode.tasks.registerTaskProvider(TASK_TYPE, new CheckTaskProvider(context)),
  );
}
