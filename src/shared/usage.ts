/** Each kind of token is billed separately, and none includes another. Reasoning tokens count as output. */
export interface TokenCounts {
  readonly input: number;
  readonly cachedInput: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export interface UsageTotal extends TokenCounts {
  /** The estimated cost in US dollars, for the models that have a price. Absent if none has one. */
  readonly cost?: number;
  /** Models without a price. Their tokens are counted, but add nothing to `cost`. */
  readonly unpriced: readonly string[];
  /** Turns for which Codex reported no tokens. */
  readonly unreported: number;
  /** Whether any of the usage was in fast mode. */
  readonly fast: boolean;
}

export interface ConversationUsage {
  /** Keyed by turn id. After a view's first message, it contains only the turns that changed. */
  readonly turns: Readonly<Record<string, UsageTotal>>;
  readonly conversation: UsageTotal;
  readonly today: UsageTotal;
}

export type UsageGrouping = 'model' | 'account';

/** The usage of one model or one account. */
export interface UsageSeries {
  readonly name: string;
  readonly total: UsageTotal;
  /** One for each day of the report. */
  readonly days: readonly UsageTotal[];
}

export interface UsageReport {
  /** Oldest first, up to today. `date` is local, as `2026-12-31`. */
  readonly days: readonly { readonly date: string; readonly total: UsageTotal }[];
  readonly total: UsageTotal;
  /** Most tokens first. */
  readonly series: Readonly<Record<UsageGrouping, readonly UsageSeries[]>>;
  /** Errors in the user's settings. */
  readonly faults: readonly string[];
}

export type FromUsagePage = 'ready' | 'editPrices' | 'newConversation';

export const NO_USAGE: UsageTotal = {
  input: 0,
  cachedInput: 0,
  cacheWrite: 0,
  output: 0,
  unpriced: [],
  unreported: 0,
  fast: false,
};

export function totalTokens({ input, cachedInput, cacheWrite, output }: TokenCounts): number {
  return input + cachedInput + cacheWrite + output;
}

export function isEmptyUsage(total: UsageTotal): boolean {
  return totalTokens(total) === 0 && total.unreported === 0;
}

export function sumUsage(totals: readonly UsageTotal[]): UsageTotal {
  return totals.reduce(add, NO_USAGE);
}

function add(a: UsageTotal, b: UsageTotal): UsageTotal {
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
