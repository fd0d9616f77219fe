import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';

export function isNotificationOn(kind: 'turnFinished' | 'desktop'): boolean {
  return vscode.workspace.getConfiguration('wheelhouse.notifications').get<boolean>(kind, true);
}

/** Shows a system notification, if the user is at this machine but this window is not focused. */
export function notifyDesktop({ desktop }: Pick<Services, 'desktop'>, text: string): void {
  const { state } = vscode.window;
  const remote = vscode.env.remoteName !== undefined;
  if (isNotificationOn('desktop')) void desktop.show(text, { focused: state.focused, remote });
}
