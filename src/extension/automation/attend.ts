import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { DataFolder } from '../../services/platform/files/data-folder';
import { Duties, type Duty } from '../../services/automation/jobs/duties';
import type { EditorLog } from '../ui/log';
import { reportError } from '../ui/commands';
import type { Runtime } from '../runtime/runtime';

/** Loads the services and starts the monitors or schedules as soon as any process has enabled one, now or later. */
export function attendWhenNeeded(duty: Duty, runtime: Runtime, log: EditorLog): vscode.Disposable {
  let waiting: vscode.Disposable | undefined;
  const reported = (step: () => void) => (): void => {
    try {
      step();
    } catch (error) {
      void reportError(error, log);
    }
  };
  const attend = reported(() => runtime.services[duty].attend());
  // Wait until activation has ended, so that every feature has subscribed to the services.
  const soon = setImmediate(
    reported(() => (waiting = new Duties(new DataFolder(process.env, homedir()).path).when(duty, attend))),
  );
  return new vscode.Disposable(() => {
    clearImmediate(soon);
    waiting?.dispose();
  });
}
