// Activation loads this file, so it imports nothing heavy.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Disposable } from '../../platform/events';
import type { DataFolder } from '../../platform/files/data-folder';
import { tryWatchFolder } from '../../platform/files/watch-folder';

const WAITING = 'inbox';
/** Absent in data of version 0.1, where the lack of `WAITING` says nothing. */
const COMPUTED = 'inbox-computed';
/** Followed by a process's id. A killed process cannot write a marker, so it writes this one beforehand. */
const BUSY = 'inbox-busy-';

export interface BusyProcess {
  readonly id: string;
  readonly socket: string;
}

/** Files that show, without opening the database, whether anything may wait for a person. */
export class InboxMarkers {
  private readonly folder: string;

  constructor(private readonly data: DataFolder) {
    this.folder = join(data.path, 'duties');
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  get wasComputed(): boolean {
    return this.has(COMPUTED);
  }

  get isWaiting(): boolean {
    return this.has(WAITING);
  }

  /** Call this inside the transaction that stored the items, so that two processes cannot race. */
  setWaiting(isWaiting: boolean): void {
    if (isWaiting !== this.isWaiting) this.write(WAITING, isWaiting ? '' : undefined);
    if (!this.wasComputed) this.write(COMPUTED, '');
  }

  /** Says that the inbox must be computed if this process exits before it calls `clearBusy`. */
  setBusy({ id, socket }: BusyProcess): void {
    this.write(BUSY + id, socket);
  }

  clearBusy(id: string): void {
    this.write(BUSY + id, undefined);
  }

  listBusy(): BusyProcess[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => name.startsWith(BUSY))
      .flatMap((name) => {
        const socket = this.read(name);
        return socket ? { id: name.slice(BUSY.length), socket } : [];
      });
  }

  /** Calls `listener` once, as soon as something may wait. It uses no timer: a socket closes when its process dies. */
  whenWaiting(listener: () => void): Disposable {
    const sockets = new Map<string, Socket>();
    let isDone = false;
    const dispose = (): void => {
      isDone = true;
      watcher.dispose();
      for (const socket of sockets.values()) socket.destroy();
    };
    const fire = (): void => {
      if (isDone) return;
      dispose();
      listener();
    };
    const follow = ({ id, socket: path }: BusyProcess): void => {
      const onClose = (): void => {
        sockets.delete(id);
        if (this.has(BUSY + id)) fire();
      };
      // An error is always followed by `close`.
      const socket = connect(path).on('error', () => {});
      sockets.set(id, socket.on('close', onClose).unref().resume());
    };
    const check = (): void => {
      if (this.isWaiting) fire();
      if (isDone) return;
      for (const busy of this.listBusy()) if (!sockets.has(busy.id)) follow(busy);
    };
    const watcher = tryWatchFolder(this.folder, check);
    if (!this.wasComputed && existsSync(this.data.database)) fire();
    check();
    return { dispose };
  }

  private has(name: string): boolean {
    return existsSync(join(this.folder, name));
  }

  private read(name: string): string | undefined {
    try {
      return readFileSync(join(this.folder, name), 'utf8');
    } catch {
      return undefined;
    }
  }

  private write(name: string, content: string | undefined): void {
    const path = join(this.folder, name);
    if (content === undefined) rmSync(path, { force: true });
    else writeFileSync(path, content);
  }
}
