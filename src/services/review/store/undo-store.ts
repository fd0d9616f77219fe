import { randomUUID } from 'node:crypto';
import type { Database } from '../../platform/database/database';
import type { SnapshotChange } from '../../snapshots';
import type { TurnChange } from './turn-store';

/** A write in progress. It is rolled back if it is still stored after its process has died. */
export interface WriteJournal {
  readonly id: string;
  readonly folder: string;
  readonly changes: readonly SnapshotChange[];
  /** The changes to unsaved text in editors. */
  readonly unsaved?: readonly SnapshotChange[];
}

/** A completed undo or redo that has not been reversed. `changes` is exactly what it wrote. */
export interface UndoRecord extends WriteJournal {
  readonly isRedo?: boolean;
  /** Set on a redo that found some files already redone. */
  readonly isPartial?: boolean;
  /** Set on a redo that overwrote edits, and on steps that reverse it. This record may be their only copy. */
  readonly isForced?: boolean;
  /** Epoch milliseconds. */
  readonly at: number;
  /** The conversations whose work was undone or redone. */
  readonly conversationIds: readonly string[];
  readonly turnIds: readonly string[];
  /** The unreviewed edits of each file before the undo, where they differ from what the undo reverted. */
  readonly unreviewed?: readonly TurnChange[];
  /** The id of the matching record in the worktree, if the turns' work was applied from there to `folder`. */
  readonly worktreeUndoId?: string;
  /** The conversation's thread before it was rewound to an earlier message. */
  readonly previousThreadId?: string;
}

/** A note about an undo or a redo, sent to Codex with the conversation's next message. */
export interface UndoNote {
  readonly id: string;
  readonly text: string;
}

export class UndoStore {
  constructor(private readonly database: Database) {}

  atomically(work: () => void): void {
    this.database.atomically(work);
  }

  journals(): WriteJournal[] {
    return this.database.selectJson<WriteJournal>('SELECT body FROM journals');
  }

  openJournal(journal: WriteJournal): void {
    const sql = 'INSERT INTO journals (id, body) VALUES (?, ?)';
    this.database.prepare(sql).run(journal.id, JSON.stringify(journal));
  }

  closeJournal(id: string): void {
    this.database.prepare('DELETE FROM journals WHERE id = ?').run(id);
  }

  get(id: string): UndoRecord | undefined {
    return this.database.selectJson<UndoRecord>('SELECT body FROM undos WHERE id = ?', id)[0];
  }

  /** Newest first. */
  records(): UndoRecord[] {
    return this.database.selectJson<UndoRecord>('SELECT body FROM undos ORDER BY at DESC, rowid DESC');
  }

  saveRecord(record: UndoRecord): void {
    const sql = 'INSERT INTO undos (id, at, body) VALUES (?, ?, ?)';
    this.database.prepare(sql).run(record.id, record.at, JSON.stringify(record));
  }

  updateRecord(id: string, fields: Partial<UndoRecord>): void {
    const sql = 'UPDATE undos SET body = json_patch(body, ?) WHERE id = ?';
    this.database.prepare(sql).run(JSON.stringify(fields), id);
  }

  deleteRecord(id: string): void {
    this.database.prepare('DELETE FROM undos WHERE id = ?').run(id);
  }

  /** Oldest first. Conversation ids are unique across Codex homes. */
  notes(conversationId: string): UndoNote[] {
    const sql = 'SELECT id, text FROM notes WHERE conversation_id = ? ORDER BY rowid';
    return this.database.prepare<[string], UndoNote>(sql).all(conversationId);
  }

  addNote(conversationId: string, undoId: string, text: string): void {
    const sql = 'INSERT INTO notes (id, conversation_id, undo_id, text) VALUES (?, ?, ?, ?)';
    this.database.prepare(sql).run(randomUUID(), conversationId, undoId, text);
  }

  /** Deletes the unsent notes about an undo. Returns whether there were any. */
  withdrawNote(conversationId: string, undoId: string): boolean {
    const sql = 'DELETE FROM notes WHERE conversation_id = ? AND undo_id = ?';
    return this.database.prepare(sql).run(conversationId, undoId).changes > 0;
  }

  deleteNotes(notes: readonly UndoNote[]): void {
    for (const { id } of notes) this.database.prepare('DELETE FROM notes WHERE id = ?').run(id);
  }
}
