import * as vscode from 'vscode';

/**
 * Which files some extension has reported on since their text last changed. VS Code lists no problems both for a
 * clean file and for one that nobody has looked at, and only the event of a report tells them apart.
 */
export class DiagnosticReports implements vscode.Disposable {
  private readonly reportedAt = new Map<string, number>();
  /** Many extensions withdraw a file's problems when its tab closes, which looks like a report of none. */
  private readonly closedTabs = new Set<string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const key of uris.map(String))
        if (this.closedTabs.has(key)) this.reportedAt.delete(key);
        else this.reportedAt.set(key, performance.now());
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
      for (const uri of closed.flatMap(fileOfTab))
        if (tabsOf(uri).length === 0) this.closedTabs.add(String(uri));
      for (const uri of opened.flatMap(fileOfTab)) this.closedTabs.delete(String(uri));
    }),
    vscode.workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length > 0 && this.forget(document),
    ),
    vscode.workspace.onDidOpenTextDocument((document) => this.forget(document)),
    vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
  );

  /** On the clock of `performance.now`. Nothing if there was no report on the current text. */
  lastReport({ uri }: vscode.TextDocument): number | undefined {
    return this.reportedAt.get(String(uri));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private forget({ uri }: vscode.TextDocument): void {
    this.reportedAt.delete(String(uri));
    this.closedTabs.delete(String(uri));
  }
}

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter((tab) => fileOfTab(tab).some((each) => String(each) === String(uri)));
}

function fileOfTab({ input }: vscode.Tab): vscode.Uri[] {
  return input instanceof vscode.TabInputText ? [input.uri] : [];
}
