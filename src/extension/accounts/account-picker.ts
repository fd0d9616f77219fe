import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import { hasLogin, type Account } from '../../shared/accounts';
import { commandItem, separator, Wizard, type PickItem } from '../ui/wizard';
import { accountItem, requireAccount } from './account-item';
import { signInAgain } from './credentials';

/** Opens at once with cached data, and fills in the quota as it arrives. */
export async function pickAccount(services: Services): Promise<void> {
  const { accounts } = services;
  const picker = vscode.window.createQuickPick<PickItem<unknown>>();
  picker.title = 'Switch Account';
  picker.placeholder = 'The choice applies to the next turn, in every window';
  picker.matchOnDescription = true;
  picker.keepScrollPosition = true;
  picker.busy = true;

  function updateItems(): void {
    const at = picker.items.findIndex((item) => item === picker.activeItems[0]);
    const { accounts: all, activeId } = accounts.state;
    picker.items = choices(services);
    const row = at < 0 ? all.findIndex(({ id }) => id === activeId) : at;
    picker.activeItems = picker.items.slice(row, row + 1);
  }
  updateItems();
  const changes = accounts.onChange(updateItems);
  const picked = new Promise<PickItem<unknown> | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  });
  picker.show();
  void vscode.commands.executeCommand('wheelhouse.refreshAccounts').then(() => (picker.busy = false));

  const choice = await picked;
  changes.dispose();
  picker.dispose();
  await choice?.choose();
}

/** Switches to the account. If it lacks a login or a key, asks for that first. */
export async function useAccount(services: Services, id: string): Promise<void> {
  const { accounts } = services;
  const account = requireAccount(accounts, id);
  // The default account is exempt: once it is active, the chat's banner offers its sign-in.
  if (account.signedOut && account.kind !== 'default' && !(await signInAgain(services, account))) return;
  accounts.choose(id);
}

/** Runs `action` on the login that the user picks, listing the active one first. With only one, it does not ask. */
export async function pickLogin(
  services: Services,
  title: string,
  action: (services: Services, account: Account) => Promise<unknown>,
): Promise<unknown> {
  const { accounts, activeId } = services.accounts.state;
  const offered = accounts
    .filter(hasLogin)
    .sort((a, b) => Number(b.id === activeId) - Number(a.id === activeId))
    .map((account) => ({
      ...accountItem(account, account.id === activeId ? 'check' : 'blank'),
      choose: () => action(services, account),
    }));
  return offered.length === 1 ? offered[0]?.choose() : new Wizard(title).pick('Which account?', offered);
}

function choices(services: Services): PickItem<unknown>[] {
  const { accounts, activeId, autoSwitch } = services.accounts.state;
  const switching = autoSwitch.enabled ? 'On' : 'Off';
  return [
    ...accounts.map((account) => ({
      ...accountItem(account, account.id === activeId ? 'check' : 'blank'),
      choose: () => useAccount(services, account.id),
    })),
    separator(),
    commandItem('$(add) Add Account…', 'addAccount'),
    commandItem('$(gear) Manage Accounts…', 'manageAccounts'),
    commandItem('$(arrow-swap) Automatic Switching…', 'configureAutoSwitch', switching),
  ];
}
