import { randomUUID } from 'node:crypto';
import { lstatIfExists } from '../../platform/files/if-exists';
import { pathWithin } from '../../platform/files/paths';
import type { SnapshotChange } from '../../snapshots';
import { noteWithPaths } from '../changes/card-notes';
import { diffPaths, toFileDiffs } from '../changes/file-diffs';
import { markRenames } from '../changes/mark-renames';
import { sameEntry, type ContentStore } from '../files/content';
import type { TurnStore } from '../store/turn-store';
import type { UndoRecord, UndoStore } from '../store/undo-store';
import type { TurnLog } from '../turns/turn-log';
import type { WorktreeLocator } from '../unreviewed/apply-destinations';
import type { UnreviewedEdits } from '../unreviewed/unreviewed-edits';
import type { FileTransaction, FileTransactions, TransactionResult } from '../write/file-transactions';
import { redoneChanges, revertRequests, type WriteRequest } from '../write/plan-changes';
import type { Consent, UndoResult } from './undo-result';

const REREAD_REQUEST = 'Read them again before you rely on their content.';

export interface UndoSubject {
  readonly conversationIds: readonly string[];
  readonly turnIds: readonly string[];
  /** False when the conversation is about to be rewound past that work anyway. */
  readonly notifyCodex: boolean;
  /** The redo that this undo reverses. */
  readonly redo?: UndoRecord;
}

export interface UndoTarget {
  readonly folder: string;
  readonly requests: readonly WriteRequest[];
}

/** Writes an undo or a redo, saves a record for reversing it, and updates the cards, the review and Codex's notes. */
export class UndoWriter {
  constructor(
    private readonly turns: TurnStore,
    private readonly turnLog: TurnLog,
    private readonly store: UndoStore,
    private readonly transactions: FileTransactions,
    private readonly unreviewed: UnreviewedEdits,
    private readonly contents: ContentStore,
    private readonly worktrees: WorktreeLocator,
  ) {}

  async undo(
    folder: string,
    requests: readonly WriteRequest[],
    subject: UndoSubject,
    { overwrite }: Consent,
  ): Promise<UndoResult> {
    const { conversationIds, turnIds, notifyCodex, redo } = subject;
    const undoId = randomUUID();
    const result = await this.run({
      folder,
      requests,
      overwrite,
      commit: ({ changes, unsaved }) => {
        if (redo) this.store.deleteRecord(redo.id);
        this.store.saveRecord({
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
        if (notifyCodex)
          for (const id of conversationIds) this.addNote(id, undoId, 'The user undid your edits to', changes);
      },
    });
    const unreviewed =
      'written' in result
        ? await this.unreviewed.followUndo(folder, result.written.changes, conversationIds[0] ?? '')
        : [];
    if (unreviewed.length > 0) this.store.updateRecord(undoId, { unreviewed });
    return this.finish(result, conversationIds, { undoId });
  }

  /** Work that was applied from a worktree is undone in both places, or in neither. */
  async undoInBoth(
    worktree: UndoTarget,
    main: UndoTarget,
    subject: UndoSubject,
    consent: Consent,
  ): Promise<UndoResult> {
    const silent = { conversationIds: subject.conversationIds, turnIds: [], notifyCodex: false };
    const first =
      lstatIfExists(this.locate(worktree.folder)) &&
      (await this.undo(worktree.folder, worktree.requests, silent, consent));
    const inMain = (): Promise<UndoResult> => this.undo(main.folder, main.requests, subject, consent);
    return this.finishInMain('undoId', first, inMain, (undone) => this.redo(undone, {}, false));
  }

  /** What was undone in a worktree too is redone in both places, or in neither. */
  async redoInBoth(record: UndoRecord, consent: Consent, notifyCodex: boolean): Promise<UndoResult> {
    const inWorktree = this.store.get(record.worktreeUndoId ?? '');
    const first =
      inWorktree &&
      lstatIfExists(this.locate(inWorktree.folder)) &&
      (await this.redo(inWorktree, consent, false));
    const inMain = (): Promise<UndoResult> => this.redo(record, consent, notifyCodex);
    return this.finishInMain('redoId', first, inMain, (redone) => this.revertWorktreeRedo(redone, record));
  }

  /** Follows `first`, the write to a worktree if there was one. Links the two records, or reverts it on failure. */
  private async finishInMain(
    idKey: 'undoId' | 'redoId',
    first: UndoResult | undefined,
    write: () => Promise<UndoResult>,
    revert: (inWorktree: UndoRecord) => Promise<unknown>,
  ): Promise<UndoResult> {
    if (first && first.status !== 'done') return first;
    const inWorktree = this.store.get(first?.[idKey] ?? '');
    let outcome: UndoResult | undefined;
    try {
      outcome = await write();
      return outcome;
    } finally {
      if (outcome?.status === 'done')
        this.store.updateRecord(outcome[idKey] ?? '', { worktreeUndoId: inWorktree?.id });
      else if (inWorktree) await revert(inWorktree);
    }
  }

  /** Reverts a redo in a worktree after the same redo failed in the main checkout. */
  private async revertWorktreeRedo(redo: UndoRecord, inMain: UndoRecord): Promise<void> {
    const subject = { conversationIds: redo.conversationIds, turnIds: [], notifyCodex: false, redo };
    const outcome = await this.undo(redo.folder, revertRequests(redo), subject, {});
    if (outcome.status === 'done') this.store.updateRecord(inMain.id, { worktreeUndoId: outcome.undoId });
  }

  /** For a removed worktree, write to its backup, so that its files match the cards when it is restored. */
  private locate(folder: string): string {
    return this.worktrees.backupPath(folder) ?? folder;
  }

  private async run(transaction: FileTransaction): Promise<TransactionResult> {
    const folder = this.locate(transaction.folder);
    const result = await this.transactions.run({ ...transaction, folder });
    if (folder === transaction.folder || !('conflicts' in result)) return result;
    const nameOf = (path: string): string => `${pathWithin(folder, path) ?? path} in the removed worktree`;
    return { conflicts: result.conflicts.map((conflict) => ({ ...conflict, name: nameOf(conflict.path) })) };
  }

  private async redo(record: UndoRecord, { overwrite }: Consent, notifyCodex: boolean): Promise<UndoResult> {
    const { folder, conversationIds, turnIds, unreviewed = [] } = record;
    const redoId = randomUUID();
    const result = await this.run({
      folder,
      requests: revertRequests(record),
      overwrite,
      commit: ({ changes, unsaved }) => {
        this.commitRedo(record, changes, notifyCodex);
        this.store.saveRecord({
          id: redoId,
          at: Date.now(),
          isRedo: true,
          isPartial: redoneChanges(record.changes, changes).length > changes.length,
          isForced: overwrite || record.isForced,
          folder,
          changes,
          unsaved,
          conversationIds,
          turnIds,
        });
      },
    });
    if ('written' in result) {
      const redone = redoneChanges(record.changes, result.written.changes);
      await this.unreviewed.followRedo(folder, redone, unreviewed, conversationIds[0] ?? '');
    }
    return this.finish(result, conversationIds, { redoId });
  }

  private commitRedo(
    { id, conversationIds, turnIds }: UndoRecord,
    changes: readonly SnapshotChange[],
    notifyCodex: boolean,
  ): void {
    // Another window may have redone it while we planned.
    if (!this.store.get(id)) throw new Error('That undo was redone already.');
    this.store.deleteRecord(id);
    for (const turnId of turnIds) this.turns.setUndone(turnId, undefined);
    for (const conversationId of conversationIds) {
      const isUnaware = this.store.withdrawNote(conversationId, id) || !notifyCodex;
      if (!isUnaware) this.addNote(conversationId, id, 'The user brought back your undone edits to', changes);
    }
  }

  private addNote(
    conversationId: string,
    undoId: string,
    prefix: string,
    changes: readonly SnapshotChange[],
  ): void {
    const quoted = toFileDiffs(changes)
      .flatMap(diffPaths)
      .map((path) => JSON.stringify(path).replaceAll('<', '\\u003c'));
    for (const sentence of noteWithPaths(`${prefix} these files`, quoted))
      this.store.addNote(conversationId, undoId, `${sentence} ${REREAD_REQUEST}`);
  }

  private async finish(
    result: TransactionResult,
    conversationIds: readonly string[],
    ids: { undoId: string } | { redoId: string },
  ): Promise<UndoResult> {
    if ('conflicts' in result) return { status: 'conflict', conflicts: result.conflicts };
    for (const id of conversationIds) this.turnLog.notify(id);
    const { changes, unsaved = [] } = result.written;
    const edited = unsaved.filter(({ before, after }) => !sameEntry(before, after));
    const written = toFileDiffs(await markRenames(changes, this.contents));
    const files = [...new Set([...written, ...edited].map(({ path }) => path))];
    return { status: 'done', ...ids, files, skipped: [], keptFolders: result.keptFolders };
  }
}
