import { isAtWork, type Activity } from '../../shared/conversation';
import { Bell } from '../platform/bell';
import type { Conversation } from '../conversations/conversation';
import { lastTry } from '../conversations/progress';
import type { FoundThread } from './choice';
import type { OwnThreads } from './own-threads';
import { nothingToSteer, type Sending, type Sent } from './send';

/** Only a safety net: each change of the conversation ends the wait. */
const LOOK_AGAIN_MS = 5000;

const DELAYS: Partial<Record<Activity, string>> = {
  waiting: 'The turn waits for an answer in the editor.',
  retrying: 'The model is at capacity, so the turn will be tried again.',
};

/** Sends through the outbox. If no other process would keep the turn alive, waits until the turn ends. */
export async function sendToOwn(own: OwnThreads, thread: FoundThread, sending: Sending): Promise<Sent> {
  const { threadId } = thread;
  const conversation = await own.conversationOf(threadId);
  if (sending.mode === 'steer' && !(await own.isRunning(conversation, threadId, sending.turnId)))
    throw nothingToSteer(threadId, sending.turnId);
  const outlivesUs = await own.prepare(conversation);
  const id = conversation.composer.sendAside(sending.text, sending.mode === 'start' ? 'queue' : 'steer');
  await own.handOn(conversation);
  if (outlivesUs && !sending.wait) {
    const entry = conversation.state.pending.find((pending) => pending.id === id);
    return entry?.state === 'failed' ? { status: 'failed', error: entry.error } : { status: 'accepted' };
  }
  if (!outlivesUs)
    sending.tell('No window runs this conversation, so this command runs the turn to its end.');
  return follow(conversation, id, sending);
}

async function follow(conversation: Conversation, id: string, sending: Sending): Promise<Sent> {
  const changed = new Bell(conversation.onPatch);
  const watching = conversation.watch();
  try {
    for (let told: Activity | undefined; ;) {
      const sent = await confirmedOutcome(conversation, id);
      if (sent) return sent;
      const { activity } = conversation.state;
      const delay = DELAYS[activity];
      if (delay && activity !== told) sending.tell(delay);
      told = activity;
      await changed.wait(LOOK_AGAIN_MS, sending.signal);
    }
  } finally {
    watching.dispose();
    changed.dispose();
  }
}

/** Reads again after a failure or an interruption: history and the owner's state are read apart, and one may lag. */
async function confirmedOutcome(conversation: Conversation, id: string): Promise<Sent | undefined> {
  const sent = outcomeOf(conversation, id);
  if (sent?.status !== 'failed' && sent?.status !== 'interrupted') return sent;
  conversation.resume();
  await conversation.settled();
  return outcomeOf(conversation, id)?.status === sent.status ? sent : undefined;
}

function outcomeOf({ state, transcript }: Conversation, id: string): Sent | undefined {
  if (state.prompts.length > 0) return { status: 'asks' };
  const entry = state.pending.find((pending) => pending.id === id);
  if (entry?.state === 'failed') return { status: 'failed', error: entry.error };
  if (entry?.state === 'paused') return { status: 'interrupted' };
  const turn = entry ? undefined : lastTry(transcript.turnsFrom(id));
  if (!turn || turn.status === 'running') return undefined;
  // Another process's running turn reads as interrupted, and a failed one may be about to be tried again.
  const goesOn = isAtWork(state.activity) || state.activity === 'retrying';
  if (turn.status !== 'completed' && turn === transcript.lastTurn && goesOn) return undefined;
  return { status: turn.status, error: turn.failure && `${turn.failure.summary} ${turn.failure.detail}` };
}
