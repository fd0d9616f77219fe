import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { DataFolder } from '../../services/platform/files/data-folder';
import { installCliOnPath } from '../terminal/register-terminal';

const NAME = 'Codex (Wheelhouse)';

/** Offers a terminal with Codex's own interface, on a server that monitors can reach. */
export function registerTuiProfile(context: vscode.ExtensionContext): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.window.registerTerminalProfileProvider('wheelhouse.tui', {
      provideTerminalProfile: () => createProfile(context),
    }),
    // VS Code does not open the terminal panel for a profile that an extension provides.
    vscode.window.onDidOpenTerminal((terminal) => terminal.creationOptions.name === NAME && terminal.show()),
  );
}

async function createProfile(context: vscode.ExtensionContext): Promise<vscode.TerminalProfile> {
  // Choosing the profile may be what activates the extension, in which case the launcher is not written yet.
  await installCliOnPath(context);
  const { bin } = new DataFolder(process.env, homedir());
  return new vscode.TerminalProfile({
    name: NAME,
    shellPath: join(bin, process.platform === 'win32' ? 'wheelhouse.cmd' : 'wheelhouse'),
    shellArgs: ['tui'],
    // Restoring the terminal after a reload would start a Codex that nobody asked for.
    isTransient: true,
  });
}
