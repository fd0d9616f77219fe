import type {
  Account,
  AccountsState,
  AutoSwitch,
  ModelProvider,
  SwitchRules,
} from '../../../shared/accounts';
import type { Event } from '../../platform/events';
import type { LoginPage } from '../protocol';

/** Storage for API keys. VS Code's `SecretStorage` satisfies this interface. */
export interface SecretStore {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

export interface AccountSignIn {
  readonly url: string;
  /** The device code to type into the page. Absent when the page redirects back to Codex instead. */
  readonly code?: string;
  /** Resolves with undefined if the sign-in was cancelled, and rejects with the reason if it failed. */
  readonly done: Promise<Account | undefined>;
  cancel(): Promise<void>;
}

export interface ProviderDraft extends ModelProvider {
  /** The id of the provider to edit. Absent for a new one. */
  readonly id?: string;
  readonly name: string;
  /** Leave it out to keep the stored key. An empty string removes the stored key. */
  readonly key?: string;
}

/** The accounts of one Codex home. Bad input throws an `InputError`. Adding an account does not choose it. */
export interface Accounts {
  /** Reading the state starts no Codex process. */
  readonly state: AccountsState;
  /** Also fires for changes made by another window. */
  readonly onChange: Event<AccountsState>;

  /** Applies to the next turn of every conversation, in every window. */
  choose(id: string): void;
  /** Reads every ChatGPT account's quota, and the model list. Failures show as `quotaError`. */
  refresh(): Promise<void>;

  /** Adds a ChatGPT account, or with `id` signs that one in again. The default account uses `codex.signIn`. */
  signIn(page: LoginPage, id?: string): Promise<AccountSignIn>;
  /** Adds an OpenAI API key, or with `id` replaces that one. */
  saveApiKey(draft: { readonly id?: string; readonly name: string; readonly key: string }): Promise<Account>;
  saveProvider(draft: ProviderDraft): Promise<Account>;
  /** The key that this process would use. Never show, log or store it. */
  readKey(id: string): Promise<string | undefined>;
  rename(id: string, name: string): void;
  /** Removes the account's login or key, but keeps the account in the list. */
  signOut(id: string): Promise<void>;
  /** If the removed account was active, the default account becomes active. */
  remove(id: string): Promise<void>;

  setRules(id: string, rules: Partial<SwitchRules>): void;
  setAutoSwitch(settings: Partial<AutoSwitch>): void;
}
