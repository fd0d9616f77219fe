import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import { hasLogin, type Account } from '../../shared/accounts';
import { confirm } from '../ui/dialogs';
import { plainNotice } from '../ui/plain-text';
import { Questions, separator, type Choice } from '../ui/questions';
import { accountItem, accountWithId } from './account-item';
import { testConnection } from './connection';
import { signInAgain, signOutOf } from './credentials';
import { askForName } from './names';
import { ProviderForm } from './provider-form';

const run = (name: string) => (): Thenable<unknown> => vscode.commands.executeCommand(`wheelhouse.${name}`);

export async function manageAccounts(services: Services): Promise<void> {
  const { accounts } = services;
  const manage = (account: Account): Promise<unknown> =>
    new Questions(account.name).pick('What do you want to do?', actions(services, account));
  await new Questions('Manage Accounts').pick<unknown>('Which account?', [
    ...accounts.state.accounts.map((account) => ({
      ...accountItem(account),
      choose: () => manage(accountWithId(accounts, account.id)),
    })),
    separator(),
    { label: '$(add) Add Account…', choose: run('addAccount') },
    { label: '$(arrow-swap) Automatic Switching…', choose: run('configureAutoSwitch') },
  ]);
}

async function actions(services: Services, account: Account): Promise<Choice<unknown>[]> {
  const { accounts, providers } = services;
  const { id, kind, name, provider, signedOut } = account;
  const isLogin = hasLogin(account);
  const canSignOut = isLogin ? !signedOut : (await accounts.keyOf(id)) !== undefined;
  const offers: (Choice<unknown> | false | undefined)[] = [
    provider && {
      label: '$(edit) Edit…',
      choose: () => new ProviderForm(services, `Edit ${name}`).edit(account, provider),
    },
    provider && {
      label: '$(plug) Test Connection',
      async choose() {
        if (await testConnection(providers.connection, { ...provider, id, name }))
          void vscode.window.showInformationMessage(plainNotice(`${name} works.`));
      },
    },
    { label: '$(tag) Rename…', choose: () => rename(services, account) },
    {
      label: isLogin ? `$(sign-in) Sign In${signedOut ? '' : ' Again'}…` : '$(key) Set Key…',
      choose: () => signInAgain(services, account),
    },
    canSignOut && {
      label: `$(sign-out) ${isLogin ? 'Sign Out' : 'Forget Key'}`,
      choose: () => signOutOf(services, account),
    },
    kind !== 'default' && {
      label: '$(trash) Remove',
      async choose() {
        const takesOver = accounts.state.activeId === id ? ' The default account takes over.' : '';
        const detail = `Its ${isLogin ? 'login' : 'key'} is deleted, and its conversations stay.${takesOver}`;
        if (await confirm(`Remove ${name}?`, detail, 'Remove')) await accounts.remove(id);
      },
    },
  ];
  return offers.filter((offer) => !!offer);
}

async function rename({ accounts }: Services, { id, name }: Account): Promise<void> {
  const renamed = await askForName(accounts, `Rename ${name}`, name, id);
  if (renamed !== undefined) accounts.rename(id, renamed);
}
