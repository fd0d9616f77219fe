import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isAtWork } from '../../shared/conversation';
import type { RestoreScope } from '../../shared/review';
import type { ReviewedConversation, ReviewedConversations } from './reviewed-conversation';
import { ancestorsOf } from '../platform/files/paths';
import type { RenameStore } from './rename-store';
import type { TurnRecord, TurnStore } from './turn-store';
import type { Receipt, UndoStore } from './undo-store';
import { isFile, pathsOfFile, toFileDiffs } from './changed-files';
import type { Destinations } from './destinations';
import { statOrNothing } from './disk';
import { withMovesOut } from './moved-changes';
import { askAboutDoubt, type Consent, type Outcome } from './outcome';
import { reversing, undoing, type Conflict } from './plan';
import type { TurnLog } from './turn-log';
import type { Subject, Target, UndoWriter } from './undo-writer';

const INHERITED = 'Those changes belong to the conversation that this one was forked from. Undo them there.';

export class Undo {
  constructor(
    private readonly conversations: ReviewedConversations,
    private readonly turns: TurnStore,
    private readonly store: UndoStore,
    private readonly writer: UndoWriter,
    private readonly turnLog: TurnLog,
    private readonly destinations: Destinations,
    private readonly renames: RenameStore,
  ) {}

  /** Undoes the latest turn that still has changes to undo, so each call goes one turn further back. */
  async lastTurn(conversation: ReviewedConversation, consent: Consent = {}): Promise<Outcome> {
    await atRest(conversation);
    const turn = this.turns.ofConversation(conversation.id).findLast((each) => this.isInForce(each));
    if (!turn) throw new Error('No turn of this conversation has changes to undo.');
    return this.undoTurns(conversation, [turn], consent, true);
  }

  /** With `path`, only what the turn did to that file. */
  turn(
    conversation: ReviewedConversation,
    turnId: string,
    consent: Consent = {},
    path?: string,
  ): Promise<Outcome> {
    return this.some(conversation, [turnId], consent, path);
  }

  /** Undoes the turns, given oldest first, that are not undone yet. With `path`, only that file of the first. */
  async some(
    conversation: ReviewedConversation,
    turnIds: readonly string[],
    consent: Consent,
    path?: string,
  ): Promise<Outcome> {
    await atRest(conversation);
    const known = turnIds.flatMap((turnId) => this.turns.get(turnId) ?? []);
    if (known.length === 0) throw new Error('That turn changed no files.');
    if (known.some(({ conversationId }) => conversationId !== conversation.id)) throw new Error(INHERITED);
    const turns = known.filter(({ state }) => state !== 'undone');
    const [turn] = turns;
    if (!turn) throw new Error('That turn is undone already.');
    if (path === undefined) return this.undoTurns(conversation, turns, consent, true);

    const paths = toFileDiffs(turn.changes)
      .filter((file) => file.path === path)
      .flatMap(pathsOfFile);
    if (paths.length === 0) throw new Error(`${path} is no longer among that turn’s changes.`);
    const folders = paths.flatMap(ancestorsOf);
    const changes = turn.changes.filter((change) => (isFile(change) ? paths : folders).includes(change.path));
    return this.undoTurns(conversation, [{ ...turn, changes, leftOut: [] }], consent, true, true);
  }

  /** Goes back to before the message that began the turn, and sends `editedText` in its place if there is any. */
  async restoreBefore(
    conversation: ReviewedConversation,
    turnId: string,
    scope: RestoreScope,
    consent: Consent = {},
    editedText?: string,
  ): Promise<Outcome> {
    await atRest(conversation);
    if (scope !== 'conversation') this.refuseInherited(conversation, turnId);
    const later = this.turns
      .ofConversation(conversation.id, turnId)
      .filter(({ state }) => state !== 'undone');
    const outcome = await this.undoTurns(
      conversation,
      scope === 'conversation' ? [] : later,
      consent,
      scope === 'files',
    );
    const receipt = outcome.status === 'done' && this.store.receipt(outcome.undoId ?? '');
    if (!receipt || scope === 'files') return outcome;
    const previousThreadId = await conversation.rewind
      .before(turnId, editedText)
      .catch(async (error: unknown) => {
        // Restore both or neither: the rewind failed, and Codex was not told that the files were undone.
        await this.bringBack(receipt, {}, false);
        throw error;
      });
    this.store.amendReceipt(receipt.id, { previousThreadId });
    return outcome;
  }

  /** Redoes the latest undo of this conversation's work, or of single files in its folder. */
  redoLast(conversation: ReviewedConversation, consent: Consent = {}): Promise<Outcome> {
    const receipts = this.store.receipts().filter(({ isRedo }) => !isRedo);
    const inFolder = receipts.find(
      ({ folder, turnIds }) => folder === conversation.state.folder && turnIds.length === 0,
    );
    const receipt = receipts.find(
      (receipt) => receipt === inFolder || receipt.conversationIds.includes(conversation.id),
    );
    const whole = receipts.find(({ worktreeUndoId }) => receipt && worktreeUndoId === receipt.id);
    return this.redo((whole ?? receipt)?.id, consent);
  }

  /** Redoes the whole undo that included this turn. */
  redoTurn(turnId: string, consent: Consent = {}): Promise<Outcome> {
    return this.redo(this.turns.get(turnId)?.undoId, consent);
  }

  async redo(undoId: string | undefined, consent: Consent = {}): Promise<Outcome> {
    const receipt = this.store.receipt(undoId ?? '');
    if (!receipt) throw new Error('There is nothing to redo.');
    const { conversationIds, turnIds, previousThreadId } = receipt;
    const conversation = this.conversations.get(conversationIds[0] ?? '');
    if (conversation && (turnIds.length > 0 || previousThreadId)) await atRest(conversation);
    const outcome = await this.bringBack(receipt, consent, previousThreadId === undefined);
    if (outcome.status !== 'done' || !previousThreadId) return outcome;
    await conversation?.rewind.returnTo(previousThreadId);
    // Offer no `redoId`: only another `restoreBefore` reverses both the files and the conversation.
    return { ...outcome, redoId: undefined };
  }

  /** Reverts exactly what a redo wrote to the files. */
  async reverseRedo(redoId: string | undefined, consent: Consent = {}): Promise<Outcome> {
    const redo = this.store.receipt(redoId ?? '');
    if (!redo || redo.turnIds.some((turnId) => this.turns.get(turnId)?.state !== 'done'))
      throw new Error('That redo is undone already.');
    const conversation = this.conversations.get(redo.conversationIds[0] ?? '');
    if (conversation && redo.turnIds.length > 0) await atRest(conversation);
    const { folder, conversationIds, isPartial, worktreeUndoId = '' } = redo;
    requireFolder(folder);
    // Do not mark turns as undone while some of their work remains, here or in a checkout it was applied to.
    const turnIds = isPartial || this.isAppliedSince(redo) ? [] : redo.turnIds;
    const [subject, wishes] = [{ conversationIds, turnIds, tellCodex: true, redo }, reversing(redo)];
    const other = this.store.receipt(worktreeUndoId);
    return other
      ? this.writer.undoInBoth(
          { folder: other.folder, wishes: reversing(other) },
          { folder, wishes },
          subject,
          consent,
        )
      : this.writer.undo(folder, wishes, subject, consent);
  }

  /** False also if each of the turn's files was undone individually. */
  private isInForce({ turnId, state, changes, leftOut }: TurnRecord): boolean {
    if (state !== 'done' || changes.length + leftOut.length === 0) return false;
    const states = this.turnLog.statesOf(turnId);
    return (
      states.size === 0 || changes.some((change) => isFile(change) && states.get(change.path) !== 'undone')
    );
  }

  /** A fork shows the cards of the turns that it inherited, but only the source conversation may undo them. */
  private refuseInherited({ id, transcript }: ReviewedConversation, turnId: string): void {
    for (let turn = transcript.turn(turnId); turn; turn = transcript.turnAfter(turn.id)) {
      const isInForce = turn.changes !== undefined && turn.changes.state !== 'undone';
      if (isInForce && this.turns.get(turn.id)?.conversationId !== id) throw new Error(INHERITED);
    }
  }

  private bringBack(receipt: Receipt, consent: Consent, tellCodex: boolean): Promise<Outcome> {
    requireFolder(receipt.folder);
    return this.writer.redoInBoth(receipt, consent, tellCodex);
  }

  /** With `isPartial`, the turns are not marked as undone, and their cards say which files were. */
  private async undoTurns(
    conversation: ReviewedConversation,
    turns: readonly TurnRecord[],
    consent: Consent,
    tellCodex: boolean,
    isPartial = false,
  ): Promise<Outcome> {
    if (turns.some(({ state }) => state === 'expired'))
      throw new Error('The content of that turn is no longer kept, so it cannot be undone.');
    const [folder = conversation.state.folder, otherFolder] = new Set(
      turns.filter((turn) => turn.changes.length > 0).map((turn) => turn.folder),
    );
    if (otherFolder)
      throw new Error('These turns changed files in more than one project. Undo them one at a time.');
    const all = turns.flatMap(({ changes }) => changes);
    const { question, changes } = askAboutDoubt(
      all.filter(({ unrestorable }) => !unrestorable),
      consent,
    );
    if (question) return question;

    const allowed = new Set(changes);
    const chosen = turns
      .toReversed()
      .map((turn) => ({ ...turn, changes: turn.changes.filter((change) => allowed.has(change)) }));
    // Do not mark a turn as undone if some of its files are skipped.
    isPartial ||= all.some((change) => !change.unrestorable && !allowed.has(change));
    const turnIds = isPartial ? [] : turns.map(({ turnId }) => turnId);
    const outcome = await this.write(
      folder,
      chosen,
      { conversationIds: [conversation.id], turnIds, tellCodex },
      consent,
    );
    if (outcome.status === 'conflict')
      return { ...outcome, conflicts: this.explain(outcome.conflicts, turns) };
    if (outcome.status !== 'done') return outcome;
    for (const turn of isPartial ? chosen : []) this.turnLog.markUndone(turn);
    const skipped = all.filter(({ unrestorable }) => unrestorable).map(({ path }) => path);
    return { ...outcome, skipped: [...skipped, ...turns.flatMap(({ leftOut }) => leftOut)] };
  }

  /** `turns` are newest first. If a forced redo of them overwrote edits, this restores those edits. */
  private write(
    folder: string,
    turns: readonly TurnRecord[],
    given: Subject,
    consent: Consent,
  ): Promise<Outcome> {
    const redo = this.forcedRedoOf(given.turnIds);
    const redos = [redo, this.store.receipt(redo?.worktreeUndoId ?? '')];
    const targetOf = (root: string, some: readonly TurnRecord[]): Target => {
      const reversal = reversing(redos.find((each) => each?.folder === root) ?? { changes: [] });
      const paths = new Set(reversal.flatMap(({ path, movedFrom = path }) => [path, movedFrom]));
      const others = some.flatMap(({ changes }) => undoing(changes)).filter(({ path }) => !paths.has(path));
      const renames = this.renames.since(some.at(-1)?.startedAt ?? Date.now());
      return { folder: root, wishes: withMovesOut(renames, root, [...reversal, ...others]) };
    };
    const [own, subject] = [targetOf(folder, turns), { ...given, redo }];
    const applied = turns.flatMap((turn) => {
      const there = turn.folder === folder ? this.destinations.of(turn) : undefined;
      return there ? { ...turn, folder: there.folder, changes: there.changesOf(turn.changes) } : [];
    });
    for (const there of applied) requireFolder(there.folder);
    if (applied[0])
      return this.writer.undoInBoth(own, targetOf(applied[0].folder, applied), subject, consent);
    if (turns.length > 0) requireFolder(folder);
    return this.writer.undo(folder, own.wishes, subject, consent);
  }

  private forcedRedoOf(turnIds: readonly string[]): Receipt | undefined {
    const last = this.store.receipts().find((each) => each.turnIds.some((id) => turnIds.includes(id)));
    return last?.isRedo && last.isForced && isDeepStrictEqual(last.turnIds, turnIds) ? last : undefined;
  }

  /** Whether the turns' work has been applied to a checkout that the redo did not write to. */
  private isAppliedSince({ folder, turnIds }: Receipt): boolean {
    return turnIds
      .flatMap((turnId) => this.turns.get(turnId) ?? [])
      .some((turn) => (this.destinations.of(turn)?.folder ?? folder) !== folder);
  }

  private explain(conflicts: readonly Conflict[], turns: readonly TurnRecord[]): Conflict[] {
    const last = turns.at(-1);
    const later = last ? this.turns.after(last) : [];
    const paths = new Set(
      later.flatMap(({ folder, changes }) => changes.map(({ path }) => join(folder, path))),
    );
    return conflicts.map((conflict) =>
      conflict.canOverwrite && paths.has(conflict.path)
        ? { ...conflict, reason: `${conflict.reason}, and a later turn changed it too` }
        : conflict,
    );
  }
}

function requireFolder(folder: string): void {
  if (!statOrNothing(folder))
    throw new Error(
      `The folder ${folder} no longer exists. If it was a worktree, run “Restore Removed Worktree…” first.`,
    );
}

/** Waits until the conversation's changes so far are recorded, and throws if a turn is still running. */
async function atRest(conversation: ReviewedConversation): Promise<void> {
  await conversation.settled();
  if (isAtWork(conversation.state.activity))
    throw new Error('Stop the conversation first: a turn is still running.');
}
