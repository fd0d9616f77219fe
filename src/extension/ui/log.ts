import * as vscode from 'vscode';
import type { Log } from '../../services/platform/log';
import { redact } from '../../shared/redact';

export type EditorLog = Log & vscode.Disposable & { show(): void };

/** People paste logs into bug reports, so every line is redacted on its way in. */
export function createLog(): EditorLog {
  const channel = vscode.window.createOutputChannel('Wheelhouse', { log: true });
  return {
    info: (message) => channel.info(redact(message)),
    warn: (message) => channel.warn(redact(message)),
    error: (message) => channel.error(redact(message)),
    show: () => channel.show(),
    dispose: () => channel.dispose(),
  };
}
