import { setTimeout as delay } from 'node:timers/promises';
import { isInside } from '../paths';
import type { Change } from '../snapshots/types';
import type { Database } from '../store/database';
import type { TurnStore } from '../store/turn-store';
import { sameEntry, type Contents } from './content';
import { readContent } from './disk';

/** The editor announces a save that then fails, but never its end. */
const UNFINISHED_EDIT_WAIT_MS = 2000;

/** `path` is absolute, and `at` is when the edit had been written, in epoch milliseconds. */
export interface UserEdit extends Change {
  readonly at: number;
}

/** What the user does to files while a turn runs, so that it can be told apart from the turn's work. */
export class UserEdits {
  private readonly underWay = new Set<Promise<void>>();
  private readonly starting = new Set<{ readonly folder: string }>();

  constructor(
    private readonly database: Database,
    private readonly turns: TurnStore,
    private readonly contents: Contents,
  ) {}

  /** Watches a folder whose turn is about to start, until the returned function is called. */
  expectTurn(folder: string): () => void {
    const expectation = { folder };
    this.starting.add(expectation);
    return () => this.starting.delete(expectation);
  }

  /**
   * Call it before the files are written, and what it returns afterwards, with any new paths that could not be
   * foreseen, such as those in a pasted folder. Does nothing where no turn runs.
   */
  async begin(paths: readonly string[]): Promise<(created?: readonly string[]) => Promise<void>> {
    const watched = paths.filter((path) => this.isWatched(path));
    if (watched.length === 0) return () => Promise.resolve();
    const finished = Promise.withResolvers<void>();
    this.underWay.add(finished.promise);
    const before = await this.read(watched);
    return async (created = []) => {
      for (const path of created) before.set(path, undefined);
      const after = await this.read([...before.keys()]);
      const changes = [...before].flatMap(([path, entry]) =>
        after.has(path) ? { path, before: entry, after: after.get(path) } : [],
      );
      this.record(changes);
      this.underWay.delete(finished.promise);
      finished.resolve();
    };
  }

  /** For changes whose content is stored already. Paths are absolute. */
  record(changes: readonly Change[]): void {
    const insert = this.database.prepare('INSERT INTO user_edits (at, body) VALUES (?, ?)');
    const at = Date.now();
    const folders = this.watchedFolders();
    for (const change of changes) {
      const matters =
        !sameEntry(change.before, change.after) && folders.some((folder) => isInside(folder, change.path));
      if (matters) insert.run(at, JSON.stringify({ ...change, at }));
    }
  }

  /** Oldest first. Waits for those of this window that have begun. */
  async since(time: number): Promise<UserEdit[]> {
    const begun = [...this.underWay];
    if (begun.length > 0)
      await Promise.race([Promise.all(begun), delay(UNFINISHED_EDIT_WAIT_MS, undefined, { ref: false })]);
    for (const edit of begun) this.underWay.delete(edit);
    return this.database.bodies('SELECT body FROM user_edits WHERE at >= ? ORDER BY rowid', time);
  }

  /** Forgets them once no turn is left to need them. */
  prune(): void {
    if (this.watchedFolders().length === 0) this.database.prepare('DELETE FROM user_edits').run();
  }

  /** Whether a turn runs, or is about to, in a folder that holds `path`. */
  isWatched(path: string): boolean {
    return this.watchedFolders().some((folder) => isInside(folder, path));
  }

  private watchedFolders(): string[] {
    return [...this.starting, ...this.turns.live()].map(({ folder }) => folder);
  }

  /** Leaves out what cannot be read or stored, which no snapshot holds either. */
  private async read(paths: readonly string[]): Promise<Map<string, Change['before']>> {
    const entries = new Map<string, Change['before']>();
    for (const path of paths) {
      const content = await readContent(path, this.contents.maxBytes).catch(() => null);
      if (content !== null) entries.set(path, await this.contents.store(content));
    }
    return entries;
  }
}
