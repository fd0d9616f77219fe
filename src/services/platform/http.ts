// Requests that take the same way to a server as Codex's own.
import { readFile } from 'node:fs/promises';
import { getCACertificates } from 'node:tls';
import type { Dispatcher } from 'undici';
import { messageOf } from '../../shared/errors';

const IDLE_MS = 60_000;

/** Uses the proxy set in `env`, and trusts the same certificate authorities as Codex. */
export async function proxyDispatcher(
  env: NodeJS.ProcessEnv,
  limits: { readonly maxResponseSize?: number } = {},
): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  const own = env.CODEX_CA_CERTIFICATE ? [await readCaCertificate(env.CODEX_CA_CERTIFICATE)] : [];
  const tls = { ca: [...getCACertificates('default'), ...getCACertificates('system'), ...own] };
  return new EnvHttpProxyAgent({
    httpProxy: proxyFromEnv(env, 'HTTP_PROXY'),
    httpsProxy: proxyFromEnv(env, 'HTTPS_PROXY'),
    noProxy: env.NO_PROXY ?? '',
    connect: tls,
    proxyTls: tls,
    headersTimeout: IDLE_MS,
    bodyTimeout: IDLE_MS,
    ...limits,
  });
}

/** Returns '' if no proxy is set, so that undici does not fall back to this process's environment. */
function proxyFromEnv(env: NodeJS.ProcessEnv, name: string): string {
  const proxy = [name, 'ALL_PROXY'].flatMap((each) => [env[each.toLowerCase()], env[each]]).find(Boolean);
  if (!proxy) return '';
  const url = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (URL.canParse(url)) return url;
  throw new Error(`The proxy address in ${name} or ALL_PROXY is not valid.`);
}

function readCaCertificate(file: string): Promise<string> {
  return readFile(file, 'utf8').catch((error: unknown) => {
    throw new Error(`The file that CODEX_CA_CERTIFICATE names cannot be read: ${messageOf(error)}`);
  });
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
