import { isIPv4 } from 'node:net';
import { isAbsolute } from 'node:path';
import { InputError } from '../../../platform/input-error';

export interface Endpoint {
  readonly url: string;
  readonly socketPath?: string;
}

/** Accepts the forms of `codex app-server --listen`. Plain WebSocket is not encrypted, so only loopback is allowed. */
export function parseEndpoint(address: string): Endpoint {
  if (address.startsWith('unix://')) {
    const socketPath = address.slice('unix://'.length);
    if (!isAbsolute(socketPath))
      throw new InputError(`The endpoint ${address} needs the socket's full path.`);
    return { url: 'ws://localhost/', socketPath };
  }
  const url = URL.parse(address);
  if (url?.protocol !== 'ws:')
    throw new InputError(`The endpoint ${address} must be ws://127.0.0.1:PORT or unix://PATH.`);
  if (!isLoopback(url.hostname)) {
    throw new InputError(
      `The endpoint ${address} is not on this machine. Forward its port to 127.0.0.1 with SSH.`,
    );
  }
  return { url: url.href };
}

/** A ws:// endpoint as Codex prints it, with an IP address. `localhost` gives both the IPv4 and the IPv6 form. */
export function ipEndpoints(address: string): string[] {
  const url = URL.parse(address);
  if (url?.protocol !== 'ws:') return [];
  const hosts = url.hostname === 'localhost' ? ['127.0.0.1', '[::1]'] : [url.hostname];
  return hosts.map((host) => `ws://${host}:${url.port || 80}`);
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '[::1]' || (isIPv4(host) && host.startsWith('127.'));
}
