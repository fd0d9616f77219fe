import type * as vscode from 'vscode';
import { SerialQueue } from '../../services/platform/serial-queue';
import type {
  DiagnoseRequest,
  Diagnosis,
  EditorWindow,
  SharedTerminal,
  SymbolAnswer,
  SymbolRequest,
} from '../../shared/editor-window';
import { DeletedDocuments } from './deleted-documents';
import { diagnose } from './diagnose';
import { DiagnosticReports } from './diagnostic-reports';
import { findSymbols } from './find-symbols';
import type { OpeningConsent } from './opening-consent';
import type { SharedTerminals } from './shared-terminals';
import type { TerminalHistory } from './terminal-history';

/** Answers the agent's tools for this window. */
export class WindowReader implements EditorWindow, vscode.Disposable {
  private readonly reports = new DiagnosticReports();
  private readonly deleted = new DeletedDocuments();
  /** One check must not close a tab that another is waiting on. */
  private readonly checks = new SerialQueue();

  constructor(
    private readonly history: TerminalHistory,
    private readonly shared: SharedTerminals,
    private readonly consent: OpeningConsent,
  ) {}

  diagnose(request: DiagnoseRequest): Promise<Diagnosis> {
    return this.checks.run(async () => {
      const deletedButOpen = await this.deleted.release();
      return { ...(await diagnose(request, this.reports, this.consent)), deletedButOpen };
    });
  }

  async findSymbols(request: SymbolRequest): Promise<SymbolAnswer> {
    await this.deleted.release();
    return findSymbols(request, this.consent);
  }

  readTerminals({ commands }: { readonly commands: number }): Promise<SharedTerminal[]> {
    const terminals = this.shared.all.map((terminal) => ({
      name: terminal.name,
      hasShellIntegration: terminal.shellIntegration !== undefined,
      commands: this.history.commandsOf(terminal).slice(-commands),
    }));
    return Promise.resolve(terminals);
  }

  dispose(): void {
    this.reports.dispose();
    this.deleted.dispose();
  }
}
