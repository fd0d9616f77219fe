import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export type LoopbackProxy = Awaited<ReturnType<typeof startProxy>>;

/**
 * An HTTP proxy that reaches only the loopback origins in `routes`, by host name, and refuses the rest.
 * Codex on its default configuration calls GitHub and OpenAI, so tests of that put it behind one.
 */
export async function startProxy(routes: Readonly<Record<string, string>> = {}) {
  const requests: string[] = [];
  const server = createServer((incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url!);
    requests.push(`${method} ${url}`);
    const origin = routes[url.hostname];
    if (!origin) return void response.writeHead(403).end();
    const forwarded = request(new URL(url.pathname, origin), { method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
    incoming.pipe(forwarded).on('error', () => response.destroy());
  });
  server.on('connect', (incoming, socket) => {
    requests.push(`CONNECT ${incoming.url}`);
    socket.on('error', () => socket.destroy());
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
