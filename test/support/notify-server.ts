import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type NotifyServer = Awaited<ReturnType<typeof startNotifyServer>>;

/** Stands in for ntfy. It answers with each of `statuses` in turn, and then with 200. */
export async function startNotifyServer() {
  const posts: { path?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const statuses: number[] = [];
  const events = new EventEmitter();
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      posts.push({ path: request.url, headers: request.headers, body });
      response.writeHead(statuses.shift() ?? 200, { location: '/elsewhere' }).end();
      events.emit('post');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    url: `${origin}/private-topic`,
    posts,
    statuses,
    /** Resolves with the bodies so far, once there are that many. */
    async received(count: number): Promise<string[]> {
      while (posts.length < count) await once(events, 'post');
      return posts.map(({ body }) => body);
    },
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
