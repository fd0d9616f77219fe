import { isDeepStrictEqual } from 'node:util';
import { isPromptItem, type InboxItem } from '../../../shared/inbox';
import type { Database } from '../../platform/database/database';

/** An item that returns within this time, such as a monitor that fails on and off, is not new. */
const REMEMBER_MS = 60 * 60 * 1000;
/** Prompts, runs and attempts are listed in every Codex home. */
const EVERY_HOME = '';
const VISIBLE = `home IN ('${EVERY_HOME}', @home) AND ended_at IS NULL`;

/** What has been done about each item: whether it was dismissed, and whether the URL is still to be told. */
export class InboxStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  /** The items as some process last computed them, dismissed ones included. */
  currentIds(): string[] {
    return this.ids(`SELECT id FROM inbox WHERE ${VISIBLE} ORDER BY id`);
  }

  dismissedIds(): string[] {
    return this.ids(`SELECT id FROM inbox WHERE ${VISIBLE} AND is_dismissed`);
  }

  /** In any Codex home. */
  hasWaiting(): boolean {
    const sql = 'SELECT 1 FROM inbox WHERE ended_at IS NULL AND NOT is_dismissed';
    return this.database.prepare(sql).get() !== undefined;
  }

  /**
   * Stores the items, and calls `onStored` in the same transaction. Returns false, and stores nothing, if another
   * process has stored other items since `before` was read: its view may be the newer one.
   */
  replace(
    before: readonly string[],
    items: readonly InboxItem[],
    notifyAt: (item: InboxItem) => number | undefined,
    onStored: () => void,
  ): boolean {
    const { database } = this;
    const add = `INSERT INTO inbox (id, home, notify_at) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET ended_at = NULL`;
    return database.atomically(() => {
      if (!isDeepStrictEqual(this.currentIds(), before)) return false;
      const [now, ended] = [Date.now(), new Set(before)];
      database.prepare('DELETE FROM inbox WHERE ended_at < ?').run(now - REMEMBER_MS);
      for (const item of items)
        if (!ended.delete(item.id))
          database.prepare(add).run(item.id, this.homeOf(item), notifyAt(item) ?? null);
      for (const id of ended) database.prepare('UPDATE inbox SET ended_at = ? WHERE id = ?').run(now, id);
      onStored();
      return true;
    });
  }

  dismiss(ids: readonly string[]): void {
    const sql = `UPDATE inbox SET is_dismissed = 1, notify_at = NULL
      WHERE id IN (SELECT value FROM json_each(?))`;
    this.database.prepare(sql).run(JSON.stringify(ids));
  }

  /** When the first of these items is to be sent. */
  nextNotifyAt(ids: readonly string[]): number | undefined {
    const sql = 'SELECT min(notify_at) FROM inbox WHERE id IN (SELECT value FROM json_each(?))';
    const first = this.database.prepare<[string], number | null>(sql).pluck();
    return first.get(JSON.stringify(ids)) ?? undefined;
  }

  /** Claims those that are due, or have never been tried, until `until`: the sender may be killed. */
  claim(ids: readonly string[], until: number): { id: string; tries: number }[] {
    const sql = `UPDATE inbox SET notify_at = ?, tries = tries + 1
      WHERE id IN (SELECT value FROM json_each(?)) AND ended_at IS NULL
        AND notify_at IS NOT NULL AND (tries = 0 OR notify_at <= ?)
      RETURNING id, tries`;
    const claiming = this.database.prepare<[number, string, number], { id: string; tries: number }>(sql);
    return claiming.all(until, JSON.stringify(ids), Date.now());
  }

  /** Undefined once the item has been sent, or given up. */
  setNotifyAt(id: string, at: number | undefined): void {
    this.database.prepare('UPDATE inbox SET notify_at = ? WHERE id = ?').run(at ?? null, id);
  }

  private homeOf(item: InboxItem): string {
    return isPromptItem(item) || (item.runId ?? item.groupId) ? EVERY_HOME : this.home;
  }

  private ids(sql: string): string[] {
    return this.database.prepare<{ home: string }, string>(sql).pluck().all({ home: this.home });
  }
}
