import { randomUUID } from 'node:crypto';
import { pathWithin } from '../platform/files/paths';
import type { Change } from '../snapshots/types';
import type { TurnStore } from './turn-store';
import type { Receipt, UndoStore } from './undo-store';
import { pathsOfFile, toFileDiffs } from './changed-files';
import { sameEntry, type Contents } from './content';
import type { WorktreePlaces } from './destinations';
import { statOrNothing } from './disk';
import { naming } from './notes';
import type { Consent, Outcome } from './outcome';
import { redoneChanges, reversing, type Wish } from './plan';
import { markRenames } from './renames';
import type { Attempt, Transaction, Transactions } from './transactions';
import type { TurnLog } from './turn-log';
import type { Unreviewed } from './unreviewed';

export interface Subject {
  readonly conversationIds: readonly string[];
  readonly turnIds: readonly string[];
  /** False when the conversation is about to be rewound past that work anyway. */
  readonly tellCodex: boolean;
  /** The redo that this undo reverses. */
  readonly redo?: Receipt;
}

export interface Target {
  readonly folder: string;
  readonly wishes: readonly Wish[];
}

/** Writes an undo or a redo, saves a record for reversing it, and updates the cards, the review and Codex's notes. */
export class UndoWriter {
  constructor(
    private readonly turns: TurnStore,
    private readonly turnLog: TurnLog,
    private readonly store: UndoStore,
    private readonly transactions: Transactions,
    private readonly unreviewed: Unreviewed,
    private readonly contents: Contents,
    private readonly worktrees: WorktreePlaces,
  ) {}

  async undo(
    folder: string,
    wishes: readonly Wish[],
    subject: Subject,
    { overwrite }: Consent,
  ): Promise<Outcome> {
    const { conversationIds, turnIds, tellCodex, redo } = subject;
    const undoId = randomUUID();
    const attempt = await this.run({
      folder,
      wishes,
      overwrite,
      commit: ({ changes, unsaved }) => {
        if (redo) this.store.deleteReceipt(redo.id);
        this.store.saveReceipt({
          id: undoId,
          at: Date.now(),
          isForced: redo?.isForced,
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
      'written' in attempt
        ? await this.unreviewed.follow(folder, attempt.written.changes, conversationIds[0] ?? '')
        : [];
    if (unreviewed.length > 0) this.store.amendReceipt(undoId, { unreviewed });
    return this.conclude(attempt, conversationIds, { undoId });
  }

  /** Work that was applied from a worktree is undone in both places, or in neither. */
  async undoInBoth(worktree: Target, main: Target, subject: Subject, consent: Consent): Promise<Outcome> {
    const quietly = { conversationIds: subject.conversationIds, turnIds: [], tellCodex: false };
    const first =
      statOrNothing(this.locate(worktree.folder)) &&
      (await this.undo(worktree.folder, worktree.wishes, quietly, consent));
    if (first && first.status !== 'done') return first;
    const inWorktree = this.store.receipt(first?.undoId ?? '');
    let outcome: Outcome | undefined;
    try {
      outcome = await this.undo(main.folder, main.wishes, subject, consent);
      return outcome;
    } finally {
      if (outcome?.status === 'done')
        this.store.amendReceipt(outcome.undoId ?? '', { worktreeUndoId: inWorktree?.id });
      else if (inWorktree) await this.redo(inWorktree, {}, false);
    }
  }

  /** What was undone in a worktree too is redone in both places, or in neither. */
  async redoInBoth(receipt: Receipt, consent: Consent, tellCodex: boolean): Promise<Outcome> {
    const inWorktree = this.store.receipt(receipt.worktreeUndoId ?? '');
    const first =
      inWorktree &&
      statOrNothing(this.locate(inWorktree.folder)) &&
      (await this.redo(inWorktree, consent, false));
    if (first && first.status !== 'done') return first;
    const redone = this.store.receipt(first?.redoId ?? '');
    let outcome: Outcome | undefined;
    try {
      outcome = await this.redo(receipt, consent, tellCodex);
      return outcome;
    } finally {
      if (outcome?.status === 'done')
        this.store.amendReceipt(outcome.redoId ?? '', { worktreeUndoId: redone?.id });
      else if (redone) await this.takeBack(redone, receipt);
    }
  }

  /** Reverts a redo in a worktree after the same redo failed in the main checkout. */
  private async takeBack(redo: Receipt, inMain: Receipt): Promise<void> {
    const subject = { conversationIds: redo.conversationIds, turnIds: [], tellCodex: false, redo };
    const outcome = await this.undo(redo.folder, reversing(redo), subject, {});
    if (outcome.status === 'done') this.store.amendReceipt(inMain.id, { worktreeUndoId: outcome.undoId });
  }

  /** For a removed worktree, write to its backup, so that its files match the cards when it is restored. */
  private locate(folder: string): string {
    return this.worktrees.backupOf(folder) ?? folder;
  }

  private async run(transaction: Transaction): Promise<Attempt> {
    const folder = this.locate(transaction.folder);
    const attempt = await this.transactions.run({ ...transaction, folder });
    if (folder === transaction.folder || !('conflicts' in attempt)) return attempt;
    const nameOf = (path: string): string => `${pathWithin(folder, path) ?? path} in the removed worktree`;
    return { conflicts: attempt.conflicts.map((conflict) => ({ ...conflict, name: nameOf(conflict.path) })) };
  }

  private async redo(receipt: Receipt, { overwrite }: Consent, tellCodex: boolean): Promise<Outcome> {
    const { folder, conversationIds, turnIds, unreviewed = [] } = receipt;
    const redoId = randomUUID();
    const attempt = await this.run({
      folder,
      wishes: reversing(receipt),
      overwrite,
      commit: ({ changes, unsaved }) => {
        this.commitRedo(receipt, changes, tellCodex);
        this.store.saveReceipt({
          id: redoId,
          at: Date.now(),
          isRedo: true,
          isPartial: redoneChanges(receipt.changes, changes).length > changes.length,
          isForced: overwrite || receipt.isForced,
          folder,
          changes,
          unsaved,
          conversationIds,
          turnIds,
        });
      },
    });
    if ('written' in attempt)
      await this.unreviewed.followRedo(
        folder,
        redoneChanges(receipt.changes, attempt.written.changes),
        unreviewed,
        conversationIds[0] ?? '',
      );
    return this.conclude(attempt, conversationIds, { redoId });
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

  private async conclude(
    attempt: Attempt,
    conversationIds: readonly string[],
    ids: { undoId: string } | { redoId: string },
  ): Promise<Outcome> {
    if ('conflicts' in attempt) return { status: 'conflict', conflicts: attempt.conflicts };
    for (const id of conversationIds) this.turnLog.announce(id);
    const { changes, unsaved = [] } = attempt.written;
    const retyped = unsaved.filter(({ before, after }) => !sameEntry(before, after));
    const files = [
      ...new Set(
        [...toFileDiffs(await markRenames(changes, this.contents)), ...retyped].map(({ path }) => path),
      ),
    ];
    return { status: 'done', ...ids, files, skipped: [], keptFolders: attempt.keptFolders };
  }
}
