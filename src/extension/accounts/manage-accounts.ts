import type { Services } from '../../services/create-services';
import { hasLogin, type Account } from '../../shared/accounts';
import { confirm, inform } from '../ui/dialogs';
import { commandItem, separator, Wizard, type PickItem } from '../ui/wizard';
import { accountItem, requireAccount } from './account-item';
import { askAccountName } from './account-names';
import { signInAgain, signOutOfAccount } from './credentials';
import { ProviderForm } from './provider-form';
import { runConnectionTest } from './run-connection-test';

export async function manageAccounts(services: Services): Promise<void> {
  const { accounts } = services;
  const manage = (account: Account): Promise<unknown> =>
    new Wizard(account.name).pick('What do you want to do?', actions(services, account));
  await new Wizard('Manage Accounts').pick<unknown>('Which account?', [
    ...accounts.state.accounts.map((account) => ({
      ...accountItem(account),
      choose: () => manage(requireAccount(accounts, account.id)),
    })),
    separator(),
    commandItem('$(add) Add Account…', 'addAccount'),
    commandItem('$(arrow-swap) Automatic Switching…', 'configureAutoSwitch'),
  ]);
}

async function actions(services: Services, account: Account): Promise<PickItem<unknown>[]> {
  const { accounts, providers } = services;
  const { id, kind, name, provider, signedOut } = account;
  const isLogin = hasLogin(account);
  const canSignOut = isLogin ? !signedOut : (await accounts.readKey(id)) !== undefined;
  const choices: (PickItem<unknown> | false | undefined)[] = [
    provider && {
      label: '$(edit) Edit…',
      choose: () => new ProviderForm(services, `Edit ${name}`).edit(account, provider),
    },
    provider && {
      label: '$(plug) Test Connection',
      async choose() {
        if (await runConnectionTest(providers.connection, { ...provider, id, name }))
          void inform(`${name} works.`);
      },
    },
    { label: '$(tag) Rename…', choose: () => rename(services, account) },
    {
      label: isLogin ? `$(sign-in) Sign In${signedOut ? '' : ' Again'}…` : '$(key) Set Key…',
      choose: () => signInAgain(services, account),
    },
    canSignOut && {
      label: `$(sign-out) ${isLogin ? 'Sign Out' : 'Forget Key'}`,
      choose: () => signOutOfAccount(services, account),
    },
    kind !== 'default' && {
      label: '$(trash) Remove',
      async choose() {
        const fallbackNote = accounts.state.activeId === id ? ' The default account takes over.' : '';
        const detail = `Its ${isLogin ? 'login' : 'key'} is deleted, and its conversations stay.${fallbackNote}`;
        if (await confirm(`Remove ${name}?`, detail, 'Remove')) await accounts.remove(id);
      },
    },
  ];
  return choices.filter((choice) => !!choice);
}

async function rename({ accounts }: Services, { id, name }: Account): Promise<void> {
  const renamed = await askAccountName(accounts, `Rename ${name}`, name, id);
  if (renamed !== undefined) accounts.rename(id, renamed);
}
