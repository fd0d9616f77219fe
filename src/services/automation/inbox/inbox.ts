import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import type { InboxItem } from '../../../shared/inbox';
import { isRefusedWrite, isStorageError } from '../../platform/database/storage-error';
import { Emitter } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { FromPlatform } from '../../platform/platform';
import { SerialQueue } from '../../platform/serial-queue';
import { inboxItems, type InboxState } from './inbox-items';
import type { InboxMarkers } from './inbox-markers';
import type { InboxNotifier } from './inbox-notifier';
import type { InboxStore } from './inbox-store';

/** A run that works changes many times a second. */
const REFRESH_DELAY_MS = 250;
const MAX_EXIT_WAIT_MS = 2000;
/** A timer can fire just before the clock shows its time. */
const TIMER_SLACK_MS = 10;

export interface InboxParts extends FromPlatform<'database' | 'peers' | 'leases' | 'log'> {
  readonly store: InboxStore;
  readonly markers: InboxMarkers;
  readonly notifier: InboxNotifier;
  readonly readState: () => Promise<InboxState>;
}

/** All that waits for a person, in every project and process. Each change updates the markers and tells the URL. */
export class Inbox {
  private readonly changed = new Emitter<readonly InboxItem[]>();
  private readonly refreshes = new SerialQueue();
  private readonly sends = new SerialQueue();
  private readonly startedAt = Date.now();
  private items: readonly InboxItem[] = [];
  private refreshTimer?: NodeJS.Timeout;
  private sendTimer?: NodeJS.Timeout;
  private isStale = false;
  private isBusy = false;
  private isClosing = false;

  readonly onChange = this.changed.event;

  constructor(private readonly parts: InboxParts) {
    if (!parts.markers.wasComputed) this.invalidate();
  }

  /** Computed from the present state. Needs no Codex. */
  async list(): Promise<readonly InboxItem[]> {
    await this.refreshes.run(() => this.refresh());
    return this.items;
  }

  /** Hides the items until they change. Their runs, worktrees, monitors and schedules stay as they are. */
  async dismiss(ids: readonly string[]): Promise<void> {
    const items = await this.list();
    for (const id of ids) {
      const item = items.find((each) => each.id === id);
      if (!item) throw new InputError(`No item with the id ${id} is in the inbox.`);
      if (!item.actions.includes('dismiss'))
        throw new InputError(`The item ${id} needs a decision, so it cannot be dismissed.`);
    }
    this.parts.store.dismiss(ids);
    this.parts.peers.broadcast({ type: 'inboxChanged' });
    await this.list();
  }

  sendTest(): Promise<void> {
    return this.parts.notifier.sendTest();
  }

  /** Call it when anything that the items are computed from may have changed. */
  invalidate(): void {
    this.isStale = true;
    if (this.isClosing || this.refreshTimer) return;
    this.refreshTimer = setTimeout(() => {
      this.refreshTimer = undefined;
      if (this.isStale) this.list().catch((error: unknown) => this.report(error));
    }, REFRESH_DELAY_MS).unref();
    this.markBusy();
  }

  /** Call it once this process's work has stopped. A process that saw no change does nothing here. */
  async dispose(): Promise<void> {
    this.isClosing = true;
    this.changed.dispose();
    clearTimeout(this.refreshTimer);
    clearTimeout(this.sendTimer);
    await this.refreshes.run(() => this.flush()).catch((error: unknown) => this.report(error));
    // Wait for a request that was under way.
    await this.sends.run(() => Promise.resolve());
  }

  private async flush(): Promise<void> {
    if (this.isStale || this.isBusy) await this.refresh();
    if (this.nextSendAt() === undefined) return;
    await this.send();
    // No other process may come soon, so make the first retry here.
    const wait = (this.nextSendAt() ?? Infinity) - Date.now();
    if (wait > MAX_EXIT_WAIT_MS) return;
    await sleep(Math.max(0, wait) + TIMER_SLACK_MS);
    await this.send();
  }

  private async refresh(): Promise<void> {
    const { store, markers, peers, leases, readState } = this.parts;
    this.isStale = false;
    const exited = await this.exitedWhileBusy();
    let all: InboxItem[];
    let before: string[];
    do {
      before = store.currentIds();
      all = inboxItems(await readState());
    } while (!this.save(before, all, exited));

    // All work holds a lease, and may become an item if its process is killed.
    if (!this.isClosing && leases.ownsAny) this.markBusy();
    else if (this.isBusy && (this.isClosing || !this.isStale)) {
      markers.clearBusy(peers.id);
      this.isBusy = false;
    }
    const dismissed = new Set(store.dismissedIds());
    this.publish(all.filter(({ id }) => !dismissed.has(id)));
    this.scheduleSend();
  }

  /** False if the items must be computed again. A database that refuses writes still lets them be listed. */
  private save(before: readonly string[], all: readonly InboxItem[], exited: readonly string[]): boolean {
    const { store, markers, notifier, database } = this.parts;
    const { wasComputed } = markers;
    // What waited before the inbox was first computed is old news.
    const notifyAt = ({ at = 0 }: InboxItem): number | undefined =>
      wasComputed || at >= this.startedAt ? notifier.firstTryAt() : undefined;
    const isSame = isDeepStrictEqual(all.map(({ id }) => id).sort(), before);
    try {
      const isCurrent = isSame && wasComputed && markers.isWaiting === store.hasWaiting();
      if (!isCurrent && !store.replace(before, all, notifyAt, () => markers.setWaiting(store.hasWaiting())))
        return false;
      for (const id of exited) markers.clearBusy(id);
    } catch (error) {
      if (!isRefusedWrite(error)) throw error;
      database.whenWritable(() => this.invalidate());
    }
    return true;
  }

  /** Asking connects to those that live, which is how we later notice their exit. */
  private async exitedWhileBusy(): Promise<string[]> {
    const { markers, peers } = this.parts;
    const others = markers.listBusy().filter(({ id }) => id !== peers.id);
    const isAlive = await Promise.all(others.map((busy) => peers.isAlive({ ...busy, label: busy.id })));
    return others.filter((_, index) => !isAlive[index]).map(({ id }) => id);
  }

  private markBusy(): void {
    const { markers, peers } = this.parts;
    try {
      const self = this.isBusy ? undefined : peers.find(peers.id);
      if (!self) return;
      markers.setBusy(self);
      this.isBusy = true;
    } catch (error) {
      this.report(error);
    }
  }

  private publish(items: readonly InboxItem[]): void {
    if (isDeepStrictEqual(items, this.items)) return;
    this.items = items;
    this.changed.fire(items);
  }

  private nextSendAt(): number | undefined {
    return this.items.length > 0 ? this.parts.store.nextNotifyAt(this.items.map(({ id }) => id)) : undefined;
  }

  private scheduleSend(): void {
    clearTimeout(this.sendTimer);
    const at = this.isClosing ? undefined : this.nextSendAt();
    if (at === undefined) return;
    const send = async (): Promise<void> => {
      await this.send();
      this.scheduleSend();
    };
    const onDue = (): void => void send().catch((error: unknown) => this.report(error));
    this.sendTimer = setTimeout(onDue, Math.max(0, at - Date.now()) + TIMER_SLACK_MS).unref();
  }

  private send(): Promise<void> {
    return this.sends.run(() => this.parts.notifier.send(this.items));
  }

  /** The feature whose write it was reports a full or damaged database. */
  private report(error: unknown): void {
    if (!isStorageError(error)) this.parts.log.warn(`The inbox could not be updated: ${messageOf(error)}`);
  }
}
