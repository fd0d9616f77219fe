// Exactly-once delivery to a thread on an external server, where the thread's history is the only proof.
import type { MonitorConfig } from '../../shared/monitors';
import type { Guest, GuestThread } from '../codex/protocol/guest';
import type { OutgoingMessage } from '../codex/protocol/turn-input';

/** An external server does not notify us of new items, so we poll: quickly at first, and then less often. */
const FIRST_LOOK_MS = 20;
const SLOWEST_LOOK_MS = 1000;
const LATEST_ITEMS = 20;
/** Time for Codex to start a turn for a steer that just missed the last one. Codex never says that it will not. */
const AFTER_TURN_GRACE_MS = 500;
/** Time for a busy machine to start a turn that has been acknowledged. */
const BEFORE_TURN_GRACE_MS = 3000;
/** A hook can swallow a message every time, and resending it for ever would run turns for ever. */
const MAX_SENDS = 3;

export interface HandIn {
  readonly guest: Guest;
  readonly threadId: string;
  readonly message: OutgoingMessage;
  readonly mode: MonitorConfig['mode'];
  /** The message may have been sent before, by this process or another. */
  readonly inDoubt: boolean;
  readonly signal: AbortSignal;
  /** Called before each send. */
  sending(): void;
  waiting(reason: string): void;
}

type Fate = 'recorded' | 'lost' | 'unloaded';

/** `unloaded` means that the thread has left this server, with or without the message. */
export async function handIn(job: HandIn): Promise<Exclude<Fate, 'lost'>> {
  const { guest, threadId, message, inDoubt } = job;
  if (inDoubt && (await guest.turnWithMessage(threadId, message.clientId))) return 'recorded';
  let fate = inDoubt ? await fateOf(job) : 'lost';
  for (let sends = 0; fate === 'lost'; sends++) {
    if (sends === MAX_SENDS)
      throw new Error(`Codex accepted the message ${sends} times and never recorded it.`);
    fate = (await sendWhenFit(job)) ? await fateOf(job) : 'unloaded';
  }
  return fate;
}

/** Waits until the thread's state suits `mode`, then sends. False if the thread is unloaded first. */
async function sendWhenFit(job: HandIn): Promise<boolean> {
  const { guest, threadId, message, mode, signal } = job;
  for (let isFirstTry = true; ; isFirstTry = false) {
    signal.throwIfAborted();
    // `auto` can send in any state, so its first try skips reading the state.
    const state = mode === 'auto' && isFirstTry ? 'idle' : await stateOf(job);
    if (state === 'unloaded') return false;
    const turnId = mode === 'steer' ? await guest.runningTurn(threadId) : undefined;
    if (mode === 'start' && state !== 'idle') job.waiting('A turn is running.');
    else if (mode === 'steer' && !turnId) job.waiting('No turn is running that it could steer.');
    else {
      job.sending();
      if (await guest.send(threadId, message, turnId)) return true;
      job.waiting('The thread cannot accept a message right now.');
    }
    await guest.nextChange(threadId, SLOWEST_LOOK_MS, signal);
  }
}

/** While a turn runs, a message that is not in history may still be on its way there. */
async function fateOf(job: HandIn): Promise<Fate> {
  const { guest, threadId, message, signal } = job;
  let grace = BEFORE_TURN_GRACE_MS;
  let idleSince: number | undefined;
  for (let pause = FIRST_LOOK_MS; ; pause = Math.min(pause * 1.5, SLOWEST_LOOK_MS)) {
    await guest.nextChange(threadId, pause, signal);
    if (await guest.turnWithMessage(threadId, message.clientId, LATEST_ITEMS)) return 'recorded';
    const state = await stateOf(job);
    if (state === 'unloaded') return 'unloaded';
    if (state === 'waiting') job.waiting('The thread waits for an answer in its own window.');
    if (state !== 'idle') grace = AFTER_TURN_GRACE_MS;
    idleSince = state === 'idle' ? (idleSince ?? performance.now()) : undefined;
    if (idleSince === undefined || performance.now() - idleSince < grace) continue;
    return (await guest.turnWithMessage(threadId, message.clientId)) ? 'recorded' : 'lost';
  }
}

async function stateOf({ guest, threadId }: HandIn): Promise<GuestThread['state']> {
  return (await guest.thread(threadId))?.state ?? 'unloaded';
}
