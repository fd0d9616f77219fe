import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Database } from '../../platform/database/database';
import { isInside } from '../../platform/files/paths';
import type { SnapshotChange } from '../../snapshots';
import { sameEntry, type ContentStore } from '../files/content';
import { readContent } from '../files/folder-view';
import type { CheckpointStore } from '../store/checkpoint-store';
import type { TurnChange } from '../store/turn-store';

/** The editor reports the start of a save that then fails, but never its end, so wait at most this long. */
const UNFINISHED_EDIT_WAIT_MS = 2000;

/** `path` is absolute, and `at` is when the edit had been written, in epoch milliseconds. */
export interface UserEdit extends SnapshotChange {
  readonly at: number;
}

/**
 * Edits whose author is known: the user's in an editor, our own, and those of other conversations. They are excluded
 * from the changes attributed to a command that ran at the same time.
 */
export class UserEdits {
  private readonly inProgress = new Set<Promise<void>>();

  constructor(
    private readonly database: Database,
    private readonly checkpoints: CheckpointStore,
    private readonly contents: ContentStore,
  ) {}

  /**
   * Call it before the files are written. Afterwards call the returned function, with any new paths that were not
   * known in advance, such as those in a pasted folder. Does nothing in folders where Codex is not working.
   */
  async begin(paths: readonly string[]): Promise<(created?: readonly string[]) => Promise<void>> {
    const watched = paths.filter((path) => this.isWatched(path));
    if (watched.length === 0) return () => Promise.resolve();
    const finished = Promise.withResolvers<void>();
    this.inProgress.add(finished.promise);
    const before = await this.read(watched);
    return async (created = []) => {
      for (const path of created) before.set(path, undefined);
      const after = await this.read([...before.keys()]);
      const changes = [...before].flatMap(([path, entry]) =>
        after.has(path) ? { path, before: entry, after: after.get(path) } : [],
      );
      this.record(changes);
      this.inProgress.delete(finished.promise);
      finished.resolve();
    };
  }

  /** For changes whose content is stored already. Their paths are absolute, or else within `folder`. */
  record(changes: readonly SnapshotChange[], folder = '', byConversationId?: string): void {
    const insert = this.database.prepare('INSERT INTO user_edits (at, body) VALUES (?, ?)');
    const at = Date.now();
    const others = this.checkpoints.all().filter(({ conversationId }) => conversationId !== byConversationId);
    for (const { path: given, before, after } of others.length > 0 ? changes : []) {
      const path = join(folder, given);
      const isRelevant = !sameEntry(before, after) && others.some((other) => isInside(other.folder, path));
      if (isRelevant) insert.run(at, JSON.stringify({ path, before, after, at }));
    }
  }

  /** The edits since `time`, oldest first. Waits for this window's edits in progress. */
  async since(time: number): Promise<UserEdit[]> {
    const begun = [...this.inProgress];
    if (begun.length > 0)
      await Promise.race([Promise.all(begun), delay(UNFINISHED_EDIT_WAIT_MS, undefined, { ref: false })]);
    for (const edit of begun) this.inProgress.delete(edit);
    return this.database.selectJson('SELECT body FROM user_edits WHERE at >= ? ORDER BY rowid', time);
  }

  prune(): void {
    const oldest = Math.min(Date.now(), ...this.checkpoints.all().map(({ checkpoint }) => checkpoint.at));
    this.database.prepare('DELETE FROM user_edits WHERE at < ?').run(oldest);
  }

  /** Whether Codex is working, or about to, in a folder that contains `path`. */
  isWatched(path: string): boolean {
    return this.checkpoints.all().some(({ folder }) => isInside(folder, path));
  }

  /** Leaves out what cannot be read or stored, which no snapshot holds either. */
  private async read(paths: readonly string[]): Promise<Map<string, SnapshotChange['before']>> {
    const entries = new Map<string, SnapshotChange['before']>();
    for (const path of paths) {
      const content = await readContent(path, this.contents.maxBytes).catch(() => null);
      if (content !== null) entries.set(path, await this.contents.store(content));
    }
    return entries;
  }
}

/**
 * Splits a file's change between two scans into steps that leave out the edits known to be by others.
 * `edits` are those since the first scan began, oldest first, and `scannedAt` is when the second scan began.
 */
export function omitEdits(change: TurnChange, edits: readonly UserEdit[], scannedAt: number): TurnChange[] {
  // An edit is recorded a moment after it is written, so only its content shows which scan saw it.
  const first = edits.findLastIndex(({ after }) => sameEntry(after, change.before)) + 1;
  const last = edits.findLastIndex(({ at, after }) => at < scannedAt || sameEntry(after, change.after));
  const steps: TurnChange[] = [];
  let { before } = change;
  for (const edit of edits.slice(first, last + 1)) {
    steps.push({ ...change, before, after: edit.before });
    before = edit.after;
  }
  return [...steps, { ...change, before }].filter((step) => !sameEntry(step.before, step.after));
}
