import type { Account, AccountsState, AutoSwitch, Provider, SwitchRules } from '../../../shared/accounts';
import type { LoginPage } from '../protocol/account';
import type { Event } from '../../platform/events';

/** Where keys are kept. VS Code's `SecretStorage` fits as it is. */
export interface Secrets {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

/** A sign-in that waits for the user to finish it on a web page. */
export interface AccountSignIn {
  readonly url: string;
  /** To be typed into the page. Absent when the page calls Codex back instead. */
  readonly code?: string;
  /** Resolves with nothing when it was cancelled, and rejects with the reason when it failed. */
  readonly done: Promise<Account | undefined>;
  cancel(): Promise<void>;
}

export interface ProviderDraft extends Provider {
  /** Of the provider to change. Absent for a new one. */
  readonly id?: string;
  readonly name: string;
  /** Absent keeps the stored key, and an empty one removes it. */
  readonly key?: string;
}

/** The accounts of one Codex home. Bad input throws an `InputError`. Adding an account does not choose it. */
export interface Accounts {
  /** Reading it starts nothing. */
  readonly state: AccountsState;
  /** Also for what another window changed. */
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
  keyOf(id: string): Promise<string | undefined>;
  rename(id: string, name: string): void;
  /** Forgets its login or key, and keeps the entry. */
  signOut(id: string): Promise<void>;
  /** If it was active, the default account takes over. */
  remove(id: string): Promise<void>;

  setRules(id: string, rules: Partial<SwitchRules>): void;
  setAutoSwitch(settings: Partial<AutoSwitch>): void;
}
