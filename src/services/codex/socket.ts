import { on, once } from 'node:events';
import type { Dispatcher, MessageEvent } from 'undici';
import { DisconnectedError } from './connection';
import { parseEndpoint } from './endpoint';
import type { Link } from './server';

/** A server that does not return our goodbye in this time is stuck. */
const CLOSE_GRACE_MS = 1000;

export class UnreachableError extends DisconnectedError {}

/** Connects to an app-server that someone else runs. Closing the link, or aborting, leaves that server running. */
export async function connectSocket(address: string, signal?: AbortSignal): Promise<Link> {
  const { url, socketPath } = parseEndpoint(address);
  const { Agent, WebSocket } = await import('undici');
  const cut = new AbortController();
  const dispatcher = new Agent({
    connect: { socketPath, signal: signal ? AbortSignal.any([signal, cut.signal]) : cut.signal },
  });
  const socket = new WebSocket(url, { dispatcher: dispatcher.compose(withoutCompression) });

  const events = on(socket, 'message', { close: ['close'] }) as AsyncIterable<[MessageEvent<string>]>;
  const opened = Promise.withResolvers<boolean>();
  socket.addEventListener('open', () => opened.resolve(true));
  const ended = once(socket, 'close').then(async () => {
    opened.resolve(false);
    await dispatcher.destroy();
    return `The connection to ${address} closed.`;
  });
  if (!(await opened.promise))
    throw new UnreachableError(`No Codex app-server accepts connections at ${address}.`);

  return {
    ended,
    transport: {
      shared: true,
      messages: dataOf(events),
      send: (json) => socket.send(json),
      async close() {
        socket.close();
        const stuck = setTimeout(() => cut.abort(), CLOSE_GRACE_MS);
        await ended;
        clearTimeout(stuck);
      },
    },
  };
}

/** On a Unix socket, Codex 0.154 hangs up on a client that offers compression, as undici always does. */
function withoutCompression(dispatch: Dispatcher.Dispatch): Dispatcher.Dispatch {
  return (options, handler) => {
    const headers = { ...(options.headers as Record<string, string>) };
    delete headers['sec-websocket-extensions'];
    return dispatch({ ...options, headers }, handler);
  };
}

async function* dataOf(events: AsyncIterable<[MessageEvent<string>]>): AsyncIterable<string> {
  for await (const [event] of events) yield event.data;
}
