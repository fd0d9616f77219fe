// Error messages for a failed connection test.
import type { Dispatcher } from 'undici';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors';

/** An error whose message is ready to show to the user. */
export class ProviderFault extends Error {}

const WORDS = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const ERROR_BODY = z.union([z.object({ error: WORDS }).transform(({ error }) => error), WORDS]);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function errorWords(body: unknown): string {
  const words = ERROR_BODY.safeParse(body).data?.replace(/\s+/g, ' ').trim();
  return words ? `It says: ${words}` : '';
}

export async function refusal(
  answer: Dispatcher.ResponseData,
  url: URL,
  hasKey: boolean,
): Promise<ProviderFault> {
  const { statusCode, headers, body } = answer;
  const moved = statusCode < 400 && URL.parse(String(headers.location ?? ''), url.href);
  if (moved) {
    const advice = 'Nothing was sent there. If that is your provider, change the address.';
    return new ProviderFault(`${url.host} redirects to ${moved.origin}${moved.pathname}. ${advice}`);
  }
  const words = errorWords(parseJson(await body.text()));
  return new ProviderFault(`${statusCause(statusCode, url, hasKey, words)} (HTTP ${statusCode}). ${words}`);
}

function statusCause(status: number, { host, pathname }: URL, hasKey: boolean, words: string): string {
  if (status === 401) return hasKey ? `${host} refused the key` : `${host} needs a key`;
  if (status === 403) return `${host}, or a proxy on the way, denies access`;
  if (status === 402 || status === 429) return `The rate limit or the credit at ${host} is used up`;
  if (status >= 500) return `${host} had a server error`;
  if (status !== 404 && status !== 405) return `${host} refused the request`;
  if (pathname.endsWith('/responses') && /model|deployment/i.test(words))
    return `${host} does not have that model`;
  return `${host} has nothing at ${pathname}. The address usually ends in /v1, and the server must speak the Responses API`;
}

export function unreachable(error: unknown, host: string): string {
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
