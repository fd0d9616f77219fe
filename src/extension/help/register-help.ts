import * as vscode from 'vscode';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';

/** The walkthrough's steps are in package.json, and their pages in media/walkthrough. */
export function registerHelp(context: vscode.ExtensionContext, log: EditorLog): vscode.Disposable {
  const { extension, extensionUri, extensionMode } = context;
  // Packaging renames the README to lower case.
  const readme = extensionMode === vscode.ExtensionMode.Production ? 'readme.md' : 'README.md';
  const { executeCommand } = vscode.commands;
  const openWalkthrough = (): Thenable<unknown> =>
    executeCommand('workbench.action.openWalkthrough', `${extension.id}#getStarted`);
  const manual = vscode.Uri.joinPath(extensionUri, readme).with({ fragment: 'documentation' });
  const commands = {
    getStarted: async () => {
      // Twice: VS Code 1.110 loads extensions' walkthroughs during the first call, and shows its own instead.
      await openWalkthrough();
      await openWalkthrough();
    },
    openDocumentation: () => executeCommand('markdown.showPreview', manual),
  };
  return registerCommands(commands, log);
}
