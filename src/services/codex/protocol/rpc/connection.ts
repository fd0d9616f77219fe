import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  ErrorCodes,
  Message,
  ResponseError,
  type DataCallback,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { messageOf } from '../../../../shared/errors';
import { Emitter, type Disposable } from '../../../platform/events';
import type { Log } from '../../../platform/log';
import type { ServerNotificationEnvelope, ServerRequest } from '../generated';
import type { RpcMethod, RpcParams, RpcResult } from './methods';
import { requireSupportedServer } from './version';

/** Codex does not answer a request that it cannot parse, so every request has a deadline. */
const REQUEST_TIMEOUT_MS = 120_000;

/** Codex answered with an error. Nearly all its errors share one code, so callers match on the message. */
export class RefusedError extends Error {}

/** A `catch` handler that turns a `RefusedError` with a matching message into undefined, and rethrows the rest. */
export function ignoring(refusal: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof RefusedError && refusal.test(error.message)) return undefined;
    throw error;
  };
}

/** The connection ended without a response, so it is unknown whether Codex executed the request. */
export class DisconnectedError extends Error {}

export interface Transport {
  /** The server has other clients, and outlives this transport. */
  readonly shared?: boolean;
  /** The server's environment, if we started it. */
  readonly env?: NodeJS.ProcessEnv;
  /** Ends, or throws, when the server is gone. */
  readonly messages: AsyncIterable<string>;
  send(json: string): void;
  /** Resolves once the server, or our socket to it, is gone. */
  close(): Promise<void>;
}

/** Returns undefined for a request that the handler does not handle. */
export type RequestHandler = (request: ServerRequest) => Promise<object> | undefined;

/** Typed JSON-RPC with one app-server, for as long as its transport lasts. */
export class Connection {
  private readonly rpc: MessageConnection;
  private readonly notified = new Emitter<ServerNotificationEnvelope>();
  private readonly ended = Promise.withResolvers<void>();
  private readonly handlers: RequestHandler[] = [];
  private open = true;
  private wasAskedToClose = false;

  readonly onNotification = this.notified.event;
  readonly closed = this.ended.promise;
  /** The server's Codex home, known after `initialize`. */
  home?: string;
  /** Configuration that every thread of this process must be given. It can contain an API key. */
  threadConfig?: Readonly<Record<string, string>>;

  constructor(
    private readonly transport: Transport,
    private readonly log: Log,
  ) {
    this.rpc = createMessageConnection(new Reader(transport, log), new Writer(transport));
    this.rpc.onNotification((_method, message) => this.notified.fire(message as ServerNotificationEnvelope));
    this.rpc.onRequest((_method, request) => this.handleRequest(request as ServerRequest));
    this.rpc.onClose(() => this.end());
    this.rpc.listen();
  }

  get isOpen(): boolean {
    return this.open;
  }

  get isShared(): boolean {
    return this.transport.shared ?? false;
  }

  get env(): NodeJS.ProcessEnv | undefined {
    return this.transport.env;
  }

  /** The server was a process of ours, and ended without being asked to. */
  get hasCrashed(): boolean {
    return !this.open && !this.isShared && !this.wasAskedToClose;
  }

  async initialize(clientVersion: string): Promise<RpcResult<'initialize'>> {
    const result = await this.request('initialize', {
      clientInfo: { name: 'wheelhouse', title: 'Wheelhouse for Codex', version: clientVersion },
      capabilities: { experimentalApi: true, requestAttestation: false },
    });
    requireSupportedServer(result.userAgent);
    this.home = result.codexHome;
    await this.rpc.sendNotification('initialized');
    return result;
  }

  async request<M extends RpcMethod>(method: M, params: RpcParams<M>): Promise<RpcResult<M>> {
    const deadline = setTimeout(() => {
      this.log.error(`Codex did not answer ${method} within ${REQUEST_TIMEOUT_MS / 1000} s.`);
      void this.transport.close();
    }, REQUEST_TIMEOUT_MS);
    try {
      return await this.rpc.sendRequest<RpcResult<M>>(method, params);
    } catch (error) {
      if (this.open) throw new RefusedError(messageOf(error));
      throw new DisconnectedError('Codex stopped before it answered.');
    } finally {
      clearTimeout(deadline);
    }
  }

  handleRequests(handler: RequestHandler): void {
    this.handlers.push(handler);
  }

  async close(): Promise<void> {
    if (this.open) this.wasAskedToClose = true;
    await this.transport.close();
    await this.closed;
  }

  private handleRequest(request: ServerRequest): Promise<object> {
    let answer: Promise<object> | undefined;
    for (const handler of this.handlers) answer ??= handler(request);
    // A shared server asks all clients and takes the first reply, so an error from us would decline for them all.
    if (this.isShared) return answer?.catch(neverReply) ?? neverReply();
    if (answer) return answer;
    this.log.warn(`Codex asked for ${request.method}, which Wheelhouse does not support.`);
    throw new ResponseError(ErrorCodes.MethodNotFound, `Wheelhouse does not support ${request.method}.`);
  }

  private end(): void {
    this.open = false;
    this.rpc.dispose();
    this.notified.dispose();
    this.ended.resolve();
  }
}

function neverReply(): Promise<never> {
  return new Promise(() => {});
}

class Reader extends AbstractMessageReader {
  constructor(
    private readonly transport: Transport,
    private readonly log: Log,
  ) {
    super();
  }

  listen(deliver: DataCallback): Disposable {
    void this.read(deliver)
      .catch((error: unknown) => this.log.warn(`The connection to Codex ended: ${messageOf(error)}`))
      .finally(() => this.fireClose());
    return this;
  }

  private async read(deliver: DataCallback): Promise<void> {
    for await (const json of this.transport.messages) {
      const message = this.parse(json);
      // vscode-jsonrpc passes a handler only the params, but we need a request's id and a notification's time.
      if (Message.isRequest(message) || Message.isNotification(message))
        deliver({ ...message, params: message } as Message);
      else if (message) deliver(message);
    }
  }

  private parse(json: string): Message | undefined {
    try {
      return JSON.parse(json) as Message;
    } catch {
      this.log.warn(`Codex printed a line that is not JSON: ${json.slice(0, 200)}`);
      return undefined;
    }
  }
}

class Writer extends AbstractMessageWriter {
  constructor(private readonly transport: Transport) {
    super();
  }

  write(message: Message): Promise<void> {
    // Codex silently drops a message that holds half of a surrogate pair.
    const wellFormed = (_key: string, value: unknown): unknown =>
      typeof value === 'string' ? value.toWellFormed() : value;
    this.transport.send(JSON.stringify(message, wellFormed));
    return Promise.resolve();
  }

  end(): void {}
}
