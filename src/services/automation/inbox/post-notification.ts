import { unescape } from 'node:querystring';
import { proxyDispatcher } from '../../platform/http';
import { notificationRequest } from './notification-text';

const TIMEOUT_MS = 5000;

export interface PostFailure {
  /** Names only the host, since the rest of the URL is a secret. */
  readonly message: string;
  readonly canRetry: boolean;
  readonly retryAfterMs?: number;
}

/** Resolves with undefined if the server took the text. Follows no redirect. `env` has the proxy's settings. */
export async function postNotification(
  url: URL,
  text: string,
  env: NodeJS.ProcessEnv,
): Promise<PostFailure | undefined> {
  const { headers, body } = notificationRequest(url, text);
  const dispatcher = await proxyDispatcher(env);
  // A request's own signal does not end the wait for a connection.
  const timer = setTimeout(() => void dispatcher.destroy(), TIMEOUT_MS);
  try {
    const response = await dispatcher.request({
      method: 'POST',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'user-agent': 'Wheelhouse', ...basicAuthorization(url), ...headers },
      body,
    });
    // An unread body emits an error when the client closes.
    response.body.on('error', () => {});
    const { statusCode } = response;
    if (statusCode >= 200 && statusCode < 300) return undefined;
    const canRetry = statusCode === 408 || statusCode === 429 || statusCode >= 500;
    const message = `${url.host} answered with HTTP ${statusCode}.${canRetry ? '' : ' Check the URL.'}`;
    return { message, canRetry, retryAfterMs: Number(response.headers['retry-after']) * 1000 || undefined };
  } catch (error) {
    const { code = 'no answer' } = error as NodeJS.ErrnoException;
    const cause = code === 'UND_ERR_DESTROYED' ? `no answer in ${TIMEOUT_MS / 1000} s` : code;
    const message = `${url.host} cannot be reached (${cause}). Check the connection and the proxy.`;
    return { message, canRetry: true };
  } finally {
    clearTimeout(timer);
    await dispatcher.destroy();
  }
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}
