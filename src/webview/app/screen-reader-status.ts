import type { ConversationView } from '../../shared/patches';
import type { Turn } from '../../shared/transcript';
import { GOAL_STATUS_LABELS } from '../goal/goal-text';
import { promptTitle } from '../prompts/prompt-labels';

/** The live region's text. It changes with the conversation's state, never with streamed text. */
export function screenReaderStatus({ state, turns }: ConversationView): string {
  const [prompt] = state.prompts;
  if (prompt) return `Codex is waiting for you. ${promptTitle(prompt)}`;
  const turn = turns.at(-1);
  // Keep the text constant across retries and across a goal's turns, so that each is not announced.
  const isRetry =
    turn?.status === 'running' && turn.items.length === 0 && turns.at(-2)?.failure?.limit === 'capacity';
  if (state.retry?.waitsForQuota) return 'The account is out of quota. Wheelhouse waits for the reset.';
  if (state.retry || isRetry) return 'The model is at capacity. Wheelhouse keeps trying.';
  if (state.goal?.status === 'active') return 'Codex is working on the goal.';
  const goalText = state.goal ? `${GOAL_STATUS_LABELS[state.goal.status].label}.` : '';
  return `${turnStatusText(turn)} ${goalText}`.trim();
}

function turnStatusText(turn: Turn | undefined): string {
  switch (turn?.status) {
    case 'running':
      return turn.wait && turn.wait.kind !== 'announced' ? turn.wait.text : 'Codex is working.';
    case 'completed':
      return 'Codex has finished.';
    case 'interrupted':
      return 'Codex was interrupted.';
    case 'failed':
      return `The turn failed. ${turn.failure?.summary ?? ''}`.trim();
    case undefined:
      return '';
  }
}
