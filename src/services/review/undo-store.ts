import { randomUUID } from 'node:crypto';
import type { Change } from '../snapshots/types';
import type { Database } from '../platform/database/database';
import type { TurnChange } from './turn-store';

/** A write that is under way. If it is still here when its process has gone, it is rolled back. */
export interface Journal {
  readonly id: string;
  readonly folder: string;
  readonly changes: readonly Change[];
  /** The same for the unsaved text of editors. */
  readonly unsaved?: readonly Change[];
}

/** An undo or a redo that was carried out and not taken back. `changes` is exactly what it wrote. */
export interface Receipt extends Journal {
  readonly isRedo?: boolean;
  /** It is a redo that found some files redone already. */
  readonly isPartial?: boolean;
  /** It is a redo that overwrote edits, or takes such a step back. Only the receipt may have those edits. */
  readonly isForced?: boolean;
  /** Epoch milliseconds. */
  readonly at: number;
  /** The conversations whose work it took back. */
  readonly conversationIds: readonly string[];
  readonly turnIds: readonly string[];
  /** What awaited review in each file before, where that was not exactly what the undo took back. */
  readonly unreviewed?: readonly TurnChange[];
  /** The receipt of the same turns in their worktree, after their work was applied to `folder`. */
  readonly worktreeUndoId?: string;
  /** The thread that the conversation had before it was taken back to an earlier message. */
  readonly previousThreadId?: string;
}

/** Something that Codex is told along with a conversation's next message. */
export interface Note {
  readonly id: string;
  readonly text: string;
}

export class UndoStore {
  constructor(private readonly database: Database) {}

  atomically(work: () => void): void {
    this.database.atomically(work);
  }

  journals(): Journal[] {
    return this.database.bodies<Journal>('SELECT body FROM journals');
  }

  openJournal(journal: Journal): void {
    this.database
      .prepare('INSERT INTO journals (id, body) VALUES (?, ?)')
      .run(journal.id, JSON.stringify(journal));
  }

  closeJournal(id: string): void {
    this.database.prepare('DELETE FROM journals WHERE id = ?').run(id);
  }

  receipt(id: string): Receipt | undefined {
    return this.database.bodies<Receipt>('SELECT body FROM undos WHERE id = ?', id)[0];
  }

  /** Newest first. */
  receipts(): Receipt[] {
    return this.database.bodies<Receipt>('SELECT body FROM undos ORDER BY at DESC, rowid DESC');
  }

  saveReceipt(receipt: Receipt): void {
    const sql = 'INSERT INTO undos (id, at, body) VALUES (?, ?, ?)';
    this.database.prepare(sql).run(receipt.id, receipt.at, JSON.stringify(receipt));
  }

  amendReceipt(id: string, fields: Partial<Receipt>): void {
    this.database
      .prepare('UPDATE undos SET body = json_patch(body, ?) WHERE id = ?')
      .run(JSON.stringify(fields), id);
  }

  deleteReceipt(id: string): void {
    this.database.prepare('DELETE FROM undos WHERE id = ?').run(id);
  }

  /** Oldest first. Conversation ids are unique across Codex homes. */
  notes(conversationId: string): Note[] {
    const sql = 'SELECT id, text FROM notes WHERE conversation_id = ? ORDER BY rowid';
    return this.database.prepare<[string], Note>(sql).all(conversationId);
  }

  addNote(conversationId: string, undoId: string, text: string): void {
    const sql = 'INSERT INTO notes (id, conversation_id, undo_id, text) VALUES (?, ?, ?, ?)';
    this.database.prepare(sql).run(randomUUID(), conversationId, undoId, text);
  }

  /** Returns whether Codex had not been told of that undo yet. */
  withdrawNote(conversationId: string, undoId: string): boolean {
    const sql = 'DELETE FROM notes WHERE conversation_id = ? AND undo_id = ?';
    return this.database.prepare(sql).run(conversationId, undoId).changes > 0;
  }

  deleteNotes(notes: readonly Note[]): void {
    for (const { id } of notes) this.database.prepare('DELETE FROM notes WHERE id = ?').run(id);
  }
}
