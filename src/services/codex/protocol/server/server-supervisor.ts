import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../shared/errors';
import { Emitter, type Event } from '../../../platform/events';
import type { Log } from '../../../platform/log';
import { Connection, RefusedError, type Transport } from '../rpc/connection';
import { OldServerError } from '../rpc/version';
import { CRASH_LIMIT, CRASH_WINDOW_MS, restartDelay } from './restarts';

/** A newly spawned app-server process, or a newly opened socket to one. */
export interface ServerLink {
  readonly transport: Transport;
  readonly pid?: number;
  /** Resolves with a description of why the process or socket ended. */
  readonly ended: Promise<string>;
  /** Runs after the handshake, before anyone else gets the connection. It must not reject. */
  readonly authenticate?: (connection: Connection) => Promise<void>;
}

export type ServerStatus =
  | { readonly state: 'idle' | 'starting' | 'restarting' | 'disposed' }
  | { readonly state: 'connected'; readonly connection: Connection }
  /** Only `reconnect` leaves this state. */
  | { readonly state: 'failed'; readonly error: unknown };

export class CrashLimitError extends Error {
  constructor(readonly lastCrash: string) {
    super(`Codex stopped ${CRASH_LIMIT} times in ${CRASH_WINDOW_MS / 60_000} minutes. ${lastCrash}`);
  }
}

export interface CodexServer {
  readonly status: ServerStatus;
  readonly pid: number | undefined;
  readonly onStatus: Event<ServerStatus>;
  /** Fires before the handshake, because Codex sends its start-up warnings before it answers `initialize`. */
  readonly onOpened: Event<Connection>;
  /** Fires for every initialized connection, before `connection()` resolves with it. */
  readonly onConnected: Event<Connection>;
  /** Waits through a start or a restart. Rejects once the server has failed for good. */
  connection(): Promise<Connection>;
  /** Restarts the server and resets its crash count. Resolves when the attempt is over; `status` has the result. */
  reconnect(): Promise<void>;
}

/** One app-server, started on first use and again after each crash. */
export class ServerSupervisor implements CodexServer {
  private readonly statusChanged = new Emitter<ServerStatus>();
  private readonly opened = new Emitter<Connection>();
  private readonly connected = new Emitter<Connection>();
  private current: ServerStatus = { state: 'idle' };
  private link?: ServerLink;
  private stopper = new AbortController();
  private supervising = Promise.resolve();

  readonly onStatus = this.statusChanged.event;
  readonly onOpened = this.opened.event;
  readonly onConnected = this.connected.event;

  /** If `open` throws, the server fails at once, because a retry would not help. */
  constructor(
    private readonly open: () => Promise<ServerLink>,
    private readonly clientVersion: string,
    private readonly log: Log,
  ) {}

  get status(): ServerStatus {
    return this.current;
  }

  get pid(): number | undefined {
    return this.link?.pid;
  }

  async connection(): Promise<Connection> {
    for (;;) {
      if (this.current.state === 'idle') this.start();
      const status = this.current;
      if (status.state === 'connected' && status.connection.isOpen) return status.connection;
      if (status.state === 'failed') throw status.error;
      if (status.state === 'disposed') throw new Error('Codex has been shut down.');
      await this.nextStatus();
    }
  }

  async reconnect(): Promise<void> {
    if (this.current.state === 'disposed') return;
    this.start();
    while (this.status.state === 'starting' || this.status.state === 'restarting') await this.nextStatus();
  }

  /** Ends the process. The next use starts another. */
  stop(): void {
    if (this.current.state === 'disposed') return;
    this.stopper.abort();
    this.setStatus({ state: 'idle' });
  }

  async dispose(): Promise<void> {
    this.stopper.abort();
    this.setStatus({ state: 'disposed' });
    await this.supervising;
  }

  private start(): void {
    this.stopper.abort();
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    // The old process goes first: it holds the write locks of its threads.
    this.supervising = this.supervising
      .then(() => this.supervise(signal))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        this.log.error(messageOf(error));
        this.setStatus({ state: 'failed', error });
      });
    this.setStatus({ state: 'starting' });
  }

  /** Ends only by throwing: when it is stopped, or when it gives up. */
  private async supervise(stop: AbortSignal): Promise<never> {
    let crashTimes: number[] = [];
    for (;;) {
      stop.throwIfAborted();
      const reason = await this.runConnection(await this.open(), stop);
      stop.throwIfAborted();
      const now = performance.now();
      crashTimes = [...crashTimes, now].slice(-CRASH_LIMIT);
      const delay = restartDelay(crashTimes, now);
      if (delay === undefined) throw new CrashLimitError(reason);
      this.log.warn(`${reason}\nStarting it again in ${delay} ms.`);
      await sleep(delay, undefined, { signal: stop });
    }
  }

  private async runConnection(link: ServerLink, stop: AbortSignal): Promise<string> {
    const connection = new Connection(link.transport, this.log);
    const close = (): void => void connection.close();
    stop.addEventListener('abort', close);
    this.link = link;
    try {
      stop.throwIfAborted();
      this.opened.fire(connection);
      if (await this.handshake(connection)) {
        await link.authenticate?.(connection);
        stop.throwIfAborted();
        this.setStatus({ state: 'connected', connection });
        this.connected.fire(connection);
        await connection.closed;
      }
      if (!stop.aborted) this.setStatus({ state: 'restarting' });
    } finally {
      stop.removeEventListener('abort', close);
      this.link = undefined;
      await connection.close();
    }
    return link.ended;
  }

  /** False when the server went away first, which counts as a crash. */
  private async handshake(connection: Connection): Promise<boolean> {
    try {
      const { userAgent } = await connection.initialize(this.clientVersion);
      this.log.info(`Connected to Codex: ${userAgent}`);
      return true;
    } catch (error) {
      if (error instanceof RefusedError || error instanceof OldServerError) throw error;
      return false;
    }
  }

  private setStatus(status: ServerStatus): void {
    this.current = status;
    this.statusChanged.fire(status);
  }

  private nextStatus(): Promise<void> {
    return new Promise((resolve) => {
      const listening = this.onStatus(() => {
        listening.dispose();
        resolve();
      });
    });
  }
}
