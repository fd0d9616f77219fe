import { join } from 'node:path';
import type { Snapshots } from '../snapshots/snapshots';
import type { Change, Roots } from '../snapshots/types';
import type { TurnStore } from '../store/turn-store';
import type { UndoStore } from '../store/undo-store';
import type { UnreviewedStore } from '../store/unreviewed-store';
import { blobOf } from './content';
import type { UserEdits } from './user-edits';

/** What awaits review may keep the store above its limit, and trying after every turn would not change that. */
const RETRY_MS = 15 * 60_000;

/** Keeps the snapshot store within its limit, by giving up the undo of the oldest turns. */
export class Collector {
  private failedAt = -Infinity;

  constructor(
    private readonly snapshots: Snapshots,
    private readonly turns: TurnStore,
    private readonly undos: UndoStore,
    private readonly unreviewed: UnreviewedStore,
    private readonly userEdits: UserEdits,
    private readonly otherRoots: () => Roots,
  ) {}

  /** Returns the conversations that lost a turn. */
  async collect(): Promise<Set<string>> {
    const affected = new Set<string>();
    if (performance.now() - this.failedAt < RETRY_MS || (await this.fits())) return affected;
    for (;;) {
      await this.snapshots.collect(await this.roots());
      if (await this.fits()) return affected;
      if (!this.expireOlderHalf(affected)) break;
    }
    this.failedAt = performance.now();
    return affected;
  }

  private async fits(): Promise<boolean> {
    return (await this.snapshots.size()) <= this.snapshots.limits.storeBytes;
  }

  /** Spares what is live, awaits review or is recent. Returns whether anything was left to expire. */
  private expireOlderHalf(affected: Set<string>): boolean {
    const awaiting = new Set(this.unreviewed.all().map(({ folder, path }) => join(folder, path)));
    // The store would not free recent content yet, so giving it up would gain nothing.
    const cutoff = Date.now() - this.snapshots.limits.graceMs;
    const turns = this.turns.unexpired().filter(({ state, folder, changes, start }) => {
      return (
        state === 'done' && start.at < cutoff && !changes.some(({ path }) => awaiting.has(join(folder, path)))
      );
    });
    const candidates = [
      ...turns.map(({ turnId, start }) => ({ at: start.at, turnIds: [turnId], id: undefined })),
      ...this.undos.receipts().filter(({ at }) => at < cutoff),
    ].sort((a, b) => a.at - b.at);

    for (const { id, turnIds } of candidates.slice(0, Math.ceil(candidates.length / 2))) {
      if (id) this.undos.deleteReceipt(id);
      for (const turnId of turnIds) {
        affected.add(this.turns.get(turnId)?.conversationId ?? '');
        this.turns.expire(turnId);
      }
    }
    return candidates.length > 0;
  }

  private async roots(): Promise<Roots> {
    const holders = [...this.turns.unexpired(), ...this.undos.receipts(), ...this.undos.journals()];
    const changes: Change[] = [
      ...holders.flatMap((holder) => holder.changes),
      ...this.unreviewed.all(),
      ...(await this.userEdits.since(0)),
    ];
    const others = this.otherRoots();
    return {
      snapshots: [...others.snapshots, ...this.turns.live().flatMap(({ start }) => start.snapshot ?? [])],
      blobs: [
        ...others.blobs,
        ...new Set(
          changes.flatMap(({ before, after }) =>
            [blobOf(before), blobOf(after)].filter((blob) => blob !== undefined),
          ),
        ),
      ],
    };
  }
}
