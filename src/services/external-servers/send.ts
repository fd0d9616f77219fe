// Sends the user's own message once. A monitor uses `deliverOnce` instead, which retries until Codex records it.
import { randomUUID } from 'node:crypto';
import type { MonitorConfig } from '../../shared/monitors';
import type { Guest, TurnState } from '../codex/protocol/guest';

const LOOK_AGAIN_MS = 500;
/** Enough to find a turn behind those that a goal or a queue has started since. */
const LATEST_TURNS = 20;

export interface Sending {
  readonly text: string;
  /** `start` never waits for the thread to be idle, since the sender may be the turn that keeps it busy. */
  readonly mode: MonitorConfig['mode'];
  /** The turn that `steer` must find running. */
  readonly turnId?: string;
  /** Whether to wait for the end of the turn that takes the message. */
  readonly wait: boolean;
  readonly signal: AbortSignal;
  readonly tell: (progress: string) => void;
}

export interface Sent {
  /** `asks` means that the turn needs an answer which nobody can give from this process. */
  readonly status: 'accepted' | 'asks' | Exclude<TurnState['status'], 'running'>;
  readonly error?: string;
}

export function nothingToSteer(threadId: string, turnId?: string): Error {
  const missing = turnId ? `Turn ${turnId} is not running` : 'No turn is running';
  return new Error(`${missing} in thread ${threadId}, so there is nothing to steer.`);
}

export async function sendAsGuest(guest: Guest, threadId: string, sending: Sending): Promise<Sent> {
  const message = { clientId: randomUUID(), texts: [sending.text], notes: [] };
  const steers = sending.mode === 'steer';
  const steered = steers ? (sending.turnId ?? (await guest.runningTurn(threadId))) : undefined;
  const turnId = steers && !steered ? undefined : await guest.send(threadId, message, steered);
  if (!turnId && steers) throw nothingToSteer(threadId, sending.turnId);
  if (!turnId) throw new Error(`Thread ${threadId} cannot accept a message right now. It may be compacting.`);
  return sending.wait ? endOf(guest, threadId, turnId, sending) : { status: 'accepted' };
}

async function endOf(guest: Guest, threadId: string, turnId: string, sending: Sending): Promise<Sent> {
  for (let last = 'running'; ;) {
    await guest.nextChange(threadId, LOOK_AGAIN_MS, sending.signal);
    const state = (await guest.thread(threadId))?.state ?? 'unloaded';
    const turn = (await guest.latestTurns(threadId, LATEST_TURNS)).find(({ id }) => id === turnId);
    // History reports every unfinished turn as interrupted, so trust that only after two polls find the thread idle.
    const isUnsure = turn?.status === 'interrupted' && (state !== 'idle' || last !== 'idle');
    if (turn && turn.status !== 'running' && !isUnsure) return { status: turn.status, error: turn.error };
    if (state === 'unloaded') return { status: 'interrupted' };
    if (state === 'waiting' && last !== state)
      sending.tell('The turn waits for an answer in its own window.');
    last = state;
  }
}
