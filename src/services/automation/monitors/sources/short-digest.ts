import { createHash } from 'node:crypto';

/** Short enough for a cursor or an id. It distinguishes contents, and is not meant for security. */
export function shortDigest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 12);
}
