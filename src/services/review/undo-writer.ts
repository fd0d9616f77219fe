import { randomUUID } from 'node:crypto';
import type { Change } from '../snapshots/types';
import type { TurnStore } from '../store/turn-store';
import type { Receipt, UndoStore } from '../store/undo-store';
import { pathsOfFile, toFileDiffs } from './changed-files';
import { sameEntry } from './content';
import { naming } from './notes';
import type { Consent, Outcome } from './outcome';
import { reversing, type Wish } from './plan';
import type { Attempt, Transactions } from './transactions';
import type { TurnLog } from './turn-log';
import type { Unreviewed } from './unreviewed';

/** Whose work a write takes back. */
export interface Subject {
  readonly conversationIds: readonly string[];
  readonly turnIds: readonly string[];
  /** False when the conversation is about to forget that work anyway. */
  readonly tellCodex: boolean;
}

/** Writes an undo and leaves a receipt, from which it is redone. Keeps the cards, the review and Codex informed. */
export class UndoWriter {
  constructor(
    private readonly turns: TurnStore,
    private readonly turnLog: TurnLog,
    private readonly store: UndoStore,
    private readonly transactions: Transactions,
    private readonly unreviewed: Unreviewed,
  ) {}

  async undo(
    folder: string,
    wishes: readonly Wish[],
    subject: Subject,
    { overwrite }: Consent,
  ): Promise<Outcome> {
    const { conversationIds, turnIds, tellCodex } = subject;
    const undoId = randomUUID();
    const attempt = await this.transactions.run({
      folder,
      wishes,
      overwrite,
      commit: ({ changes, unsaved }) => {
        this.store.saveReceipt({
          id: undoId,
          at: Date.now(),
          folder,
          changes,
          unsaved,
          conversationIds,
          turnIds,
        });
        for (const turnId of turnIds) this.turns.setUndone(turnId, undoId);
        if (tellCodex)
          for (const id of conversationIds) this.tell(id, undoId, 'The user undid your edits to', changes);
      },
    });
    const unreviewed =
      'written' in attempt ? await this.unreviewed.follow(folder, attempt.written.changes) : [];
    if (unreviewed.length > 0) this.store.amendReceipt(undoId, { unreviewed });
    return this.conclude(attempt, conversationIds, undoId);
  }

  async redo(receipt: Receipt, { overwrite }: Consent, tellCodex: boolean): Promise<Outcome> {
    const { folder, conversationIds, unreviewed = [] } = receipt;
    const attempt = await this.transactions.run({
      folder,
      wishes: reversing(receipt),
      overwrite,
      commit: ({ changes }) => this.commitRedo(receipt, changes, tellCodex),
    });
    if ('written' in attempt)
      await this.unreviewed.followRedo(folder, attempt.written.changes, unreviewed, conversationIds[0] ?? '');
    return this.conclude(attempt, conversationIds);
  }

  private commitRedo(
    { id, conversationIds, turnIds }: Receipt,
    changes: readonly Change[],
    tellCodex: boolean,
  ): void {
    // Another window may have redone it while we planned.
    if (!this.store.receipt(id)) throw new Error('That undo was redone already.');
    this.store.deleteReceipt(id);
    for (const turnId of turnIds) this.turns.setUndone(turnId, undefined);
    for (const conversationId of conversationIds) {
      const neverKnew = this.store.withdrawNote(conversationId, id) || !tellCodex;
      if (!neverKnew) this.tell(conversationId, id, 'The user brought back your undone edits to', changes);
    }
  }

  private tell(conversationId: string, undoId: string, lead: string, changes: readonly Change[]): void {
    const quoted = toFileDiffs(changes)
      .flatMap(pathsOfFile)
      .map((path) => JSON.stringify(path).replaceAll('<', '\\u003c'));
    for (const sentence of naming(`${lead} these files`, quoted))
      this.store.addNote(
        conversationId,
        undoId,
        `${sentence} Read them again before you rely on their content.`,
      );
  }

  private conclude(attempt: Attempt, conversationIds: readonly string[], undoId?: string): Outcome {
    if ('conflicts' in attempt) return { status: 'conflict', conflicts: attempt.conflicts };
    for (const id of conversationIds) this.turnLog.announce(id);
    const { changes, unsaved = [] } = attempt.written;
    const retyped = unsaved.filter(({ before, after }) => !sameEntry(before, after));
    const files = [...new Set([...toFileDiffs(changes), ...retyped].map(({ path }) => path))];
    return { status: 'done', undoId, files, skipped: [], keptFolders: attempt.keptFolders };
  }
}
