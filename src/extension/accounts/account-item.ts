import * as vscode from 'vscode';
import type { Accounts } from '../../services/codex/accounts';
import { accountIcon, accountStatusLines, describeAccount } from '../../shared/account-text';
import type { Account } from '../../shared/accounts';
import { escapeIcons } from '../ui/escape';

export function accountItem(account: Account, icon = accountIcon(account)): vscode.QuickPickItem {
  const status = escapeIcons(accountStatusLines(account, Date.now()).join(' · '));
  return {
    label: `$(${icon}) ${escapeIcons(account.name)}`,
    description: escapeIcons(describeAccount(account)),
    detail: status ? `$(blank) ${status}` : undefined,
  };
}

/** Reads the account's current state, since another window may have changed it while a picker was open. */
export function requireAccount({ state }: Accounts, id = state.activeId): Account {
  const account = state.accounts.find((each) => each.id === id);
  if (account) return account;
  throw new Error('That account has been removed.');
}
