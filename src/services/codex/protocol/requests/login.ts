import type { Disposable } from '../../../platform/events';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';

export interface LoginStatus {
  /** False with a provider that brings its own credentials. */
  readonly needsSignIn: boolean;
  /** Who is signed in, in words that can follow "Signed in with". */
  readonly identity?: string;
  readonly chatGpt?: { readonly email?: string; readonly plan?: string };
}

export interface PendingLogin {
  readonly url: string;
  /** The device code to type into the page. Absent when the page redirects back to Codex instead. */
  readonly code?: string;
  /** Resolves with the error message, or with undefined on success. */
  readonly failure: Promise<string | undefined>;
  cancel(): Promise<void>;
}

export type LoginPage = 'browser' | 'deviceCode';

export async function readAccount(connection: Connection): Promise<LoginStatus> {
  const { account, requiresOpenaiAuth } = await connection.request('account/read', {});
  if (!account) return { needsSignIn: requiresOpenaiAuth };
  const signedIn = { needsSignIn: false, identity: describeIdentity(account) };
  if (account.type !== 'chatgpt') return signedIn;
  return { ...signedIn, chatGpt: { email: account.email ?? undefined, plan: account.planType } };
}

/** One person can be in several ChatGPT workspaces, each with a quota of its own. */
export async function readWorkspaceId(connection: Connection): Promise<string | undefined> {
  const { sessions } = await connection.request('accountSession/list', {});
  return sessions.find(({ isActive }) => isActive)?.selectedWorkspaceAccountId ?? undefined;
}

export function onAccountChange(connection: Connection, listener: () => void): Disposable {
  return connection.onNotification(({ method }) => {
    if (method === 'account/updated') listener();
  });
}

export async function startLogin(connection: Connection, page: LoginPage): Promise<PendingLogin> {
  const type = page === 'browser' ? 'chatgpt' : 'chatgptDeviceCode';
  const starting = connection.request('account/login/start', { type }).then(toLoginPage);

  // A login can fail before we have seen its id, so listen from the start.
  const failure = Promise.withResolvers<string | undefined>();
  const settle = async (result: v2.AccountLoginCompletedNotification): Promise<void> => {
    const started = await starting.catch(() => undefined);
    if (result.loginId !== started?.loginId) return;
    failure.resolve(result.success ? undefined : (result.error ?? 'Codex gave no reason.'));
  };
  const listening = connection.onNotification((notification) => {
    if (notification.method === 'account/login/completed') void settle(notification.params);
  });
  void connection.closed.then(() => failure.resolve('Codex stopped before the sign-in was finished.'));
  void starting.then(() => failure.promise, ignore).then(() => listening.dispose());

  const { loginId, url, code } = await starting;
  const cancel = async (): Promise<void> => {
    await connection.request('account/login/cancel', { loginId });
  };
  return { url, code, failure: failure.promise, cancel };
}

/** Codex stores the key without validating it. */
export async function loginWithApiKey(connection: Connection, apiKey: string): Promise<void> {
  await connection.request('account/login/start', { type: 'apiKey', apiKey });
}

export async function logout(connection: Connection): Promise<void> {
  await connection.request('account/logout', {});
}

function ignore(): void {}

function toLoginPage(login: v2.LoginAccountResponse): { loginId: string; url: string; code?: string } {
  if (login.type === 'chatgpt') return { loginId: login.loginId, url: login.authUrl };
  if (login.type !== 'chatgptDeviceCode') throw new Error(`Codex started a ${login.type} sign-in instead.`);
  return { loginId: login.loginId, url: login.verificationUrl, code: login.userCode };
}

function describeIdentity(account: v2.Account): string {
  if (account.type === 'chatgpt') return account.email ? `ChatGPT as ${account.email}` : 'ChatGPT';
  return account.type === 'apiKey' ? 'an API key' : 'a cloud provider';
}
