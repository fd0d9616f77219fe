import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../digest';

/** As long as agmsg itself waits. */
const LOCK_WAIT_MS = 5000;
const LOCK_RETRY_MAX_MS = 200;

export interface Address {
  readonly team: string;
  readonly name: string;
}

export interface Message {
  /** What agmsg marks as read. */
  readonly id: string;
  /** Its row in the `messages` table, if it has one. */
  readonly row: number | null;
  readonly sender: string;
  readonly body: string;
  readonly at: string;
}

export interface Unread<Position> {
  /** Each with the position behind it. */
  readonly messages: readonly (Message & { readonly position: Position })[];
  readonly position: Position;
}

/** One recipient's mail, in a store of one of agmsg's drivers. */
export interface Mailbox<Position> {
  unread(after: Position, limit: number): Promise<Unread<Position>>;
  /** Takes a message's id, or for a row without an event its number and digest, as `7:1f0c…`. */
  markRead(ids: readonly string[]): Promise<void>;
}

/** Tells a message from another that a new store has under the same number. */
export function digestOf({ id, at, body }: Message): string {
  return digest(id + at + body);
}

/** Waits between attempts and never within one, so that a lock does not hold up this process. */
export async function despiteLock<T>(path: string, lockCode: RegExp, attempt: () => T): Promise<T> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (let delay = 1; ; delay = Math.min(delay * 2, LOCK_RETRY_MAX_MS)) {
    try {
      return attempt();
    } catch (error) {
      if (!lockCode.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      if (Date.now() > deadline) throw new Error(`another program keeps ${path} locked`, { cause: error });
    }
    await sleep(delay);
  }
}

/** agmsg's times have whole seconds. */
export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, '');
}
