import type { Progress } from '../../conversations/progress';

/** An event that is noticed this close to an action may be its result. Codex announces a command after its start. */
export const GRACE_MS = 3000;
/** Rounds in a row before the first check. Each further round has one of its own. */
export const FREE_ROUNDS = 3;
export const QUIET_CHECKS = 3;

export type Verdict = 'go' | 'hold' | 'pause';

/** The work for one delivery. To act is to run a command, a patch, a tool or a check. */
export interface Round {
  startedAt: number;
  mark?: string;
  actedAt?: number;
  endedAt?: number;
}

/** Brings a round up to date. Returns whether it has acted since the last time. */
export function advance(round: Round, progress: Progress | undefined, now: number): boolean {
  const { mark, isRunning = false } = progress?.actions ?? {};
  const hasActed = isRunning || (mark !== undefined && mark !== round.mark);
  if (hasActed) round.actedAt = now;
  round.mark = mark;
  if (progress?.status === 'running' && round.endedAt !== undefined) round.startedAt = now;
  round.endedAt = progress?.status === 'running' ? undefined : (round.endedAt ?? now);
  return hasActed;
}
