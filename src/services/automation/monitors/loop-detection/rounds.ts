import type { TurnProgress } from '../../../conversations';

/** An event seen this close to an action may be its result. Codex reports a command only after it has started. */
export const GRACE_MS = 3000;
/** The first check comes after this many consecutive rounds with events. Each later round gets its own check. */
export const MIN_ROUNDS = 3;
export const QUIET_CHECKS = 3;

export type LoopDecision = 'go' | 'wait' | 'pause';

/** The work for one delivery. A round "acts" when it runs a command, a patch, a tool or a check. */
export interface WorkRound {
  startedAt: number;
  mark?: string;
  actedAt?: number;
  endedAt?: number;
}

/** Returns whether the round has acted since the last update. */
export function updateRound(round: WorkRound, progress: TurnProgress | undefined, now: number): boolean {
  const { mark, isRunning = false } = progress?.actions ?? {};
  const hasActed = isRunning || (mark !== undefined && mark !== round.mark);
  if (hasActed) round.actedAt = now;
  round.mark = mark;
  // A check waits for the rounds to end, and must not wait for a person.
  const isWorking = progress?.status === 'running' && !progress.waitsForPerson;
  if (isWorking && round.endedAt !== undefined) round.startedAt = now;
  round.endedAt = isWorking ? undefined : (round.endedAt ?? now);
  return hasActed;
}
