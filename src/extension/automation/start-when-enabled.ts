import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { WakeMarkers, type WakeMarker } from '../../services/automation/jobs';
import { DataFolder } from '../../services/platform/files/data-folder';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { reportError } from '../ui/commands';
import type { EditorLog } from '../ui/log';

/** Loads the services and starts the monitors or schedules as soon as any process has enabled one, now or later. */
export function startWhenEnabled(
  kind: WakeMarker,
  runtime: EditorRuntime,
  log: EditorLog,
): vscode.Disposable {
  let watcher: vscode.Disposable | undefined;
  const guarded = (step: () => void) => (): void => {
    try {
      step();
    } catch (error) {
      void reportError(error, log);
    }
  };
  const start = guarded(() => runtime.services[kind].start());
  const watch = guarded(() => {
    watcher = new WakeMarkers(new DataFolder(process.env, homedir()).path).whenSet(kind, start);
  });
  // Wait until activation has ended, so that every feature has subscribed to the services.
  const immediate = setImmediate(watch);
  return new vscode.Disposable(() => {
    clearImmediate(immediate);
    watcher?.dispose();
  });
}
