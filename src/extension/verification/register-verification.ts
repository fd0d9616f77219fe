import * as vscode from 'vscode';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { reportError } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { CheckTaskProvider, TASK_TYPE } from './check-task-provider';
import { createProfile } from './create-profile';
import { loadProfilesApi } from './profiles-api';

export function registerVerification(
  runtime: EditorRuntime,
  context: vscode.ExtensionContext,
  log: EditorLog,
): vscode.Disposable {
  const create = async (folder: unknown): Promise<string | undefined> => {
    try {
      const given = folder instanceof vscode.Uri ? folder : undefined;
      return await createProfile(runtime.services, loadProfilesApi(context), given);
    } catch (error) {
      return void reportError(error, log);
    }
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand('wheelhouse.createProfile', create),
    vscode.tasks.registerTaskProvider(TASK_TYPE, new CheckTaskProvider(context)),
  );
}
