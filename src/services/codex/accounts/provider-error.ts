// Error messages for a failed connection test.
import type { Dispatcher } from 'undici';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors';

/** An error whose message is ready to show to the user. */
export class ProviderError extends Error {}

const MESSAGE = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const ERROR_BODY = z.union([z.object({ error: MESSAGE }).transform(({ error }) => error), MESSAGE]);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function quoteError(body: unknown): string {
  const quote = ERROR_BODY.safeParse(body).data?.replace(/\s+/g, ' ').trim();
  return quote ? `It says: ${quote}` : '';
}

export async function responseError(
  response: Dispatcher.ResponseData,
  url: URL,
  hasKey: boolean,
): Promise<ProviderError> {
  const { statusCode, headers, body } = response;
  const redirect = statusCode < 400 && URL.parse(String(headers.location ?? ''), url.href);
  if (redirect) {
    const advice = 'Nothing was sent there. If that is your provider, change the address.';
    return new ProviderError(`${url.host} redirects to ${redirect.origin}${redirect.pathname}. ${advice}`);
  }
  const quote = quoteError(parseJson(await body.text()));
  return new ProviderError(`${statusCause(statusCode, url, hasKey, quote)} (HTTP ${statusCode}). ${quote}`);
}

function statusCause(status: number, { host, pathname }: URL, hasKey: boolean, quote: string): string {
  if (status === 401) return hasKey ? `${host} refused the key` : `${host} needs a key`;
  if (status === 403) return `${host}, or a proxy on the way, denies access`;
  if (status === 402 || status === 429) return `The rate limit or the credit at ${host} is used up`;
  if (status >= 500) return `${host} had a server error`;
  if (status !== 404 && status !== 405) return `${host} refused the request`;
  if (pathname.endsWith('/responses') && /model|deployment/i.test(quote))
    return `${host} does not have that model`;
  return `${host} has nothing at ${pathname}. The address usually ends in /v1, and the server must speak the Responses API`;
}

export function networkErrorText(error: unknown, host: string): string {
  const { code = '', hostname = host } = error as { code?: string; hostname?: string };
  const message = messageOf(error);
  const byProxy = /^Proxy (?:response \((\d+)\)|Authentication Required)/.exec(message);
  if (byProxy) return `The proxy refused to connect to ${host} (HTTP ${byProxy[1] ?? 407}).`;
  if (/^(ENOTFOUND|EAI_AGAIN)$/.test(code))
    return `The name ${hostname} was not found. Check the address and the network.`;
  if (code === 'ECONNREFUSED')
    return `Nothing listens at ${host}, or at the proxy if you use one. Is the server running?`;
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return `The certificate of ${host} is not trusted (${code}). Set CODEX_CA_CERTIFICATE to trust your own CA.`;
  if (code.startsWith('ERR_SSL'))
    return `${host} does not speak HTTPS. A local server usually takes http://.`;
  if (/^(ECONNRESET|UND_ERR_SOCKET)$/.test(code))
    return `${host} closed the connection before it had answered.`;
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return `The answer of ${host} is too large.`;
  return `${host} cannot be reached: ${message || code}`;
}
