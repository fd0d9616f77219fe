import { on, once } from 'node:events';
import type { Dispatcher, MessageEvent } from 'undici';
import { DisconnectedError } from '../rpc/connection';
import { parseEndpoint } from './endpoint';
import type { ServerTarget } from './server-registry';
import type { ServerLink } from './server-supervisor';

/** A server that does not complete the close handshake in this time is stuck. */
const CLOSE_GRACE_MS = 1000;

export class UnreachableError extends DisconnectedError {}

export class TokenRefusedError extends DisconnectedError {
  constructor(address: string) {
    super(
      `The server at ${address} needs a token that Wheelhouse does not have. ` +
        'It has those of the servers that it started with this data folder (WHEELHOUSE_HOME).',
    );
  }
}

/** Connects to an app-server that someone else runs. Closing the link, or aborting, leaves that server running. */
export async function connectSocket(
  { endpoint: address, token }: ServerTarget,
  signal?: AbortSignal,
): Promise<ServerLink> {
  const { url, socketPath } = parseEndpoint(address);
  const { Agent, DecoratorHandler, WebSocket } = await import('undici');
  const kill = new AbortController();
  const dispatcher = new Agent({
    connect: { socketPath, signal: signal ? AbortSignal.any([signal, kill.signal]) : kill.signal },
  });
  // A WebSocket does not say why its handshake failed.
  let status: number | undefined;
  const captureStatus: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
    const onResponseStart: typeof handler.onResponseStart = (controller, code, ...rest) =>
      handler.onResponseStart?.(controller, (status = code), ...rest);
    return dispatch(options, Object.assign(new DecoratorHandler(handler), { onResponseStart }));
  };
  const socket = new WebSocket(url, {
    dispatcher: dispatcher.compose(captureStatus),
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });

  const events = on(socket, 'message', { close: ['close'] }) as AsyncIterable<[MessageEvent<string>]>;
  const opened = Promise.withResolvers<boolean>();
  socket.addEventListener('open', () => opened.resolve(true));
  const ended = once(socket, 'close').then(async () => {
    opened.resolve(false);
    await dispatcher.destroy();
    return `The connection to ${address} closed.`;
  });
  if (!(await opened.promise)) {
    if (status === 401) throw new TokenRefusedError(address);
    throw new UnreachableError(`No Codex app-server accepts connections at ${address}.`);
  }

  return {
    ended,
    transport: {
      shared: true,
      messages: messageData(events),
      send: (json) => socket.send(json),
      async close() {
        socket.close();
        const stuck = setTimeout(() => kill.abort(), CLOSE_GRACE_MS);
        await ended;
        clearTimeout(stuck);
      },
    },
  };
}

async function* messageData(events: AsyncIterable<[MessageEvent<string>]>): AsyncIterable<string> {
  for await (const [event] of events) yield event.data;
}
