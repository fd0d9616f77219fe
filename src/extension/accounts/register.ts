import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { AccountAction } from '../../shared/setup';
import type { EditorLog } from '../ui/log';
import { registerCommands } from '../ui/commands';
import type { Runtime } from '../runtime/runtime';
import { accountWithId } from './account-item';
import { addAccount } from './add';
import { configureAutoSwitch } from './auto-switch';
import { signInAgain, signOutOf } from './credentials';
import { importProviders } from './import';
import { manageAccounts } from './manage';
import { pickAccount, useAccount, withLogin } from './picker';
import { showInStatusBar } from './status-bar';

export function registerAccounts(runtime: Runtime, log: EditorLog): vscode.Disposable {
  function services(): Services {
    if (runtime.services.accounts.state.available) return runtime.services;
    throw new Error('With wheelhouse.codex.endpoint set, that server’s login is the only account.');
  }

  const renewSignIn = (id?: string): Promise<unknown> =>
    signInAgain(runtime.services, accountWithId(runtime.services.accounts, id));

  const commands = {
    chooseAccount: (id?: unknown) =>
      typeof id === 'string' ? useAccount(services(), id) : pickAccount(services()),
    addAccount: () => addAccount(services()),
    manageAccounts: () => manageAccounts(services()),
    refreshAccounts: () => services().accounts.refresh(),
    signIn: () => withLogin(runtime.services, 'Sign In', signInAgain),
    signOut: () => withLogin(runtime.services, 'Sign Out', signOutOf),
    signInToActiveAccount: () => renewSignIn(),
    renewSignIn,
    configureAutoSwitch: () => configureAutoSwitch(services().accounts),
    importProviders: () => importProviders(services().providers.importer),
  } satisfies Record<AccountAction | 'signOut' | 'configureAutoSwitch' | 'importProviders', unknown>;

  return vscode.Disposable.from(
    registerCommands(commands, log),
    runtime.whenLoaded(({ accounts }) => showInStatusBar(accounts)),
  );
}
