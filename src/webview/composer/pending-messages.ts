import { nextToSend, type PendingMessage } from '../../shared/conversation';

export interface PendingGroups {
  /** Messages that are being sent, or are next. Shown at the end of the transcript. */
  readonly outgoing: readonly PendingMessage[];
  /** Shown above the composer. */
  readonly queue: readonly PendingMessage[];
}

export function groupPending(pending: readonly PendingMessage[], isTurnRunning: boolean): PendingGroups {
  // A message that is being sent is about to start a turn, which the queued ones will wait for.
  const mustWait = isTurnRunning || pending.some(({ state }) => state === 'sending');
  const next = mustWait ? undefined : nextToSend(pending);
  const isOutgoing = (message: PendingMessage): boolean => message.state === 'sending' || message === next;
  return { outgoing: pending.filter(isOutgoing), queue: pending.filter((message) => !isOutgoing(message)) };
}

export function unsentReason({ state, error }: PendingMessage): string | undefined {
  if (state === 'failed') return `Not sent: ${error ?? 'Codex refused it.'}`;
  return state === 'paused' ? `Not sent: ${error ?? 'the turn before it did not finish.'}` : undefined;
}
