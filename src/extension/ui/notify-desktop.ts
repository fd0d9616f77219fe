import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import { readSettings } from './settings';

/** Shows a system notification, if the user is at this machine but this window is not focused. */
export function notifyDesktop({ desktop }: Pick<Services, 'desktop'>, text: string): void {
  const { state } = vscode.window;
  const remote = vscode.env.remoteName !== undefined;
  if (readSettings('notifications').desktop) void desktop.show(text, { focused: state.focused, remote });
}
