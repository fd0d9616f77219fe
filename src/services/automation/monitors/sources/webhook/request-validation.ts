import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';

export const MAX_WEBHOOK_BYTES = 256 * 1024;
const MAX_KEY_CHARS = 256;
const BURST = 200;
const PER_SECOND = 20;

export interface WebhookResponse {
  readonly status: number;
  readonly body: object;
  readonly headers?: Readonly<OutgoingHttpHeaders>;
}

export function errorResponse(status: number, error: string, headers?: OutgoingHttpHeaders): WebhookResponse {
  return { status, body: { error }, headers };
}

export const BODY_TOO_LARGE = errorResponse(413, `The body is larger than ${MAX_WEBHOOK_BYTES / 1024} KB.`);

/** Returns the error response, or undefined if the method and headers are acceptable. */
export function validateRequest(
  { method, headers }: Pick<IncomingMessage, 'method' | 'headers'>,
  token: string,
): WebhookResponse | undefined {
  // A web page can reach loopback, and can point its own host name there (DNS rebinding).
  if (headers.origin !== undefined || headers['sec-fetch-site'] !== undefined)
    return errorResponse(403, 'Requests from browsers are refused.');
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(headers.host ?? ''))
    return errorResponse(403, 'The Host header must be 127.0.0.1 or localhost.');
  const [, given = ''] = /^Bearer +(.*)$/i.exec(headers.authorization ?? '') ?? [];
  if (!timingSafeEqual(hash(given), hash(token)))
    return errorResponse(401, 'Send the token as "Authorization: Bearer <token>".', {
      'www-authenticate': 'Bearer',
    });
  if (method !== 'POST') return errorResponse(405, 'Send events with POST.', { allow: 'POST' });
  if (!/^(identity)?$/i.test(headers['content-encoding'] ?? ''))
    return errorResponse(415, 'Send the body uncompressed.');
  if (String(headers['idempotency-key'] ?? '').length > MAX_KEY_CHARS)
    return errorResponse(400, `The Idempotency-Key is longer than ${MAX_KEY_CHARS} characters.`);
  return Number(headers['content-length']) > MAX_WEBHOOK_BYTES ? BODY_TOO_LARGE : undefined;
}

/** A token bucket: it allows a burst, and then a steady rate. */
export class WebhookRateLimiter {
  private allowance = BURST;
  private lastMs = 0;

  tryAcquire(nowMs: number): boolean {
    this.allowance = Math.min(BURST, this.allowance + ((nowMs - this.lastMs) * PER_SECOND) / 1000);
    this.lastMs = nowMs;
    if (this.allowance < 1) return false;
    this.allowance -= 1;
    return true;
  }
}

function hash(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
