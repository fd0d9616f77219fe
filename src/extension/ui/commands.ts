import * as vscode from 'vscode';
import { name as extensionName, publisher } from '../../../package.json';
import { messageOf } from '../../shared/errors';
import { redact } from '../../shared/redact';
import { escapeLinks } from './escape';
import type { EditorLog } from './log';

/** Each handler declares the arguments that its menus pass. */
export type CommandMap = Readonly<Record<string, (...args: never[]) => unknown>>;

interface Manifest {
  readonly contributes: { readonly menus: Record<string, readonly { readonly command?: string }[]> };
}

/** Registers each command as `wheelhouse.<name>`. An error is shown in a notification. */
export function registerCommands(commands: CommandMap, log: EditorLog): vscode.Disposable {
  const register = ([name, run]: [string, CommandMap[string]]): vscode.Disposable =>
    vscode.commands.registerCommand(`wheelhouse.${name}`, async (...args: unknown[]) => {
      try {
        if (hasLostRow(`wheelhouse.${name}`, args))
          throw new Error('The list was being refreshed, so nothing was done. Try again.');
        await run(...(args as never[]));
      } catch (error) {
        void reportError(error, log);
      }
    });
  return vscode.Disposable.from(...Object.entries(commands).map(register));
}

/** Runs `wheelhouse.<name>`. */
export function runCommand(name: string, ...args: unknown[]): Thenable<void> {
  return vscode.commands.executeCommand(`wheelhouse.${name}`, ...args);
}

/**
 * While a tree is refreshing, the menus of its rows pass `undefined` for the row. That must not be taken for a call
 * from the palette, which passes nothing and means the current conversation or file.
 */
function hasLostRow(command: string, args: readonly unknown[]): boolean {
  if (args.length === 0 || args[0] !== undefined) return false;
  const { contributes } = vscode.extensions.getExtension(`${publisher}.${extensionName}`)
    ?.packageJSON as Manifest;
  const isIn = (menu: string): boolean =>
    contributes.menus[menu]?.some((item) => item.command === command) ?? false;
  // A view's title passes its focused row, and there may be none.
  return isIn('view/item/context') && !isIn('view/title');
}

export async function reportError(error: unknown, log: EditorLog): Promise<void> {
  log.error(messageOf(error));
  if (await vscode.window.showErrorMessage(escapeLinks(redact(messageOf(error))), 'Show Log')) log.show();
}
