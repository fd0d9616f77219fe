import { endTurn } from '../../../../shared/patches';
import type { Turn, TurnOutcome } from '../../../../shared/transcript';
import type { v2 } from '../generated';
import { toFailure } from './failure';
import { toItem } from './items';

export function toTurn(turn: v2.Turn): Turn {
  const running: Turn = {
    id: turn.id,
    status: 'running',
    startedAt: turn.startedAt ? turn.startedAt * 1000 : undefined,
    items: turn.items.map((item) => toItem(item, 'done')),
  };
  return turn.status === 'inProgress' ? running : endTurn(running, toTurnOutcome(turn));
}

/** History keeps a reviewer's steps as an interrupted turn with a later id, just ahead of the review's own turn. */
export function mergeReviewTurns(turns: readonly v2.Turn[]): v2.Turn[] {
  const joined: v2.Turn[] = [];
  for (const turn of turns) {
    const [opening, ...rest] = turn.items;
    const isJoined = opening?.type === 'enteredReviewMode' && (joined.at(-1)?.id ?? '') > turn.id;
    joined.push(isJoined ? { ...turn, items: [opening, ...(joined.pop()?.items ?? []), ...rest] } : turn);
  }
  return joined;
}

export function toTurnOutcome({ status, durationMs, completedAt, error }: v2.Turn): TurnOutcome {
  return {
    status: status === 'inProgress' ? 'running' : status,
    durationMs: durationMs ?? undefined,
    failure:
      status === 'failed' && error
        ? toFailure(error, completedAt ? completedAt * 1000 : Date.now())
        : undefined,
  };
}
