/** The four kinds are billed apart, and none includes another. Reasoning is output. */
export interface Tokens {
  readonly input: number;
  readonly cachedInput: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export interface Total extends Tokens {
  /** Estimated, in US dollars, for the models that have a price. Absent if none of them has. */
  readonly cost?: number;
  /** Models whose tokens are counted, and whose cost is left out. */
  readonly unpriced: readonly string[];
  /** Turns for which Codex reported no tokens. */
  readonly unreported: number;
  /** Some of it ran in fast mode. */
  readonly fast: boolean;
}

export interface ConversationUsage {
  /** By turn id. After the first message to a view, only the turns that changed. */
  readonly turns: Readonly<Record<string, Total>>;
  readonly conversation: Total;
  readonly today: Total;
}

export type Grouping = 'model' | 'account';

/** One model's or one account's share. */
export interface Series {
  readonly name: string;
  readonly total: Total;
  /** One for each day of the report. */
  readonly days: readonly Total[];
}

export interface UsageReport {
  /** Oldest first, up to today. `date` is local, as `2026-12-31`. */
  readonly days: readonly { readonly date: string; readonly total: Total }[];
  readonly total: Total;
  /** Most tokens first. */
  readonly series: Readonly<Record<Grouping, readonly Series[]>>;
  /** What is wrong in the settings. */
  readonly faults: readonly string[];
}

export type FromUsagePage = 'ready' | 'editPrices' | 'newConversation';

export const NOTHING: Total = {
  input: 0,
  cachedInput: 0,
  cacheWrite: 0,
  output: 0,
  unpriced: [],
  unreported: 0,
  fast: false,
};

export function tokensOf({ input, cachedInput, cacheWrite, output }: Tokens): number {
  return input + cachedInput + cacheWrite + output;
}

export function isEmpty(total: Total): boolean {
  return tokensOf(total) === 0 && total.unreported === 0;
}

export function sum(totals: readonly Total[]): Total {
  return totals.reduce(add, NOTHING);
}

function add(a: Total, b: Total): Total {
  return {
    input: a.input + b.input,
    cachedInput: a.cachedInput + b.cachedInput,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    output: a.output + b.output,
    cost: b.cost === undefined ? a.cost : (a.cost ?? 0) + b.cost,
    unpriced: [...new Set([...a.unpriced, ...b.unpriced])].sort(),
    unreported: a.unreported + b.unreported,
    fast: a.fast || b.fast,
  };
}
