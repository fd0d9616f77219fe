import { randomUUID } from 'node:crypto';
import type { Account } from '../../../shared/accounts';
import { InputError } from '../../platform/input-error';
import {
  logout,
  readAccount,
  readWorkspaceId,
  startLogin,
  type Connection,
  type LoginPage,
  type PendingLogin,
} from '../protocol';
import type { AccountHomes } from './account-homes';
import { accountName, toAccount, type AccountRegistry } from './account-registry';
import { DEFAULT_SWITCH_RULES } from './account-store';

export interface AccountSignIn extends Omit<PendingLogin, 'failure'> {
  /** Resolves with undefined if the sign-in was cancelled, and rejects with the reason if it failed. */
  readonly done: Promise<Account | undefined>;
}

/** Signs in through a temporary Codex in the account's own home. A new account is stored only on success. */
export function signInToChatGpt(
  registry: AccountRegistry,
  homes: AccountHomes,
  page: LoginPage,
  existingId?: string,
): Promise<AccountSignIn> {
  const id = existingId ?? randomUUID();
  const started = Promise.withResolvers<AccountSignIn>();
  let isCancelled = false;

  async function signIn(connection: Connection): Promise<Account | undefined> {
    const login = await startLogin(connection, page);
    const cancel = async (): Promise<void> => {
      isCancelled = true;
      if (connection.isOpen) await login.cancel();
      await done.catch(() => undefined);
    };
    started.resolve({ url: login.url, code: login.code, done, cancel });
    const failure = await login.failure;
    if (failure === undefined) return register(registry, id, connection);
    if (isCancelled) return undefined;
    throw new Error(failure);
  }

  const done: Promise<Account | undefined> = homes.withServer(id, signIn).finally(async () => {
    if (!registry.find(id)) await homes.discard(id);
  });
  done.catch(started.reject);
  return started.promise;
}

async function register(registry: AccountRegistry, id: string, connection: Connection): Promise<Account> {
  const [status, workspaceId] = await Promise.all([readAccount(connection), readWorkspaceId(connection)]);
  const { chatGpt } = status;
  if (!chatGpt) throw new Error('Codex did not keep the login.');
  const twin = registry.records.find(
    (other) => other.id !== id && other.workspaceId === workspaceId && other.chatGpt?.email === chatGpt.email,
  );
  if (twin) {
    await logout(connection);
    throw new InputError(
      `That account is already here, as “${accountName(twin)}”. Sign in with another one.`,
    );
  }
  const { name = '', rules = DEFAULT_SWITCH_RULES, revision = 0 } = registry.find(id) ?? {};
  const login = { chatGpt, workspaceId, signedOut: false, revision: revision + 1 };
  registry.write((store) => store.put({ id, kind: 'chatgpt', name, rules, ...login }));
  return toAccount(registry.require(id));
}
