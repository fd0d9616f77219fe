import * as vscode from 'vscode';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';

/** The walkthrough's steps are in package.json, and their pages in media/walkthrough. */
export function registerHelp(
  { extension, extensionUri, extensionMode }: vscode.ExtensionContext,
  log: EditorLog,
): vscode.Disposable {
  // Packaging renames the README to lower case.
  const readme = extensionMode === vscode.ExtensionMode.Production ? 'readme.md' : 'README.md';
  const { executeCommand } = vscode.commands;
  const openWalkthrough = (): Thenable<unknown> =>
    executeCommand('workbench.action.openWalkthrough', `${extension.id}#getStarted`);
  return registerCommands(
    {
      getStarted: async () => {
        // Twice: VS Code 1.110 loads extensions' walkthroughs during the first call, and shows its own instead.
        await openWalkthrough();
        await openWalkthrough();
      },
      openDocumentation: () =>
        executeCommand(
          'markdown.showPreview',
          vscode.Uri.joinPath(extensionUri, readme).with({ fragment: 'documentation' }),
        ),
    },
    log,
  );
}
