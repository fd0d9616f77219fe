import { join } from 'node:path';
import * as vscode from 'vscode';
import { SerialQueue } from '../../services/platform/serial-queue';
import { messageOf } from '../../shared/errors';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { reportError } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { CheckTaskProvider, TASK_TYPE } from './check-task-provider';
import { createProfile } from './create-profile';
import { loadProfilesApi } from './profiles-api';
import { takeTaskResults } from './task-results';
import type { TestResultsView } from './test-results-view';

export function registerVerification(
  runtime: EditorRuntime,
  testResults: TestResultsView,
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
  const resultsFolder = join((context.storageUri ?? context.globalStorageUri).fsPath, 'task-results');
  const showTaskResults = new SerialQueue().coalesce(async () => {
    const results = await takeTaskResults(resultsFolder);
    if (results) testResults.show('task', results);
  });
  const onTaskEnd = ({ execution }: vscode.TaskProcessEndEvent): void => {
    if (execution.task.definition.type !== TASK_TYPE) return;
    showTaskResults().catch((error: unknown) =>
      log.warn(`A task’s results could not be read: ${messageOf(error)}`),
    );
  };
  return vscode.Disposable.from(
    vscode.tasks.onDidEndTaskProcess(onTaskEnd),
    vscode.commands.registerCommand('wheelhouse.createProfile', create),
    vscode.tasks.registerTaskProvider(TASK_TYPE, new CheckTaskProvider(context, resultsFolder)),
  );
}
