import type { GcRoots, SnapshotChange, Snapshots } from '../snapshots';
import { affectsFile } from './changes/file-diffs';
import type { UserEdits } from './checkpoints/user-edits';
import { blobId } from './files/content';
import type { CheckpointStore } from './store/checkpoint-store';
import type { TurnStore } from './store/turn-store';
import type { UndoStore } from './store/undo-store';
import type { UnreviewedStore } from './store/unreviewed-store';

/** How long to remember edits that have left their file, as in a stash, in case they come back. */
const ABSENT_RETENTION_MS = 30 * 24 * 60 * 60_000;

/** Keeps the snapshot store within its size limit by expiring the oldest turns, then the oldest unreviewed edits. */
export class SnapshotGc {
  private failedAt = -Infinity;

  constructor(
    private readonly snapshots: Snapshots,
    private readonly turns: TurnStore,
    private readonly undos: UndoStore,
    private readonly unreviewed: UnreviewedStore,
    private readonly checkpoints: CheckpointStore,
    private readonly userEdits: UserEdits,
    private readonly otherRoots: () => GcRoots,
  ) {}

  /** Returns whether the store now fits; recent content cannot be freed. Fills `affected` with conversation ids. */
  async collect(affected: Set<string>): Promise<boolean> {
    this.unreviewed.deleteAbsent(Date.now() - ABSENT_RETENTION_MS);
    const { storeBytes, graceMs } = this.snapshots.limits;
    if ((await this.snapshots.size()) <= storeBytes) return true;
    if (Date.now() - this.failedAt < graceMs) return false;
    for (;;) {
      await this.snapshots.collectGarbage(await this.roots());
      if ((await this.snapshots.size()) <= storeBytes) return true;
      const cutoff = Date.now() - graceMs;
      if (this.expireTurns(cutoff, affected)) continue;
      if ((await this.snapshots.sizeOutsideGrace()) <= storeBytes || !this.expireUnreviewed(cutoff)) break;
    }
    this.failedAt = Date.now();
    return false;
  }

  /** Expires the older half of the turns and undo records. Returns whether there were any. */
  private expireTurns(cutoff: number, affected: Set<string>): boolean {
    const turns = this.turns
      .unexpired()
      .filter(({ state, startedAt }) => state === 'done' && startedAt < cutoff);
    const candidates = [
      ...turns.map(({ turnId, startedAt }) => ({ at: startedAt, turnIds: [turnId], id: undefined })),
      ...this.undos.records().filter(({ at }) => at < cutoff),
    ];
    for (const { id, turnIds } of olderHalf(candidates)) {
      if (id) this.undos.deleteRecord(id);
      for (const turnId of turnIds) {
        affected.add(this.turns.locate(turnId)?.conversationId ?? '');
        this.turns.expire(turnId);
      }
    }
    return candidates.length > 0;
  }

  /** Expires the older half. Expired edits stay listed, because only the user ends a review. */
  private expireUnreviewed(cutoff: number): boolean {
    const candidates = this.unreviewed
      .all()
      .filter((record) => affectsFile(record) && !record.expired && record.at <= cutoff);
    this.unreviewed.atomically(() => {
      for (const record of olderHalf(candidates))
        this.unreviewed.replace(record, record.absentSince ? undefined : { ...record, expired: true });
    });
    return candidates.length > 0;
  }

  private async roots(): Promise<GcRoots> {
    const records = this.undos.records();
    const turns = this.turns.unexpired();
    const writes = [...records, ...this.undos.journals()];
    const changes: SnapshotChange[] = [
      ...turns.flatMap(({ changes }) => changes),
      ...writes.flatMap(({ changes, unsaved = [] }) => [...changes, ...unsaved]),
      ...records.flatMap(({ unreviewed = [] }) => unreviewed),
      ...this.unreviewed.all().filter(({ expired }) => !expired),
      ...(await this.userEdits.since(0)),
    ];
    const others = this.otherRoots();
    const blobs = changes.flatMap(({ before, after }) => [blobId(before) ?? [], blobId(after) ?? []].flat());
    const open = this.checkpoints.all().flatMap(({ checkpoint }) => checkpoint.snapshot ?? []);
    return { snapshots: [...others.snapshots, ...open], blobs: [...others.blobs, ...new Set(blobs)] };
  }
}

function olderHalf<T extends { readonly at: number }>(items: readonly T[]): T[] {
  return items.toSorted((a, b) => a.at - b.at).slice(0, Math.ceil(items.length / 2));
}
