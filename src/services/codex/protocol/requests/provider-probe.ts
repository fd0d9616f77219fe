// Codex drops the body of an HTTP 429 or 500, and the reason why it could not connect. One small request finds them out.
import type { Dispatcher } from 'undici';
import { formatDuration } from '../../../../shared/format';
import { networkErrorText, proxyDispatcher } from '../../../platform/http';
import type { ProviderEndpoint } from './provider-endpoint';
import { providerWords } from './provider-words';

/** Starts the instructions, so that a log, a proxy or a test can tell side requests from a conversation's. */
export const SIDE_REQUEST_PREFIX = 'Wheelhouse side request.';

const TIMEOUT_MS = 3000;
const MAX_RESPONSE_BYTES = 1024 * 1024;

/** What the provider says, if it answers a request for one word with the same status. */
export async function probeStatus(
  { name, url, headers }: ProviderEndpoint,
  env: NodeJS.ProcessEnv,
  model: string,
  status: number,
): Promise<string | undefined> {
  if (!url || !headers) return undefined;
  const content = [{ type: 'input_text', text: `${SIDE_REQUEST_PREFIX} Say OK.` }];
  const input = [{ type: 'message', role: 'user', content }];
  const body = JSON.stringify({ model, input, stream: true, store: false });
  const request = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, body };
  return send(url, env, request, async (response) => {
    if (response.statusCode !== status) return undefined;
    const words = providerWords(await response.body.text());
    const waitMs = retryAfterMs(String(response.headers['retry-after']));
    const wait = waitMs > 0 && `It asks for a wait of ${formatDuration(waitMs)}.`;
    const said = words ? `${name} says: ${words}` : `${name} gives no reason.`;
    return wait ? `${said.replace(/\w$/, '$&.')} ${wait}` : said;
  }).catch(() => undefined);
}

/** Why no connection can be made, if that is so. It sends no key. */
export async function probeConnection(
  { url }: ProviderEndpoint,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (!url) return undefined;
  return send(new URL(url.origin), env, { method: 'HEAD' }, () => Promise.resolve(undefined)).catch(
    (error: unknown) =>
      error instanceof DOMException ? undefined : providerWords(networkErrorText(error, url.host)),
  );
}

/** Follows no redirect, so the key goes only where Codex sends it. */
async function send(
  url: URL,
  env: NodeJS.ProcessEnv,
  request: Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body'>,
  read: (response: Dispatcher.ResponseData) => Promise<string | undefined>,
): Promise<string | undefined> {
  const dispatcher = await proxyDispatcher(env, { maxResponseSize: MAX_RESPONSE_BYTES });
  // A signal on the request would not end an attempt to connect.
  const timeout = setTimeout(() => void dispatcher.destroy(new DOMException('', 'TimeoutError')), TIMEOUT_MS);
  try {
    const target = { origin: url.origin, path: url.pathname + url.search };
    const response = await dispatcher.request({ ...request, ...target });
    // An unread body emits an error when the dispatcher closes.
    response.body.on('error', () => {});
    return await read(response);
  } finally {
    clearTimeout(timeout);
    await dispatcher.destroy();
  }
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string): number {
  return /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
}
