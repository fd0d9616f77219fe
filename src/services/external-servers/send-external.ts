// Sends the user's own message once. A monitor uses `deliverOnce` instead, which retries until Codex records it.
import { randomUUID } from 'node:crypto';
import type { MonitorConfig } from '../../shared/monitors';
import type { ExternalServerClient, ExternalTurnState } from '../codex/protocol';

const POLL_MS = 500;
/** Enough to find a turn behind those that a goal or a queue has started since. */
const LATEST_TURNS = 20;

export interface SendRequest {
  readonly text: string;
  /** `start` never waits for the thread to be idle, since the sender may be the turn that keeps it busy. */
  readonly mode: MonitorConfig['mode'];
  /** The turn that `steer` must find running. */
  readonly turnId?: string;
  /** Whether to wait for the end of the turn that takes the message. */
  readonly wait: boolean;
  readonly signal: AbortSignal;
  readonly onProgress: (progress: string) => void;
}

export interface SendResult {
  /** `asks` means that the turn needs an answer which nobody can give from this process. */
  readonly status: 'accepted' | 'asks' | Exclude<ExternalTurnState['status'], 'running'>;
  readonly error?: string;
}

export function nothingToSteerError(threadId: string, turnId?: string): Error {
  const missing = turnId ? `Turn ${turnId} is not running` : 'No turn is running';
  return new Error(`${missing} in thread ${threadId}, so there is nothing to steer.`);
}

export async function sendExternal(
  client: ExternalServerClient,
  threadId: string,
  request: SendRequest,
): Promise<SendResult> {
  const message = { clientId: randomUUID(), texts: [request.text], notes: [] };
  const steers = request.mode === 'steer';
  const steered = steers ? (request.turnId ?? (await client.runningTurn(threadId))) : undefined;
  const turnId = steers && !steered ? undefined : await client.send(threadId, message, steered);
  if (!turnId && steers) throw nothingToSteerError(threadId, request.turnId);
  if (!turnId) throw new Error(`Thread ${threadId} cannot accept a message right now. It may be compacting.`);
  return request.wait ? waitForEnd(client, threadId, turnId, request) : { status: 'accepted' };
}

async function waitForEnd(
  client: ExternalServerClient,
  threadId: string,
  turnId: string,
  request: SendRequest,
): Promise<SendResult> {
  for (let previousState = 'running'; ;) {
    await client.waitForStatusChange(threadId, POLL_MS, request.signal);
    const state = (await client.readThread(threadId))?.state ?? 'unloaded';
    const turn = (await client.latestTurns(threadId, LATEST_TURNS)).find(({ id }) => id === turnId);
    // History reports every unfinished turn as interrupted, so trust that only after two polls find the thread idle.
    const isUnsure = turn?.status === 'interrupted' && (state !== 'idle' || previousState !== 'idle');
    if (turn && turn.status !== 'running' && !isUnsure) return { status: turn.status, error: turn.error };
    if (state === 'unloaded') return { status: 'interrupted' };
    if (state === 'waiting' && previousState !== state)
      request.onProgress('The turn waits for an answer in its own window.');
    previousState = state;
  }
}
