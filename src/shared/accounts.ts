/** The account that is always there: Codex's ordinary login, with the provider of its configuration. */
export const DEFAULT_ACCOUNT = 'default';

export type AccountKind = 'default' | 'chatgpt' | 'apiKey' | 'provider';

/** A server that speaks the Responses API. */
export interface Provider {
  /** What comes before `/responses`. A query, such as Azure's `api-version`, is sent with each request. */
  readonly baseUrl: string;
  /** The first is the default. */
  readonly models: readonly string[];
  /** In tokens. */
  readonly contextWindow?: number;
  /** The environment variable that holds the key where the editor's secret storage does not. */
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
  /** ChatGPT refuses more use, whatever the windows say. */
  readonly blocked: boolean;
  /** Epoch milliseconds. */
  readonly readAt: number;
}

/** A ChatGPT account's part in automatic switching. */
export interface SwitchRules {
  readonly member: boolean;
  /** The lower number goes first. */
  readonly priority: number;
  /** The account is left below this remainder, or below the general one if that is higher. */
  readonly thresholdPercent: number;
}

export interface AutoSwitch {
  readonly enabled: boolean;
  /** Whether an account that has run out is left, and the turn that it failed goes on with the next. */
  readonly onExhaustion: boolean;
  readonly thresholdPercent: number;
  /** `sequential` uses one account at a time. `concurrent` spreads conversations, and keeps each on its account. */
  readonly mode: 'sequential' | 'concurrent';
  /** A provider or API key for when no member has quota. */
  readonly fallbackId?: string;
}

/** Holds no secret, so it may go to a view. */
export interface Account {
  readonly id: string;
  readonly kind: AccountKind;
  readonly name: string;
  /** Present while it is signed in to ChatGPT, which the default account can be too. */
  readonly chatGpt?: { readonly email?: string; readonly plan?: string };
  /** It needs a sign-in or a key before it can be used. */
  readonly signedOut: boolean;
  readonly provider?: Provider;
  readonly quota?: Quota;
  /** Why the last refresh failed. `quota` is then the one from before. */
  readonly quotaError?: string;
  /** It has run out, and its quota has not been seen to come back. */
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

/** What is left of the tightest window, in percent. Nothing when it is not known. */
export function remainingPercent(quota: Quota | undefined): number | undefined {
  if (quota?.blocked) return 0;
  if (!quota?.windows.length) return undefined;
  return Math.min(...quota.windows.map((window) => window.remainingPercent));
}

/** The others have a key, or need nothing. */
export function hasLogin({ kind }: Account): boolean {
  return kind === 'default' || kind === 'chatgpt';
}
