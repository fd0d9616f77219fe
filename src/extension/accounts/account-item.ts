import * as vscode from 'vscode';
import type { Accounts } from '../../services/codex/accounts/api';
import { accountIcon, describeAccount, standingLines } from '../../shared/account-text';
import type { Account } from '../../shared/accounts';
import { plainLabel } from '../ui/plain-text';

export function accountItem(account: Account, icon = accountIcon(account)): vscode.QuickPickItem {
  const standing = plainLabel(standingLines(account, Date.now()).join(' · '));
  return {
    label: `$(${icon}) ${plainLabel(account.name)}`,
    description: plainLabel(describeAccount(account)),
    detail: standing ? `$(blank) ${standing}` : undefined,
  };
}

/** Reads the account's current state, since another window may have changed it while a picker was open. */
export function accountWithId({ state }: Accounts, id = state.activeId): Account {
  const account = state.accounts.find((each) => each.id === id);
  if (account) return account;
  throw new Error('That account has been removed.');
}
