import { failureText } from '../../shared/failure-text';
import type { Activity, ConversationState } from '../../shared/conversation';
import { QUEUE_BEING_EDITED } from '../../shared/monitor-text';
import type { Conversation } from '../conversations';
import { WakeSignal } from '../platform/wake-signal';
import type { OwnThreads } from './own-threads';
import { nothingToSteerError, type SendRequest, type SendResult } from './send-external';

/** Only a safety net: each change of the conversation ends the wait. */
const POLL_MS = 5000;

const DELAY_NOTICES: Partial<Record<Activity, string>> = {
  waiting: 'The turn waits for an answer. "wheelhouse inbox" shows the request.',
  retrying: 'The model is at capacity, so the turn will be tried again.',
};

/** Sends through the outbox. If no other process would keep the turn alive, waits until the turn ends. */
export async function sendOwn(own: OwnThreads, threadId: string, request: SendRequest): Promise<SendResult> {
  const conversation = await own.getOrAdoptConversation(threadId);
  if (request.mode === 'steer' && !(await own.isRunning(conversation, threadId, request.turnId)))
    throw nothingToSteerError(threadId, request.turnId);
  const outlivesProcess = await own.prepareToSend(conversation);
  const id = conversation.composer.sendText(request.text, request.mode === 'start' ? 'queue' : 'steer');
  await own.flushOutbox(conversation);
  if (outlivesProcess && !request.wait) {
    const entry = conversation.state.pending.find((pending) => pending.id === id);
    return entry?.state === 'failed' ? { status: 'failed', error: entry.error } : { status: 'accepted' };
  }
  if (!outlivesProcess)
    request.onProgress('No window runs this conversation, so this command runs the turn to its end.');
  return waitForEnd(conversation, id, request);
}

async function waitForEnd(conversation: Conversation, id: string, request: SendRequest): Promise<SendResult> {
  const changed = new WakeSignal(conversation.onPatch);
  const subscription = conversation.watch();
  try {
    for (let lastNotice: string | undefined; ;) {
      const result = await readResult(conversation, id);
      if (result) return result;
      const notice = heldNotice(conversation.state, id) ?? DELAY_NOTICES[conversation.state.activity];
      if (notice && notice !== lastNotice) request.onProgress(notice);
      lastNotice = notice;
      await changed.wait(POLL_MS, request.signal);
    }
  } finally {
    subscription.dispose();
    changed.dispose();
  }
}

/** An open edit outlives its window, so this wait has no end of its own. */
function heldNotice({ pending }: ConversationState, id: string): string | undefined {
  const upToOurs = pending.slice(0, pending.findIndex((message) => message.id === id) + 1);
  if (!upToOurs.some(({ state }) => state === 'editing')) return undefined;
  return `${QUEUE_BEING_EDITED} Yours waits until that edit is saved or cancelled in the editor.`;
}

async function readResult({ state, tracker }: Conversation, id: string): Promise<SendResult | undefined> {
  if (state.prompts.length > 0) return { status: 'asks' };
  // The turn goes on even if history cannot be read just now.
  const outcome = await tracker.outcomeOf(id).catch(() => undefined);
  const refusal = state.pending.find((pending) => pending.id === id)?.error;
  const error = refusal ?? (outcome?.failure && failureText(outcome.failure));
  return outcome && { status: outcome.status, error };
}
