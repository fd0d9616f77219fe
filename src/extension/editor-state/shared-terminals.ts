import * as vscode from 'vscode';

/** The terminals that the agent may read. None is at first, and sharing ends with the terminal or the window. */
export class SharedTerminals implements vscode.Disposable {
  private readonly terminals = new Set<vscode.Terminal>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly closing = vscode.window.onDidCloseTerminal((terminal) => this.set([terminal], false));

  readonly onChange = this.changed.event;

  get all(): vscode.Terminal[] {
    return [...this.terminals];
  }

  set(terminals: readonly vscode.Terminal[], isShared: boolean): void {
    for (const terminal of terminals) this.terminals[isShared ? 'add' : 'delete'](terminal);
    this.changed.fire();
  }

  dispose(): void {
    this.closing.dispose();
    this.changed.dispose();
  }
}
