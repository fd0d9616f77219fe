// Exactly-once delivery to a thread on an external server, where the thread's history is the only proof.
import type { MonitorConfig } from '../../shared/monitors';
import type { ExternalServerClient, ExternalThread, TurnMessage } from '../codex/protocol';

/** An external server does not notify us of new items, so we poll: quickly at first, and then less often. */
const FIRST_POLL_MS = 20;
const MAX_POLL_MS = 1000;
const LATEST_ITEMS = 20;
/** Time for Codex to start a turn for a steer that just missed the last one. Codex never says that it will not. */
const AFTER_TURN_GRACE_MS = 500;
/** Time for a busy machine to start a turn that has been acknowledged. */
const BEFORE_TURN_GRACE_MS = 3000;
/** A hook can swallow a message every time, and resending it for ever would run turns for ever. */
const MAX_SENDS = 3;

export interface DeliverOnceRequest {
  readonly client: ExternalServerClient;
  readonly threadId: string;
  readonly message: TurnMessage;
  readonly mode: MonitorConfig['mode'];
  /** The message may have been sent before, by this process or another. */
  readonly inDoubt: boolean;
  readonly signal: AbortSignal;
  /** Called before each send. */
  onSending(): void;
  onWaiting(reason: string): void;
}

type DeliveryStatus = 'recorded' | 'lost' | 'unloaded';

/** `unloaded` means that the thread has left this server, with or without the message. */
export async function deliverOnce(request: DeliverOnceRequest): Promise<Exclude<DeliveryStatus, 'lost'>> {
  const { client, threadId, message, inDoubt } = request;
  if (inDoubt && (await client.turnWithMessage(threadId, message.clientId))) return 'recorded';
  let status = inDoubt ? await pollStatus(request) : 'lost';
  for (let sends = 0; status === 'lost'; sends++) {
    if (sends === MAX_SENDS)
      throw new Error(`Codex accepted the message ${sends} times and never recorded it.`);
    status = (await sendWhenReady(request)) ? await pollStatus(request) : 'unloaded';
  }
  return status;
}

/** Waits until the thread's state suits `mode`, then sends. False if the thread is unloaded first. */
async function sendWhenReady(request: DeliverOnceRequest): Promise<boolean> {
  const { client, threadId, message, mode, signal } = request;
  for (let isFirstTry = true; ; isFirstTry = false) {
    signal.throwIfAborted();
    // `auto` can send in any state, so its first try skips reading the state.
    const state = mode === 'auto' && isFirstTry ? 'idle' : await readThreadState(request);
    if (state === 'unloaded') return false;
    const turnId = mode === 'steer' ? await client.runningTurn(threadId) : undefined;
    if (mode === 'start' && state !== 'idle') request.onWaiting('A turn is running.');
    else if (mode === 'steer' && !turnId) request.onWaiting('No turn is running that it could steer.');
    else {
      request.onSending();
      if (await client.send(threadId, message, turnId)) return true;
      request.onWaiting('The thread cannot accept a message right now.');
    }
    await client.waitForStatusChange(threadId, MAX_POLL_MS, signal);
  }
}

/** While a turn runs, a message that is not in history may still be on its way there. */
async function pollStatus(request: DeliverOnceRequest): Promise<DeliveryStatus> {
  const { client, threadId, message, signal } = request;
  let grace = BEFORE_TURN_GRACE_MS;
  let idleSince: number | undefined;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.5, MAX_POLL_MS)) {
    await client.waitForStatusChange(threadId, pause, signal);
    if (await client.turnWithMessage(threadId, message.clientId, LATEST_ITEMS)) return 'recorded';
    const state = await readThreadState(request);
    if (state === 'unloaded') return 'unloaded';
    if (state === 'waiting') request.onWaiting('The thread waits for an answer in its own window.');
    if (state !== 'idle') grace = AFTER_TURN_GRACE_MS;
    idleSince = state === 'idle' ? (idleSince ?? performance.now()) : undefined;
    if (idleSince === undefined || performance.now() - idleSince < grace) continue;
    return (await client.turnWithMessage(threadId, message.clientId)) ? 'recorded' : 'lost';
  }
}

async function readThreadState({ client, threadId }: DeliverOnceRequest): Promise<ExternalThread['state']> {
  return (await client.readThread(threadId))?.state ?? 'unloaded';
}
