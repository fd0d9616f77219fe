import * as vscode from 'vscode';
import { messageOf } from '../../shared/errors';
import { redact } from '../../shared/redact';
import { escapeLinks } from './escape';
import type { EditorLog } from './log';

/** Each handler declares the arguments that its menus pass. */
export type CommandMap = Readonly<Record<string, (...args: never[]) => unknown>>;

/** Registers each command as `wheelhouse.<name>`. An error is shown in a notification. */
export function registerCommands(commands: CommandMap, log: EditorLog): vscode.Disposable {
  const register = ([name, run]: [string, CommandMap[string]]): vscode.Disposable =>
    vscode.commands.registerCommand(`wheelhouse.${name}`, async (...args: unknown[]) => {
      try {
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
 * Wraps the commands of a tree's rows. While a tree is refreshing, its menus pass `undefined` for the row.
 * That must not be taken for a call from the palette, which passes nothing and means the current conversation.
 */
export function requireRow(commands: CommandMap): CommandMap {
  const guard =
    (run: CommandMap[string]) =>
    (...args: never[]): unknown => {
      if (args.length > 0 && args[0] === undefined)
        throw new Error('The list was being refreshed, so nothing was done. Try again.');
      return run(...args);
    };
  return Object.fromEntries(Object.entries(commands).map(([name, run]) => [name, guard(run)]));
}

export async function reportError(error: unknown, log: EditorLog): Promise<void> {
  log.error(messageOf(error));
  if (await vscode.window.showErrorMessage(escapeLinks(redact(messageOf(error))), 'Show Log')) log.show();
}
