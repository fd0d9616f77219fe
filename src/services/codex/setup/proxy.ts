import type { CodexSettings } from './codex-settings';
import { StartError } from './start-error';

const LOOPBACK = ['localhost', '127.0.0.1', '127.0.0.0/8', '::1'];

/** Adds the editor's proxy settings to an environment. As in the editor, they win over the variables. */
export function withProxy(env: NodeJS.ProcessEnv, { proxy, noProxy = [] }: CodexSettings): NodeJS.ProcessEnv {
  const inherited = Object.entries(env).flatMap(([name, value]) => (/^no_proxy$/i.test(name) && value) || []);
  const hosts = [...inherited, ...noProxy]
    .flatMap((list) => list.split(/[\s,]+/))
    // Codex writes subdomains as `.example.com`, and understands `*` only on its own.
    .map((host) => host.replace(/^\*\./, '.'))
    .filter(Boolean);
  // Set NO_PROXY even without a proxy here, because Codex may find one in the system's settings.
  const bypassing = withVariable(env, 'NO_PROXY', [...new Set([...hosts, ...LOOPBACK])].join(','));
  if (!proxy?.trim()) return bypassing;

  const url = proxyUrl(proxy.trim());
  return withVariable(withVariable(bypassing, 'HTTP_PROXY', url), 'HTTPS_PROXY', url);
}

/** Programs disagree on the letter case, so set the upper- and lower-case names and remove any other spelling. */
function withVariable(env: NodeJS.ProcessEnv, name: string, value: string): NodeJS.ProcessEnv {
  const others = Object.entries(env).filter(([other]) => other.toUpperCase() !== name);
  return { ...Object.fromEntries(others), [name]: value, [name.toLowerCase()]: value };
}

/** Throws on an invalid URL, which Codex would silently ignore and connect directly. */
function proxyUrl(proxy: string): string {
  const url = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (URL.parse(url)?.hostname) return url;
  const detail = 'Correct the setting http.proxy. It should look like http://proxy.example.com:8080.';
  throw new StartError('proxy', 'The proxy address is not valid', detail);
}
