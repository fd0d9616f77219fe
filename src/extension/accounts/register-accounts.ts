import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { AccountAction } from '../../shared/setup';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import { requireAccount } from './account-item';
import { pickAccount, pickLogin, useAccount } from './account-picker';
import { registerAccountStatusBar } from './account-status-bar';
import { addAccount } from './add-account';
import { configureAutoSwitch } from './auto-switch';
import { signInAgain, signOutOfAccount } from './credentials';
import { importProviders } from './import-providers';
import { manageAccounts } from './manage-accounts';
import { ProviderForm } from './provider-form';

export function registerAccounts(runtime: EditorRuntime, log: EditorLog): vscode.Disposable {
  function services(): Services {
    if (runtime.services.accounts.state.available) return runtime.services;
    throw new Error('With wheelhouse.codex.endpoint set, that server’s login is the only account.');
  }

  const renewSignIn = (id?: string): Promise<unknown> =>
    signInAgain(runtime.services, requireAccount(runtime.services.accounts, id));

  /** A provider that is no account of ours is defined in Codex's configuration. */
  async function editProvider(id?: string): Promise<unknown> {
    const account = requireAccount(runtime.services.accounts, id);
    if (!account.provider) return vscode.commands.executeCommand('wheelhouse.openConfig');
    return new ProviderForm(runtime.services, `Edit ${account.name}`).edit(account, account.provider);
  }

  const commands = {
    chooseAccount: (id?: unknown) =>
      typeof id === 'string' ? useAccount(services(), id) : pickAccount(services()),
    addAccount: () => addAccount(services()),
    manageAccounts: () => manageAccounts(services()),
    refreshAccounts: () => services().accounts.refresh(),
    signIn: () => pickLogin(runtime.services, 'Sign In', signInAgain),
    signOut: () => pickLogin(runtime.services, 'Sign Out', signOutOfAccount),
    signInToActiveAccount: () => renewSignIn(),
    renewSignIn,
    editProvider,
    configureAutoSwitch: () => configureAutoSwitch(services().accounts),
    importProviders: () => importProviders(services().codexGui),
  } satisfies Record<AccountAction | 'signOut' | 'configureAutoSwitch' | 'importProviders', unknown>;

  return vscode.Disposable.from(
    registerCommands(commands, log),
    runtime.whenLoaded(({ accounts }) => registerAccountStatusBar(accounts)),
  );
}
