import type { TurnChanges } from '../../../shared/review';
import type { Database } from '../../platform/database/database';
import { isInside } from '../../platform/files/paths';
import type { SnapshotChange } from '../../snapshots';
import type { TurnRef } from './checkpoint-store';

/** What Codex did to one path: exactly the difference from `before` to `after`. */
export interface TurnChange extends SnapshotChange {
  /** The path that an added file was moved from. It counts only while that path is deleted. */
  readonly from?: string;
  /** Why it may not all be Codex's work, as the start of a sentence that names files. Undo then asks first. */
  readonly doubt?: string;
  /** The path had earlier content that is unknown, so the change cannot be undone. */
  readonly unrestorable?: boolean;
}

/** Identifies a turn and where it ran. The turn may have no row yet. */
export interface TurnLocation extends TurnRef {
  readonly conversationId: string;
  readonly folder: string;
}

export interface TurnRecord extends TurnLocation {
  readonly state: TurnChanges['state'];
  readonly changes: readonly TurnChange[];
  /** The changed files that are missing from `changes`, because they were ignored, too large or unreadable. */
  readonly leftOut: readonly string[];
  /** The card's notes, apart from those that follow from `changes`. */
  readonly remarks: readonly string[];
  readonly undoId?: string;
}

export type TurnSummary = Pick<TurnChanges, 'files' | 'fileCount' | 'notes'>;

interface Row {
  turn_id: string;
  conversation_id: string;
  folder: string;
  state: TurnChanges['state'];
  started_at: number;
  changes: string;
  summary: string | null;
  undo_id: string | null;
}

/**
 * What each turn did to its folder. One that did nothing has no row. Turn ids are UUIDv7: unique across Codex homes,
 * and sorted by time. Only a conversation's rows are read by home, because files and snapshots are shared by all homes.
 */
export class TurnStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  get(turnId: string): TurnRecord | undefined {
    return this.select('turn_id = ?', turnId)[0];
  }

  /** Cheaper than `get`: it does not read the turn's changes. */
  locate(turnId: string): TurnLocation | undefined {
    const sql = `
      SELECT turn_id AS turnId, conversation_id AS conversationId, folder, started_at AS startedAt
      FROM turns WHERE turn_id = ?`;
    return this.database.prepare<[string], TurnLocation>(sql).get(turnId);
  }

  /** The finished, not undone turns in exactly this folder. */
  doneTurnsIn(folder: string): TurnRef[] {
    const sql =
      "SELECT turn_id AS turnId, started_at AS startedAt FROM turns WHERE folder = ? AND state = 'done'";
    return this.database.prepare<[string], TurnRef>(sql).all(folder);
  }

  /** The unexpired turns whose folder is a string prefix of `path`, and so may contain it. */
  containing(path: string): TurnRecord[] {
    return this.select("instr(?, folder) = 1 AND state <> 'expired'", path);
  }

  /** Oldest first. */
  forConversation(conversationId: string, fromTurnId = ''): TurnRecord[] {
    const condition = 'home = ? AND conversation_id = ? AND turn_id >= ?';
    return this.select(condition, this.home, conversationId, fromTurnId);
  }

  /** The later turns in the same folder, of any conversation, that are neither undone nor expired. */
  laterTurns({ turnId, folder }: TurnRecord): TurnRecord[] {
    return this.select("turn_id > ? AND folder = ? AND state IN ('live', 'done')", turnId, folder);
  }

  /** The turns whose content is still stored, oldest first. */
  unexpired(): TurnRecord[] {
    return this.select("state <> 'expired'");
  }

  /** The finished, not undone turns in this folder or below it. */
  within(folder: string): TurnRecord[] {
    const candidates = this.select("instr(folder, ?) = 1 AND state = 'done'", folder);
    return candidates.filter((turn) => isInside(folder, turn.folder));
  }

  /** What a turn's card shows, apart from the review of its files. */
  card(turnId: string): TurnChanges | undefined {
    const sql = `
      SELECT turns.state, summary, undos.at FROM turns LEFT JOIN undos ON undos.id = undo_id
      WHERE turn_id = ? AND summary IS NOT NULL`;
    type CardRow = Pick<Row, 'state'> & { summary: string; at: number | null };
    const row = this.database.prepare<[string], CardRow>(sql).get(turnId);
    if (!row) return undefined;
    const { files, fileCount, notes } = JSON.parse(row.summary) as TurnSummary;
    return { files, fileCount, notes, state: row.state, undoneAt: row.at ?? undefined };
  }

  /** Without a summary the turn has no card. A row that is there already keeps its state. */
  save(turn: TurnRecord, summary: TurnSummary | undefined): void {
    const { turnId, conversationId, folder, state, startedAt, changes, leftOut, remarks } = turn;
    const sql = `
      INSERT INTO turns (turn_id, home, conversation_id, folder, state, started_at, changes, summary)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET changes = excluded.changes, summary = excluded.summary`;
    const summaryText = summary ? JSON.stringify({ ...summary, leftOut, remarks }) : null;
    this.database
      .prepare(sql)
      .run(turnId, this.home, conversationId, folder, state, startedAt, JSON.stringify(changes), summaryText);
  }

  finish(turnId: string): void {
    this.database.prepare('DELETE FROM turns WHERE turn_id = ? AND summary IS NULL').run(turnId);
    this.database.prepare("UPDATE turns SET state = 'done' WHERE turn_id = ? AND state = 'live'").run(turnId);
  }

  /** Without an id, the turn is no longer undone. */
  setUndone(turnId: string, undoId: string | undefined): void {
    this.update(turnId, 'state = ?, undo_id = ?', undoId ? 'undone' : 'done', undoId ?? null);
  }

  expire(turnId: string): void {
    this.update(turnId, "state = 'expired', changes = '[]'");
    this.database.prepare('DELETE FROM file_reviews WHERE turn_id = ?').run(turnId);
  }

  private update(turnId: string, assignments: string, ...values: (string | null)[]): void {
    this.database.prepare(`UPDATE turns SET ${assignments} WHERE turn_id = ?`).run(...values, turnId);
  }

  private select(condition: string, ...values: string[]): TurnRecord[] {
    const sql = `SELECT * FROM turns WHERE ${condition} ORDER BY turn_id`;
    const rows = this.database.prepare<string[], Row>(sql).all(...values);
    return rows.map((row) => {
      const { leftOut = [], remarks = [] } = JSON.parse(row.summary ?? '{}') as Partial<TurnRecord>;
      return {
        turnId: row.turn_id,
        conversationId: row.conversation_id,
        folder: row.folder,
        state: row.state,
        startedAt: row.started_at,
        changes: JSON.parse(row.changes) as TurnChange[],
        leftOut,
        remarks,
        undoId: row.undo_id ?? undefined,
      };
    });
  }
}
