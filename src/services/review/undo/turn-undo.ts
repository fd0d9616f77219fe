import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isTurnActive } from '../../../shared/conversation';
import type { RestoreScope } from '../../../shared/review';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths } from '../../platform/files/paths';
import { affectsFile, diffPaths, toFileDiffs } from '../changes/file-diffs';
import type { RenameStore } from '../store/rename-store';
import type { TurnRecord, TurnStore } from '../store/turn-store';
import type { UndoRecord, UndoStore } from '../store/undo-store';
import type { TurnLog } from '../turns/turn-log';
import type { ApplyDestinations } from '../unreviewed/apply-destinations';
import { markMovedOut } from '../unreviewed/apply-renames';
import { revertRequests, undoRequests, type WriteConflict } from '../write/plan-changes';
import type { ReviewedConversation, ReviewedConversations } from './reviewed-conversation';
import { checkDoubts, type Consent, type UndoResult } from './undo-result';
import type { UndoSubject, UndoTarget, UndoWriter } from './undo-writer';

const INHERITED_TURN =
  'Those changes belong to the conversation that this one was forked from. Undo them there.';

export class TurnUndo {
  constructor(
    private readonly conversations: ReviewedConversations,
    private readonly turns: TurnStore,
    private readonly store: UndoStore,
    private readonly writer: UndoWriter,
    private readonly turnLog: TurnLog,
    private readonly destinations: ApplyDestinations,
    private readonly renames: RenameStore,
  ) {}

  /** Undoes the latest turn that still has changes to undo, so each call goes one turn further back. */
  async lastTurn(conversation: ReviewedConversation, consent: Consent = {}): Promise<UndoResult> {
    await requireIdle(conversation);
    const turn = this.turns.forConversation(conversation.id).findLast((each) => this.hasChangesToUndo(each));
    if (!turn) throw new Error('No turn of this conversation has changes to undo.');
    return this.undoTurns(conversation, [turn], consent, true);
  }

  /** With `path`, only what the turn did to that file. */
  turn(
    conversation: ReviewedConversation,
    turnId: string,
    consent: Consent = {},
    path?: string,
  ): Promise<UndoResult> {
    return this.several(conversation, [turnId], consent, path);
  }

  /** Undoes the turns, given oldest first, that are not undone yet. With `path`, only that file of the first. */
  async several(
    conversation: ReviewedConversation,
    turnIds: readonly string[],
    consent: Consent,
    path?: string,
  ): Promise<UndoResult> {
    await requireIdle(conversation);
    const known = turnIds.flatMap((turnId) => this.turns.get(turnId) ?? []);
    if (known.length === 0) throw new Error('That turn changed no files.');
    if (known.some(({ conversationId }) => conversationId !== conversation.id))
      throw new Error(INHERITED_TURN);
    const turns = known.filter(({ state }) => state !== 'undone');
    const [turn] = turns;
    if (!turn) throw new Error('That turn is undone already.');
    if (path === undefined) return this.undoTurns(conversation, turns, consent, true);

    const paths = toFileDiffs(turn.changes)
      .filter((file) => file.path === path)
      .flatMap(diffPaths);
    if (paths.length === 0) throw new Error(`${path} is no longer among that turn’s changes.`);
    const folders = paths.flatMap(ancestorPaths);
    const changes = turn.changes.filter((change) =>
      (affectsFile(change) ? paths : folders).includes(change.path),
    );
    return this.undoTurns(conversation, [{ ...turn, changes, leftOut: [] }], consent, true, true);
  }

  /** Goes back to before the message that began the turn, and sends `editedText` in its place if there is any. */
  async restoreBefore(
    conversation: ReviewedConversation,
    turnId: string,
    scope: RestoreScope,
    consent: Consent = {},
    editedText?: string,
  ): Promise<UndoResult> {
    await requireIdle(conversation);
    if (scope !== 'conversation') this.assertNotInherited(conversation, turnId);
    const later = this.turns
      .forConversation(conversation.id, turnId)
      .filter(({ state }) => state !== 'undone');
    const turns = scope === 'conversation' ? [] : later;
    const outcome = await this.undoTurns(conversation, turns, consent, scope === 'files');
    const record = outcome.status === 'done' && this.store.get(outcome.undoId ?? '');
    if (!record || scope === 'files') return outcome;
    const previousThreadId = await conversation.rewind
      .before(turnId, editedText)
      .catch(async (error: unknown) => {
        // Restore both or neither: the rewind failed, and Codex was not told that the files were undone.
        await this.redoRecord(record, {}, false);
        throw error;
      });
    this.store.updateRecord(record.id, { previousThreadId });
    return outcome;
  }

  /** Redoes the latest undo of this conversation's work, or of single files in its folder. */
  redoLast(conversation: ReviewedConversation, consent: Consent = {}): Promise<UndoResult> {
    const records = this.store.records().filter(({ isRedo }) => !isRedo);
    const inFolder = records.find(
      ({ folder, turnIds }) => folder === conversation.state.folder && turnIds.length === 0,
    );
    const record = records.find(
      (record) => record === inFolder || record.conversationIds.includes(conversation.id),
    );
    const whole = records.find(({ worktreeUndoId }) => record && worktreeUndoId === record.id);
    return this.redo((whole ?? record)?.id, consent);
  }

  /** Redoes the whole undo that included this turn. */
  redoTurn(turnId: string, consent: Consent = {}): Promise<UndoResult> {
    return this.redo(this.turns.get(turnId)?.undoId, consent);
  }

  async redo(undoId: string | undefined, consent: Consent = {}): Promise<UndoResult> {
    const record = this.store.get(undoId ?? '');
    if (!record) throw new Error('There is nothing to redo.');
    const { conversationIds, turnIds, previousThreadId } = record;
    const conversation = this.conversations.get(conversationIds[0] ?? '');
    if (conversation && (turnIds.length > 0 || previousThreadId)) await requireIdle(conversation);
    const outcome = await this.redoRecord(record, consent, previousThreadId === undefined);
    if (outcome.status !== 'done' || !previousThreadId) return outcome;
    await conversation?.rewind.returnTo(previousThreadId);
    // Offer no `redoId`: only another `restoreBefore` reverses both the files and the conversation.
    return { ...outcome, redoId: undefined };
  }

  /** Reverts exactly what a redo wrote to the files. */
  async reverseRedo(redoId: string | undefined, consent: Consent = {}): Promise<UndoResult> {
    const redo = this.store.get(redoId ?? '');
    if (!redo || redo.turnIds.some((turnId) => this.turns.get(turnId)?.state !== 'done'))
      throw new Error('That redo is undone already.');
    const conversation = this.conversations.get(redo.conversationIds[0] ?? '');
    if (conversation && redo.turnIds.length > 0) await requireIdle(conversation);
    const { folder, conversationIds, isPartial, worktreeUndoId = '' } = redo;
    requireFolder(folder);
    // Do not mark turns as undone while some of their work remains, here or in a checkout it was applied to.
    const turnIds = isPartial || this.isAppliedSince(redo) ? [] : redo.turnIds;
    const [subject, requests] = [{ conversationIds, turnIds, notifyCodex: true, redo }, revertRequests(redo)];
    const other = this.store.get(worktreeUndoId);
    if (!other) return this.writer.undo(folder, requests, subject, consent);
    const worktree = { folder: other.folder, requests: revertRequests(other) };
    return this.writer.undoInBoth(worktree, { folder, requests }, subject, consent);
  }

  /** False also if each of the turn's files was undone individually. */
  private hasChangesToUndo({ turnId, state, changes, leftOut }: TurnRecord): boolean {
    if (state !== 'done' || changes.length + leftOut.length === 0) return false;
    const states = this.turnLog.reviewStates(turnId);
    if (states.size === 0) return true;
    return changes.some((change) => affectsFile(change) && states.get(change.path) !== 'undone');
  }

  /** A fork shows the cards of the turns that it inherited, but only the source conversation may undo them. */
  private assertNotInherited({ id, transcript }: ReviewedConversation, turnId: string): void {
    for (let turn = transcript.turn(turnId); turn; turn = transcript.turnAfter(turn.id)) {
      const hasChanges = turn.changes !== undefined && turn.changes.state !== 'undone';
      if (hasChanges && this.turns.get(turn.id)?.conversationId !== id) throw new Error(INHERITED_TURN);
    }
  }

  private redoRecord(record: UndoRecord, consent: Consent, notifyCodex: boolean): Promise<UndoResult> {
    requireFolder(record.folder);
    return this.writer.redoInBoth(record, consent, notifyCodex);
  }

  /** With `isPartial`, the turns are not marked as undone, and their cards say which files were. */
  private async undoTurns(
    conversation: ReviewedConversation,
    turns: readonly TurnRecord[],
    consent: Consent,
    notifyCodex: boolean,
    isPartial = false,
  ): Promise<UndoResult> {
    if (turns.some(({ state }) => state === 'expired'))
      throw new Error('The content of that turn is no longer kept, so it cannot be undone.');
    const [folder = conversation.state.folder, otherFolder] = new Set(
      turns.filter((turn) => turn.changes.length > 0).map((turn) => turn.folder),
    );
    if (otherFolder)
      throw new Error('These turns changed files in more than one project. Undo them one at a time.');
    const all = turns.flatMap(({ changes }) => changes);
    const restorable = all.filter(({ unrestorable }) => !unrestorable);
    const { question, changes } = checkDoubts(restorable, consent);
    if (question) return question;

    const allowed = new Set(changes);
    const chosen = turns
      .toReversed()
      .map((turn) => ({ ...turn, changes: turn.changes.filter((change) => allowed.has(change)) }));
    // Do not mark a turn as undone if some of its files are skipped.
    isPartial ||= restorable.some((change) => !allowed.has(change));
    const turnIds = isPartial ? [] : turns.map(({ turnId }) => turnId);
    const subject = { conversationIds: [conversation.id], turnIds, notifyCodex };
    const outcome = await this.write(folder, chosen, subject, consent);
    if (outcome.status === 'conflict')
      return { ...outcome, conflicts: this.addCause(outcome.conflicts, turns) };
    if (outcome.status !== 'done') return outcome;
    for (const turn of isPartial ? chosen : []) this.turnLog.markUndone(turn);
    const skipped = all.filter(({ unrestorable }) => unrestorable).map(({ path }) => path);
    return { ...outcome, skipped: [...skipped, ...turns.flatMap(({ leftOut }) => leftOut)] };
  }

  /** `turns` are newest first. If a forced redo of them overwrote edits, this restores those edits. */
  private write(
    folder: string,
    turns: readonly TurnRecord[],
    given: UndoSubject,
    consent: Consent,
  ): Promise<UndoResult> {
    const redo = this.findForcedRedo(given.turnIds);
    const redos = [redo, this.store.get(redo?.worktreeUndoId ?? '')];
    const targetFor = (root: string, group: readonly TurnRecord[]): UndoTarget => {
      const reversal = revertRequests(redos.find((each) => each?.folder === root) ?? { changes: [] });
      const paths = new Set(reversal.flatMap(({ path, movedFrom = path }) => [path, movedFrom]));
      const others = group
        .flatMap(({ changes }) => undoRequests(changes))
        .filter(({ path }) => !paths.has(path));
      const renames = this.renames.since(group.at(-1)?.startedAt ?? Date.now());
      return { folder: root, requests: markMovedOut(renames, root, [...reversal, ...others]) };
    };
    const [own, subject] = [targetFor(folder, turns), { ...given, redo }];
    const applied = turns.flatMap((turn) => {
      const target = turn.folder === folder ? this.destinations.forTurn(turn) : undefined;
      return target ? { ...turn, folder: target.folder, changes: target.mapChanges(turn.changes) } : [];
    });
    for (const target of applied) requireFolder(target.folder);
    if (applied[0])
      return this.writer.undoInBoth(own, targetFor(applied[0].folder, applied), subject, consent);
    if (turns.length > 0) requireFolder(folder);
    return this.writer.undo(folder, own.requests, subject, consent);
  }

  private findForcedRedo(turnIds: readonly string[]): UndoRecord | undefined {
    const last = this.store.records().find((each) => each.turnIds.some((id) => turnIds.includes(id)));
    return last?.isRedo && last.isForced && isDeepStrictEqual(last.turnIds, turnIds) ? last : undefined;
  }

  /** Whether the turns' work has been applied to a checkout that the redo did not write to. */
  private isAppliedSince({ folder, turnIds }: UndoRecord): boolean {
    return turnIds
      .flatMap((turnId) => this.turns.get(turnId) ?? [])
      .some((turn) => (this.destinations.forTurn(turn)?.folder ?? folder) !== folder);
  }

  private addCause(conflicts: readonly WriteConflict[], turns: readonly TurnRecord[]): WriteConflict[] {
    const last = turns.at(-1);
    const later = last ? this.turns.laterTurns(last) : [];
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
  if (!lstatIfExists(folder))
    throw new Error(
      `The folder ${folder} no longer exists. If it was a worktree, run “Restore Removed Worktree…” first.`,
    );
}

/** Waits until the conversation's changes so far are recorded, and throws if a turn is still running. */
async function requireIdle(conversation: ReviewedConversation): Promise<void> {
  await conversation.settled();
  if (isTurnActive(conversation.state.activity))
    throw new Error('Stop the conversation first: a turn is still running.');
}
