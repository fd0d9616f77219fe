import { SerialQueue } from '../../services/platform/serial-queue';
import type { EditorWindow } from '../../shared/editor-window';
import { diagnose } from './diagnose';
import type { DiagnosticReports } from './diagnostic-reports';
import { findSymbols } from './find-symbols';
import type { SharedTerminals } from './shared-terminals';
import type { TerminalHistory } from './terminal-history';

/** This window, as the agent's tools see it. */
export function createEditorWindow(
  reports: DiagnosticReports,
  history: TerminalHistory,
  shared: SharedTerminals,
): EditorWindow {
  // One check must not close a tab that another is waiting on.
  const checks = new SerialQueue();
  return {
    diagnose: (request) => checks.run(() => diagnose(request, reports)),
    findSymbols,
    readTerminals: ({ commands }) =>
      Promise.resolve(
        shared.all.map((terminal) => ({
          name: terminal.name,
          hasShellIntegration: terminal.shellIntegration !== undefined,
          commands: history.commandsOf(terminal).slice(-commands),
        })),
      ),
  };
}
