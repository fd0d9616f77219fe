/** The account that always exists: Codex's own login, with the provider from its configuration. */
export const DEFAULT_ACCOUNT = 'default';

export type AccountKind = 'default' | 'chatgpt' | 'apiKey' | 'provider';

/** A server that speaks the Responses API. */
export interface ModelProvider {
  /** The URL before `/responses`. A query, such as Azure's `api-version`, is sent with each request. */
  readonly baseUrl: string;
  /** The first is the default. */
  readonly models: readonly string[];
  /** In tokens. */
  readonly contextWindow?: number;
  /** The environment variable to read the key from when the editor's secret storage has none. */
  readonly keyVariable?: string;
}

export interface QuotaWindow {
  /** From 0 to 100. */
  readonly remainingPercent: number;
  readonly minutes?: number;
  /** Epoch milliseconds. */
  readonly resetsAt?: number;
}

export interface Quota {
  /** The short window first. */
  readonly windows: readonly QuotaWindow[];
  /** ChatGPT refuses further use, even if the windows show remaining quota. */
  readonly blocked: boolean;
  /** Epoch milliseconds. */
  readonly readAt: number;
}

/** How a ChatGPT account takes part in automatic switching. It does so only if `member` is true. */
export interface SwitchRules {
  readonly member: boolean;
  /** Accounts with a lower number are used first. */
  readonly priority: number;
  /** Switch away when the remaining quota falls below this, or below the global threshold if that is higher. */
  readonly thresholdPercent: number;
}

export interface AutoSwitch {
  readonly enabled: boolean;
  /** Whether to switch away from an exhausted account, and retry its failed turn on the next one. */
  readonly onExhaustion: boolean;
  readonly thresholdPercent: number;
  /** `sequential` uses one account at a time. `concurrent` spreads conversations, and keeps each on its account. */
  readonly mode: 'sequential' | 'concurrent';
  /** The provider or API key account to use when no ChatGPT account in the rotation has quota. */
  readonly fallbackId?: string;
}

/** Contains no secrets, so it is safe to send to a webview. */
export interface Account {
  readonly id: string;
  readonly kind: AccountKind;
  readonly name: string;
  /** Present while the account is signed in to ChatGPT. The default account can be signed in too. */
  readonly chatGpt?: { readonly email?: string; readonly plan?: string };
  /** The account needs a sign-in or a key before it can be used. */
  readonly signedOut: boolean;
  readonly provider?: ModelProvider;
  readonly quota?: Quota;
  /** Why the last refresh failed. `quota` then keeps its previous value. */
  readonly quotaError?: string;
  /** The account hit its usage limit, and no refresh has shown its quota restored since. */
  readonly exhausted: boolean;
  readonly rules: SwitchRules;
}

export interface AccountsState {
  /** False with `wheelhouse.codex.endpoint`: that server's login is the only one. */
  readonly available: boolean;
  /** The default account first. */
  readonly accounts: readonly Account[];
  readonly activeId: string;
  /** Automatic switching chose the active account, not the user. */
  readonly automatic: boolean;
  readonly autoSwitch: AutoSwitch;
}

/** The account on which this window has a conversation loaded. */
export interface ConversationAccount {
  readonly id: string;
  readonly name: string;
  /** While a turn runs: the name of another account that the next turn will use. */
  readonly pending?: string;
}

/** The lowest remaining percentage of all windows, or undefined if it is unknown. */
export function remainingPercent(quota: Quota | undefined): number | undefined {
  if (quota?.blocked) return 0;
  if (!quota?.windows.length) return undefined;
  return Math.min(...quota.windows.map((window) => window.remainingPercent));
}

/** The other kinds of account use a key, or need no credentials. */
export function hasLogin({ kind }: Account): boolean {
  return kind === 'default' || kind === 'chatgpt';
}
