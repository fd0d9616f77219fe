import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { messageOf } from '../../../shared/errors';
import type { Database } from '../database/database';
import { Emitter } from '../events';
import type { Log } from '../log';
import { MESSAGE_METHOD, PeerConnection, PING_METHOD } from './peer-connection';
import { peerMessageSchema, type PeerMessage, type PeerTopic } from './peer-messages';
import { createSocketPath, removeSocketPath } from './socket-path';

const ANSWER_TIMEOUT_MS = 30_000;
/** How long an exiting process waits for its last broadcasts to be delivered. */
const BROADCAST_FLUSH_MS = 1000;
/** A broadcast stops waiting for a peer that answers no ping for this long. The peer gets it when it resumes. */
const BROADCAST_PING_TIMEOUT_MS = 1000;
/** A request fails if the peer answers no ping for this long. It exceeds a peer's wait for the database lock. */
const REQUEST_PING_TIMEOUT_MS = 6000;

/** A Wheelhouse process that uses the same data folder. */
export interface Peer {
  readonly id: string;
  readonly socket: string;
  /** The name shown to the user, such as that of its workspace. */
  readonly label: string;
}

/**
 * Messaging between Wheelhouse processes. A process counts as alive while its socket accepts connections:
 * the system closes the socket however the process dies, and a reused process id cannot fake it.
 */
export class Peers {
  readonly id = randomBytes(8).toString('hex');
  private readonly server = createServer((socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
  private readonly connections = new Map<string, Promise<PeerConnection | undefined>>();
  private readonly broadcasts = new Set<Promise<unknown>>();
  private readonly peerExit = new Emitter<Peer>();
  private readonly handlers = new Map<PeerTopic, (message: never) => unknown>();
  private listening?: Promise<Peer>;

  /** Fires when a process that we have connected to exits. */
  readonly onPeerExit = this.peerExit.event;

  constructor(
    private readonly database: Database,
    private readonly socketFolder: string,
    private readonly label: string,
    private readonly log: Log,
  ) {}

  /** A topic has one handler. The sender's `request` or `notifyAll` waits for the promise that it returns. */
  on<T extends PeerTopic>(topic: T, handler: (message: PeerMessage & { type: T }) => unknown): void {
    this.onQuery(topic, async (message) => (await handler(message)) === true);
  }

  /** As `on`, for a handler whose result goes back to the sender's `query`. */
  onQuery<T extends PeerTopic>(topic: T, handler: (message: PeerMessage & { type: T }) => unknown): void {
    if (this.handlers.has(topic)) throw new Error(`The topic ${topic} has a handler already.`);
    this.handlers.set(topic, handler);
  }

  /** Makes this process known to the others. */
  async listen(): Promise<void> {
    const self = await (this.listening ??= this.startServer());
    const sql = 'INSERT OR IGNORE INTO peers (id, socket, label) VALUES (@id, @socket, @label)';
    this.database.prepare(sql).run(self);
  }

  find(id: string): Peer | undefined {
    return this.database.prepare<[string], Peer>('SELECT * FROM peers WHERE id = ?').get(id);
  }

  async isAlive(peer: Peer): Promise<boolean> {
    try {
      return (await this.getConnection(peer)) !== undefined;
    } catch (error) {
      // The socket's backlog is full: the peer exists, but is not running to accept connections.
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return true;
      throw error;
    }
  }

  /** Resolves when the peer has handled the message, or has exited. True only if its handler returned true. */
  async request(peer: Peer, message: PeerMessage): Promise<boolean> {
    return (await this.query(peer, message)) === true;
  }

  /** Resolves with the handler's result, and with false if the peer has no handler or has exited. */
  async query(peer: Peer, message: PeerMessage): Promise<unknown> {
    const reply = await this.send(peer, message, REQUEST_PING_TIMEOUT_MS);
    if (reply !== undefined) return reply;
    const advice = 'If it was suspended with Ctrl-Z, continue it or end it.';
    throw new Error(`“${peer.label}” does not answer. ${advice}`);
  }

  broadcast(message: PeerMessage): void {
    const sending = this.notifyAll(message).finally(() => this.broadcasts.delete(sending));
    this.broadcasts.add(sending);
  }

  /** Resolves when every other peer has handled the message, has failed, or is found to be suspended. */
  notifyAll(message: PeerMessage): Promise<{ peer: Peer; reply: unknown }[]> {
    const others = this.database.prepare<[string], Peer>('SELECT * FROM peers WHERE id <> ?').all(this.id);
    const warn = (error: unknown): void => this.log.warn(messageOf(error));
    return Promise.all(
      others.map(async (peer) => ({
        peer,
        reply: await this.send(peer, message, BROADCAST_PING_TIMEOUT_MS).catch(warn),
      })),
    );
  }

  async dispose(): Promise<void> {
    this.peerExit.dispose();
    // A CLI command often exits right after it broadcasts a change.
    await Promise.race([Promise.all(this.broadcasts), sleep(BROADCAST_FLUSH_MS, undefined, { ref: false })]);
    const self = await this.listening?.catch(() => undefined);
    this.server.close();
    if (self) this.unregister(self);
    for (const socket of this.sockets) socket.destroy();
  }

  /** Nothing if the peer answers no ping. */
  private async send(peer: Peer, message: PeerMessage, pingTimeoutMs: number): Promise<unknown> {
    const peerConnection = await this.getConnection(peer);
    const deadline = Promise.withResolvers<never>();
    const onTimeout = (): void => deadline.reject(new Error(`The window “${peer.label}” does not answer.`));
    const timer = setTimeout(onTimeout, ANSWER_TIMEOUT_MS);
    try {
      return await Promise.race([peerConnection?.send(message, pingTimeoutMs) ?? false, deadline.promise]);
    } catch (error) {
      if (await this.isAlive(peer)) throw error;
      return false;
    } finally {
      clearTimeout(timer);
    }
  }

  private async startServer(): Promise<Peer> {
    const socket = createSocketPath(this.socketFolder, this.id);
    await once(this.server.listen(socket), 'listening');
    return { id: this.id, socket, label: this.label };
  }

  private accept(socket: Socket): void {
    // The connection is never disposed of, so a message is handled even if its sender exited while we were suspended.
    const connection = this.open(socket);
    connection.onRequest<unknown, unknown>(MESSAGE_METHOD, async (received) => {
      const message = peerMessageSchema.parse(received);
      return (await this.handlers.get(message.type)?.(message as never)) ?? false;
    });
    connection.onRequest(PING_METHOD, () => null);
  }

  private getConnection(peer: Peer): Promise<PeerConnection | undefined> {
    const peerConnection = this.connections.get(peer.id) ?? this.connectTo(peer);
    this.connections.set(peer.id, peerConnection);
    return peerConnection;
  }

  private async connectTo(peer: Peer): Promise<PeerConnection | undefined> {
    const socket = connect(peer.socket);
    try {
      await once(socket, 'connect');
    } catch (error) {
      this.connections.delete(peer.id);
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'ECONNREFUSED' && code !== 'ENOENT' && code !== 'ECONNRESET') throw error;
      this.unregister(peer);
      return undefined;
    }
    const connection = this.open(socket);
    socket.on('close', () => {
      this.connections.delete(peer.id);
      this.peerExit.fire(peer);
      connection.dispose();
    });
    return new PeerConnection(connection);
  }

  private open(socket: Socket): MessageConnection {
    const connection = createMessageConnection(socket, socket);
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
    // An error is always followed by `close`.
    socket.on('error', () => {});
    connection.listen();
    return connection;
  }

  private unregister(peer: Peer): void {
    removeSocketPath(peer.socket);
    this.database.writeOrDefer(() => this.database.prepare('DELETE FROM peers WHERE id = ?').run(peer.id));
  }
}
