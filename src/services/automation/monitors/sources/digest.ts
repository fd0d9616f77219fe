import { createHash } from 'node:crypto';

/** Short enough for a cursor or an id. It tells contents apart, and protects nothing. */
export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 12);
}
