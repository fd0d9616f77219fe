import { formatNumber } from './format';

/** Codex rejects a longer objective. */
const MAX_OBJECTIVE_CHARS = 4000;
export const MAX_TOKEN_BUDGET = 1_000_000_000_000;

export const GOAL_ACTIONS = ['pause', 'continue', 'remove'] as const;
export type GoalAction = (typeof GOAL_ACTIONS)[number];

export interface GoalDraft {
  readonly objective: string;
  /** Absent for no limit. */
  readonly tokenBudget?: number;
}

/** An objective that Codex works towards automatically, turn after turn, while it is `active`. */
export interface Goal extends GoalDraft {
  readonly status: 'active' | 'paused' | 'blocked' | 'usageLimited' | 'budgetLimited' | 'complete';
  readonly tokensUsed: number;
  readonly secondsUsed: number;
}

export function isOverBudget({ tokenBudget = Infinity, tokensUsed }: Goal): boolean {
  return tokensUsed >= tokenBudget;
}

export function validateObjective(objective: string): string | undefined {
  const { length } = [...objective.trim()];
  if (length === 0) return 'Say what Codex should achieve.';
  if (length <= MAX_OBJECTIVE_CHARS) return undefined;
  return `The goal has ${formatNumber(length)} characters, and the limit is ${formatNumber(MAX_OBJECTIVE_CHARS)}. Put the details in a file and name it.`;
}

const GROUPED = /^\d{1,3}([,_\s]\d{3})+$/;
const ABBREVIATED = /^(\d+(?:\.\d+)?)\s*([km])$/i;

/** Parses "50000", "50,000", "50k" or "1.5M". Returns undefined otherwise, as for the ambiguous "50.000". */
export function parseTokenBudget(typed: string): number | undefined {
  const text = typed.normalize('NFKC').trim();
  const [, amount, unit = ''] = ABBREVIATED.exec(text) ?? [];
  const tokens = amount
    ? Math.round(Number(amount) * (unit.toLowerCase() === 'k' ? 1e3 : 1e6))
    : Number(/^\d+$/.exec(GROUPED.test(text) ? text.replace(/\D/g, '') : text)?.[0]);
  return tokens >= 1 && tokens <= MAX_TOKEN_BUDGET ? tokens : undefined;
}
