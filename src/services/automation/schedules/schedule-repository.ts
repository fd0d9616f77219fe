import { randomUUID } from 'node:crypto';
import type { ScheduleRun } from '../../../shared/schedules';
import { Emitter } from '../../platform/events';
import type { Peers } from '../../platform/peers/peers';
import type { WakeMarkers } from '../jobs';
import type { ScheduleRecord, ScheduleStore } from './schedule-store';
import { nextSlot, sinceAfterRun } from './slots';

export function nextDueAt({ paused, when, since }: ScheduleRecord): number | undefined {
  return paused ? undefined : nextSlot(when, since);
}

/** All writes to schedules go through here. Each is one transaction, and every process is notified of it. */
export class ScheduleRepository {
  private readonly changed = new Emitter<void>();
  private notifying: Promise<unknown> = Promise.resolve();

  readonly onChange = this.changed.event;

  constructor(
    readonly store: ScheduleStore,
    private readonly wakeMarkers: WakeMarkers,
    private readonly peers: Peers,
    private readonly home: string,
  ) {}

  /** The schedules that have a slot to come, or an open run. */
  active(): ScheduleRecord[] {
    return this.store.all().filter((record) => this.isActive(record));
  }

  write<T>(change: (store: ScheduleStore) => T): T {
    const result = this.store.atomically(() => {
      const value = change(this.store);
      // All Codex homes share the marker.
      const isAnyActive = this.store.inAnyHome().some((record) => this.isActive(record));
      this.wakeMarkers.set('schedules', isAnyActive);
      return value;
    });
    this.changed.fire();
    this.notifying = this.peers.notifyAll({ type: 'schedulesChanged', home: this.home });
    return result;
  }

  /** Opens a run for the due slot, unless another process already has or the last run is still open. */
  claimSlot(id: string, now: number): void {
    this.write((store) => {
      const record = store.get(id);
      const slot = record && nextDueAt(record);
      if (!record || slot === undefined || slot > now || store.openRun(id)) return;
      store.update(id, { since: sinceAfterRun(record.when, slot, now), problem: undefined });
      store.addRun(id, newScheduleRun(now, slot));
    });
  }

  onPeerChange(): void {
    this.changed.fire();
  }

  /** Waits until the peers have been notified, which matters for a command that exits at once. */
  async dispose(): Promise<void> {
    await this.notifying;
    this.changed.dispose();
  }

  private isActive(record: ScheduleRecord): boolean {
    return nextDueAt(record) !== undefined || this.store.openRun(record.id) !== undefined;
  }
}

export function newScheduleRun(startedAt: number, slot?: number): ScheduleRun {
  return { id: randomUUID(), dueAt: slot, startedAt, status: 'running' };
}
