import { Emitter, type Disposable } from '../../../platform/events';
import type { Connection } from '../rpc/connection';
import type { CodexServer, ServerStatus } from './server-supervisor';

/** Delegates to the active account's server. To listeners, an account switch looks like a restart. */
export class ActiveServer implements CodexServer {
  private readonly statusChanged = new Emitter<ServerStatus>();
  private readonly opened = new Emitter<Connection>();
  private readonly connected = new Emitter<Connection>();
  private subscriptions: Disposable[];

  readonly onStatus = this.statusChanged.event;
  readonly onOpened = this.opened.event;
  readonly onConnected = this.connected.event;

  constructor(private server: CodexServer) {
    this.subscriptions = this.subscribe();
  }

  get status(): ServerStatus {
    return this.server.status;
  }

  get pid(): number | undefined {
    return this.server.pid;
  }

  connection(): Promise<Connection> {
    return this.server.connection();
  }

  reconnect(): Promise<void> {
    return this.server.reconnect();
  }

  /** Leaves the previous server running, and starts the new one only if the previous one had been started. */
  use(server: CodexServer): void {
    const wasStarted = this.status.state !== 'idle';
    for (const subscription of this.subscriptions) subscription.dispose();
    this.server = server;
    this.subscriptions = this.subscribe();
    const { status } = server;
    if (!wasStarted && status.state === 'idle') return;
    this.statusChanged.fire({ state: 'starting' });
    if (status.state === 'idle' || status.state === 'failed') return void server.reconnect();
    this.statusChanged.fire(status);
    if (status.state === 'connected') this.connected.fire(status.connection);
  }

  private subscribe(): Disposable[] {
    return [
      this.server.onStatus((status) => this.statusChanged.fire(status)),
      this.server.onOpened((connection) => this.opened.fire(connection)),
      this.server.onConnected((connection) => this.connected.fire(connection)),
    ];
  }
}
