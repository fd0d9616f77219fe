import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { formatNumber } from '../../../../../shared/format';

export const MAX_WEBHOOK_BYTES = 256 * 1024;
/** GitHub sends nothing larger. */
const MAX_GITHUB_BYTES = 25 * 1024 * 1024;
const SIGNATURE = 'x-hub-signature-256';
const SIGN_INSTEAD = 'On GitHub, make the token the webhook’s secret instead.';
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

export function tooLarge(maxBytes: number): WebhookResponse {
  return errorResponse(413, `The body is larger than ${formatNumber(maxBytes / 1024)} KB.`);
}

export function maxBodyBytes(headers: IncomingHttpHeaders): number {
  return headers['x-github-event'] ? MAX_GITHUB_BYTES : MAX_WEBHOOK_BYTES;
}

/** What makes a request count once. */
export function keyOf(headers: IncomingHttpHeaders): string {
  return String(headers['x-github-delivery'] ?? headers['idempotency-key'] ?? '');
}

/** Returns the error response, or undefined if the method and headers are acceptable. `validateBody` must follow. */
export function validateRequest(
  { method, headers }: Pick<IncomingMessage, 'method' | 'headers'>,
  token: string,
): WebhookResponse | undefined {
  // A web page can reach loopback, and can point its own host name there (DNS rebinding).
  if (headers.origin !== undefined || headers['sec-fetch-site'] !== undefined)
    return errorResponse(403, 'Requests from browsers are refused.');
  // A signed request may come through a tunnel, which passes its own host name on.
  const refused = headers[SIGNATURE] === undefined ? validateBearer(headers, token) : undefined;
  if (refused) return refused;
  if (method !== 'POST') return errorResponse(405, 'Send events with POST.', { allow: 'POST' });
  if (!/^(identity)?$/i.test(headers['content-encoding'] ?? ''))
    return errorResponse(415, 'Send the body uncompressed.');
  if (keyOf(headers).length > MAX_KEY_CHARS)
    return errorResponse(
      400,
      `The Idempotency-Key or delivery id is longer than ${MAX_KEY_CHARS} characters.`,
    );
  const maxBytes = maxBodyBytes(headers);
  return Number(headers['content-length']) > maxBytes ? tooLarge(maxBytes) : undefined;
}

/** A request needs the bearer token, or else a signature that was made with the token over exactly these bytes. */
export function validateBody(
  headers: IncomingHttpHeaders,
  body: Buffer,
  token: string,
): WebhookResponse | undefined {
  if (!validateBearer(headers, token)) return undefined;
  const expected = `sha256=${createHmac('sha256', token).update(body).digest('hex')}`;
  if (isSame(String(headers[SIGNATURE]), expected)) return undefined;
  return errorResponse(401, 'The signature is wrong. The webhook’s secret must be the monitor’s token.');
}

function validateBearer(
  { host = '', authorization = '' }: IncomingHttpHeaders,
  token: string,
): WebhookResponse | undefined {
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host))
    return errorResponse(403, `The Host header must be 127.0.0.1 or localhost. ${SIGN_INSTEAD}`);
  const [, given = ''] = /^Bearer +(.*)$/i.exec(authorization) ?? [];
  if (isSame(given, token)) return undefined;
  const advice = `Send the token as "Authorization: Bearer <token>". ${SIGN_INSTEAD}`;
  return errorResponse(401, advice, { 'www-authenticate': 'Bearer' });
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

/** In constant time, whatever their lengths. */
function isSame(given: string, expected: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given), hash(expected));
}
