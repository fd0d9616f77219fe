import * as vscode from 'vscode';
import type { LoginPage } from '../../services/codex/protocol';
import type { Codex, SignInFlow } from '../../services/codex/setup';
import { confirm, inform } from '../ui/dialogs';
import { escapeLinks } from '../ui/escape';
import { openWebPage } from '../ui/open';
import { readCodexSettings } from '../ui/settings';
import { confirmInterrupt, type IsBusy } from './confirm-interrupt';

export type SignInMethod = LoginPage | 'apiKey';

export const BROWSER = {
  method: 'browser',
  label: '$(globe) ChatGPT',
  detail: 'Sign in in your browser.',
} as const;
export const DEVICE_CODE = {
  method: 'deviceCode',
  label: '$(device-mobile) ChatGPT with a Device Code',
  detail: 'Enter a short code on any device. Best in a remote window.',
} as const;
export const API_KEY = {
  method: 'apiKey',
  label: '$(key) OpenAI API Key',
  detail: 'Billed by use.',
} as const;

const KEY_QUESTION = {
  title: 'Sign In with an OpenAI API Key',
  prompt: 'Codex keeps the key with its login. It is not written to your settings.',
  placeHolder: 'sk-…',
};

/** Starts a sign-in, whose progress the chat's banner shows. Resolves with false if the user cancels. */
export async function signInWith(codex: Codex, method: SignInMethod, isBusy: IsBusy): Promise<boolean> {
  const { signIn } = codex;
  const key = method === 'apiKey' ? await askForKey(KEY_QUESTION) : '';
  if (key === undefined || !(await confirmInterrupt(isBusy(), 'Sign In'))) return false;
  await (method === 'apiKey' ? signIn.withApiKey(key) : signIn.withPage(method));
  if (method === 'browser') await openSignInPage(signIn);
  return true;
}

export async function chooseAndSignIn(codex: Codex, isBusy: IsBusy): Promise<void> {
  const { remote } = readCodexSettings();
  const methods = remote ? [DEVICE_CODE, API_KEY, BROWSER] : [BROWSER, DEVICE_CODE, API_KEY];
  const picked = await vscode.window.showQuickPick(methods, { title: 'Sign In to Codex' });
  if (picked) await signInAndReport(codex, picked.method, isBusy);
}

/** Reports progress and outcome as notifications, for the palette, where the chat may be closed. */
export async function signInAndReport(codex: Codex, method: SignInMethod, isBusy: IsBusy): Promise<void> {
  if (!(await signInWith(codex, method, isBusy))) return;

  const { signIn } = codex;
  if (signIn.current.state === 'waiting') await showWaiting(signIn, signIn.current.code);
  const outcome = signIn.current;
  if (outcome.state === 'failed') throw new Error(`The sign-in did not work. ${outcome.reason}`);
  if (outcome.state === 'done') void inform('You are signed in to Codex.');
}

export async function openSignInPage({ current }: SignInFlow): Promise<void> {
  if (current.state === 'waiting') await openLoginPage(current.url);
}

export async function openLoginPage(url: string): Promise<void> {
  const callback = new URL(url).searchParams.get('redirect_uri');
  // In a remote window this forwards the port on which Codex waits for the browser.
  if (callback) await vscode.env.asExternalUri(vscode.Uri.parse(callback));
  await openWebPage(url);
}

export async function signOut({ signIn, sourceHome, home }: Codex, isBusy: IsBusy): Promise<void> {
  const identity = await signIn.identity();
  if (!identity) return void inform('You are not signed in to Codex.');
  const detail = [
    `You are signed in with ${identity}.`,
    isBusy() && 'Signing out ends the turns that are running in this window.',
    !sourceHome && `It also signs out every other program that uses ${home}.`,
  ];
  if (await confirm('Sign out of Codex?', detail.filter(Boolean).join(' '), 'Sign Out'))
    await signIn.signOut();
}

/** Resolves with the key as it was typed, or with undefined if the user cancels. */
export function askForKey(options: vscode.InputBoxOptions, mayBeEmpty = false): Thenable<string | undefined> {
  const isValid = (key: string): boolean => /^[!-~]+$/.test(key) || (key === '' && mayBeEmpty);
  return vscode.window.showInputBox({
    ...options,
    password: true,
    // The user may switch windows to fetch the key.
    ignoreFocusOut: true,
    validateInput: (typed) => (isValid(typed.trim()) ? undefined : 'Paste the key alone, without spaces.'),
  });
}

function showWaiting(signIn: SignInFlow, code?: string): Thenable<void> {
  const page = '[the sign-in page](command:wheelhouse.openSignInPage)';
  const title = code
    ? `Open ${page} and enter the code ${escapeLinks(code)}`
    : `Finish signing in on ${page}`;
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (_progress, token) => {
    token.onCancellationRequested(() => signIn.cancel());
    return new Promise<void>((resolve) => {
      const subscription = signIn.onChange(() => {
        subscription.dispose();
        resolve();
      });
    });
  });
}
