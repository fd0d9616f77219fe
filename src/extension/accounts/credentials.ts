// Asks for an account's credentials. Each question resolves with undefined if the user cancels.
import * as vscode from 'vscode';
import type { Accounts, AccountSignIn } from '../../services/codex/accounts';
import type { LoginPage } from '../../services/codex/protocol';
import type { Services } from '../../services/create-services';
import { DEFAULT_ACCOUNT, type Account } from '../../shared/accounts';
import { hasRunningTurns } from '../codex/confirm-interrupt';
import {
  askForKey,
  BROWSER,
  chooseAndSignIn,
  DEVICE_CODE,
  openLoginPage,
  signInAndReport,
  signOut,
} from '../codex/sign-in';
import { confirm } from '../ui/dialogs';
import { escapeLinks } from '../ui/escape';
import { readCodexSettings } from '../ui/settings';
import { Wizard, type PickItem } from '../ui/wizard';

const STORAGE_NOTE = 'It is kept in the editor’s secret storage.';

export async function askForApiKey(title: string, whenEmpty?: string): Promise<string | undefined> {
  const prompt = ['The API key.', STORAGE_NOTE, whenEmpty].filter(Boolean).join(' ');
  return (await askForKey({ title, prompt }, whenEmpty !== undefined))?.trim();
}

/** A remote window lists the device code first. Pass `id` to sign in to an existing account. */
export function chatGptChoices(services: Services, id?: string): PickItem<Account>[] {
  const { accounts, codex } = services;
  const signIn = async (page: LoginPage): Promise<Account | undefined> =>
    id === DEFAULT_ACCOUNT
      ? void (await signInAndReport(codex, page, () => hasRunningTurns(services)))
      : signInOnPage(accounts, page, id);
  const methods = readCodexSettings().remote ? [DEVICE_CODE, BROWSER] : [BROWSER, DEVICE_CODE];
  return methods.map(({ method, ...item }) => ({ ...item, choose: () => signIn(method) }));
}

export async function signInAgain(services: Services, account: Account): Promise<Account | undefined> {
  const { accounts, codex } = services;
  const { id, kind, name, provider } = account;
  if (kind === 'default') return void (await chooseAndSignIn(codex, () => hasRunningTurns(services)));
  if (kind === 'chatgpt') return new Wizard(`Sign In to ${name}`).pick('How?', chatGptChoices(services, id));
  const key = await askForApiKey(`Key for ${name}`);
  if (key === undefined) return undefined;
  if (provider) return accounts.saveProvider({ ...provider, id, name, key });
  return accounts.saveApiKey({ id, name, key });
}

export async function signOutOfAccount(services: Services, { id, kind, name }: Account): Promise<void> {
  if (kind === 'default') return signOut(services.codex, () => hasRunningTurns(services));
  const [question, verb] =
    kind === 'chatgpt' ? [`Sign out of ${name}?`, 'Sign Out'] : [`Forget the key of ${name}?`, 'Forget Key'];
  if (await confirm(question, 'The account stays in the list, with its settings.', verb))
    await services.accounts.signOut(id);
}

async function signInOnPage(accounts: Accounts, page: LoginPage, id?: string): Promise<Account | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    progress.report({ message: 'Starting the sign-in…' });
    const signIn = await accounts.signIn(page, id);
    token.onCancellationRequested(() => signIn.cancel());
    if (token.isCancellationRequested) return signIn.cancel().then(() => undefined);
    progress.report({ message: instructions(signIn) });
    if (page === 'browser') void openLoginPage(signIn.url);
    return signIn.done;
  });
}

function instructions({ url, code }: AccountSignIn): string {
  if (!code) return 'Finish signing in in your browser.';
  return `Enter the code ${escapeLinks(code)} on [the sign-in page](${url}).`;
}
