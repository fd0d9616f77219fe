import type { DividerItem, Item, NoticeItem } from '../../../shared/transcript';
import type { Database } from '../../platform/database/database';

/** Codex drops some items from history, so a divider remembers several of those before it. */
const ANCHORS = 20;

interface Placed {
  readonly divider: DividerItem | NoticeItem;
  /** Ids of the items that came just before it. */
  readonly after: readonly string[];
}

/**
 * Where in a turn its model, effort or account changed, and our other notices. Codex records none of them.
 * A fork keeps its turn ids, and so these.
 */
export class DividerStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  add(turnId: string, divider: Placed['divider'], before: readonly Item[]): void {
    const placed: Placed = { divider, after: before.slice(-ANCHORS).map(({ id }) => id) };
    this.database
      .prepare('INSERT INTO dividers (home, turn_id, body) VALUES (?, ?, ?)')
      .run(this.home, turnId, JSON.stringify(placed));
  }

  replace(turnId: string, notice: NoticeItem): void {
    const sql = `UPDATE dividers SET body = json_set(body, '$.divider', json(?))
      WHERE home = ? AND turn_id = ? AND body ->> '$.divider.id' = ?`;
    this.database.prepare(sql).run(JSON.stringify(notice), this.home, turnId, notice.id);
  }

  /** The items of a turn from history, with its dividers back in their places. */
  placeIn(turnId: string, items: readonly Item[]): Item[] {
    const sql = 'SELECT body FROM dividers WHERE home = ? AND turn_id = ? ORDER BY rowid';
    const result = [...items];
    for (const { divider, after } of this.database.selectJson<Placed>(sql, this.home, turnId)) {
      if (result.some(({ id }) => id === divider.id)) continue;
      result.splice(result.findLastIndex(({ id }) => after.includes(id)) + 1, 0, divider);
    }
    return result;
  }
}
