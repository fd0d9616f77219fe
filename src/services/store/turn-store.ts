import type { TurnChanges } from '../../shared/review';
import type { AppliedPatch } from '../codex/file-edits';
import type { GitMark } from '../review/git-history';
import type { Change, Snapshot } from '../snapshots/types';
import type { Database } from './database';

/** How a folder stood when a turn began. */
export interface TurnStart {
  /** Epoch milliseconds. */
  readonly at: number;
  readonly snapshot?: Snapshot;
  /** Why there is no snapshot. */
  readonly problem?: string;
  /** We did not start the turn, so the snapshot is an earlier one. */
  readonly borrowed?: boolean;
  readonly git?: GitMark;
}

/** A patch to a file that no snapshot covers. */
export interface LoosePatch extends AppliedPatch {
  /** The file that it wrote was new, so nothing was overwritten. */
  readonly createdFile: boolean;
}

export interface TurnChange extends Change {
  /** The user edited the same lines during the turn. */
  readonly entangled?: boolean;
  /** Something was there before, and we do not know what. */
  readonly unrestorable?: boolean;
}

export interface TurnRecord {
  readonly turnId: string;
  readonly conversationId: string;
  readonly folder: string;
  readonly state: TurnChanges['state'];
  readonly start: TurnStart;
  readonly patches: readonly LoosePatch[];
  readonly changes: readonly TurnChange[];
  /** The files that it changed and that were too large or unreadable, so are not in `changes`. */
  readonly leftOut: readonly string[];
  /** Why the changes may not all be this turn's own. Undo then asks first. */
  readonly doubt?: string;
  readonly undoId?: string;
}

export type Summary = Pick<TurnChanges, 'files' | 'fileCount' | 'notes'> &
  Partial<Pick<TurnRecord, 'leftOut'>>;

interface Row {
  turn_id: string;
  conversation_id: string;
  folder: string;
  state: TurnChanges['state'];
  start: string;
  patches: string;
  changes: string;
  summary: string | null;
  doubt: string | null;
  undo_id: string | null;
}

/**
 * What each turn did to its folder. Turn ids are UUIDv7: unique across Codex homes, and sorted by time.
 * Only a conversation's rows are read by home, because files and snapshots are shared by all homes.
 */
export class TurnStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  get(turnId: string): TurnRecord | undefined {
    return this.select('turn_id = ?', turnId)[0];
  }

  /** Oldest first. */
  ofConversation(conversationId: string, fromTurnId = ''): TurnRecord[] {
    return this.select(
      'home = ? AND conversation_id = ? AND turn_id >= ?',
      this.home,
      conversationId,
      fromTurnId,
    );
  }

  live(): TurnRecord[] {
    return this.select("state = 'live'");
  }

  /** Those whose content is still kept, oldest first. */
  unexpired(): TurnRecord[] {
    return this.select("state <> 'expired'");
  }

  /** What a turn's card shows. */
  card(turnId: string): TurnChanges | undefined {
    const sql = `
      SELECT turns.state, summary, doubt, undos.at FROM turns LEFT JOIN undos ON undos.id = undo_id
      WHERE turn_id = ? AND summary IS NOT NULL`;
    type CardRow = Pick<Row, 'state' | 'doubt'> & { summary: string; at: number | null };
    const row = this.database.prepare<[string], CardRow>(sql).get(turnId);
    if (!row) return undefined;
    const { files, fileCount, notes: measured } = JSON.parse(row.summary) as Summary;
    const notes = row.doubt ? [...measured, row.doubt] : measured;
    return { files, fileCount, notes, state: row.state, undoneAt: row.at ?? undefined };
  }

  begin(turnId: string, conversationId: string, folder: string, start: TurnStart): void {
    const sql = `
      INSERT OR IGNORE INTO turns (turn_id, home, conversation_id, folder, state, start, patches, changes)
      VALUES (?, ?, ?, ?, 'live', ?, '[]', '[]')`;
    this.database.prepare(sql).run(turnId, this.home, conversationId, folder, JSON.stringify(start));
  }

  addPatch(turnId: string, patch: LoosePatch): void {
    this.update(turnId, "patches = json_insert(patches, '$[#]', json(?))", JSON.stringify(patch));
  }

  setDoubt(turnId: string, doubt: string): void {
    this.update(turnId, 'doubt = ?', doubt);
  }

  /** Without a summary the turn has no card. */
  setChanges(turnId: string, changes: readonly TurnChange[], summary: Summary | undefined): void {
    this.update(
      turnId,
      'changes = ?, summary = ?',
      JSON.stringify(changes),
      summary ? JSON.stringify(summary) : null,
    );
  }

  /** A turn with nothing to show leaves no row. */
  finish(turnId: string): void {
    this.database.prepare('DELETE FROM turns WHERE turn_id = ? AND summary IS NULL').run(turnId);
    this.update(turnId, "state = 'done', patches = '[]'");
  }

  /** With no id, the turn is in force again. */
  setUndone(turnId: string, undoId: string | undefined): void {
    this.update(turnId, 'state = ?, undo_id = ?', undoId ? 'undone' : 'done', undoId ?? null);
  }

  expire(turnId: string): void {
    this.update(turnId, "state = 'expired', changes = '[]'");
  }

  private update(turnId: string, assignments: string, ...values: (string | null)[]): void {
    this.database.prepare(`UPDATE turns SET ${assignments} WHERE turn_id = ?`).run(...values, turnId);
  }

  private select(condition: string, ...values: string[]): TurnRecord[] {
    const statement = this.database.prepare<string[], Row>(
      `SELECT * FROM turns WHERE ${condition} ORDER BY turn_id`,
    );
    return statement.all(...values).map((row) => ({
      turnId: row.turn_id,
      conversationId: row.conversation_id,
      folder: row.folder,
      state: row.state,
      start: JSON.parse(row.start) as TurnStart,
      patches: JSON.parse(row.patches) as LoosePatch[],
      changes: JSON.parse(row.changes) as TurnChange[],
      leftOut: (JSON.parse(row.summary ?? '{}') as Partial<Summary>).leftOut ?? [],
      doubt: row.doubt ?? undefined,
      undoId: row.undo_id ?? undefined,
    }));
  }
}
