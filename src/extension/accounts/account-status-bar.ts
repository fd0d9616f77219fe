import * as vscode from 'vscode';
import type { Accounts } from '../../services/codex/accounts';
import {
  accountIcon,
  accountStatusLines,
  describeAccount,
  isUnusable,
  quotaBadge,
} from '../../shared/account-text';
import type { AccountsState } from '../../shared/accounts';
import { firstLine } from '../../shared/format';
import { escapeIcons } from '../ui/escape';

const MAX_NAME_CHARS = 24;

/** Shows only cached state, so it never starts Codex. */
export function registerAccountStatusBar(accounts: Accounts): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('wheelhouse.account', vscode.StatusBarAlignment.Right);
  item.name = 'Codex Account';
  item.command = 'wheelhouse.chooseAccount';

  function show({ available, accounts: all, activeId, automatic }: AccountsState): void {
    const account = all.find(({ id }) => id === activeId);
    if (!available || !account) return item.hide();
    const name = escapeIcons(firstLine(account.name, MAX_NAME_CHARS));
    const heading = `Codex account: ${account.name}${automatic ? ', chosen automatically' : ''}`;
    const status = accountStatusLines(account, Date.now());
    item.text = [`$(${accountIcon(account)})`, name, quotaBadge(account)].filter(Boolean).join(' ');
    item.tooltip = [heading, describeAccount(account), ...status].join('\n');
    item.accessibilityInformation = { label: [heading, ...status].join('. '), role: 'button' };
    // Do not warn with a single account: on a first start, nobody has signed in yet.
    const warns = all.length > 1 && isUnusable(account);
    item.backgroundColor = warns ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  }
  show(accounts.state);
  return vscode.Disposable.from(item, accounts.onChange(show));
}
