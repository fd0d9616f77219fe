import { randomUUID } from 'node:crypto';
import { isAtWork } from '../../shared/conversation';
import type { RestoreScope } from '../../shared/review';
import type { Conversation } from '../conversations/conversation';
import type { Conversations } from '../conversations/conversations';
import type { Change } from '../snapshots/types';
import type { TurnRecord, TurnStore } from '../store/turn-store';
import type { Receipt, UndoStore } from '../store/undo-store';
import { toFileDiffs } from './changed-files';
import { naming } from './notes';
import { reverse, type Conflict, type Wish } from './plan';
import type { Attempt, Transactions } from './transactions';
import type { TurnLog } from './turn-log';
import type { Unreviewed } from './unreviewed';

export type Outcome =
  /** `files` were written, and `skipped` could not be. Both are relative paths. `undoId` is absent after a redo. */
  | {
      readonly status: 'done';
      readonly undoId?: string;
      readonly files: readonly string[];
      readonly skipped: readonly string[];
      /** Not removed, because they hold other files, such as ignored ones. */
      readonly keptFolders?: readonly string[];
    }
  /** Nothing was changed. Ask again with `overwrite`, if every conflict allows it. Paths are absolute. */
  | { readonly status: 'conflict'; readonly conflicts: readonly Conflict[] }
  /** Nothing was changed. Ask again with `confirmed`. */
  | { readonly status: 'doubt'; readonly reason: string; readonly files: readonly string[] };

export interface Consent {
  readonly confirmed?: boolean;
  readonly overwrite?: boolean;
}

/** Whose work a write takes back. */
interface Subject {
  readonly conversationIds: readonly string[];
  readonly turnIds: readonly string[];
  /** False when the conversation is about to forget that work anyway. */
  readonly tellCodex: boolean;
}

const INHERITED = 'Those changes belong to the conversation that this one was forked from. Undo them there.';

/** Takes turns back and brings them back. Each undo leaves a receipt, from which it is redone. */
export class Undo {
  constructor(
    private readonly conversations: Pick<Conversations, 'get'>,
    private readonly turns: TurnStore,
    private readonly turnLog: TurnLog,
    private readonly store: UndoStore,
    private readonly transactions: Transactions,
    private readonly unreviewed: Unreviewed,
  ) {}

  /** The latest turn that changed files and is still in force, so that repeating it goes further back. */
  async lastTurn(conversation: Conversation, consent: Consent = {}): Promise<Outcome> {
    await atRest(conversation);
    const turn = this.turns
      .ofConversation(conversation.id)
      .findLast(({ state, changes, leftOut }) => state === 'done' && changes.length + leftOut.length > 0);
    if (!turn) throw new Error('No turn of this conversation has changes to undo.');
    return this.undoTurns(conversation, [turn], consent, true);
  }

  async turn(conversation: Conversation, turnId: string, consent: Consent = {}): Promise<Outcome> {
    await atRest(conversation);
    const turn = this.turns.get(turnId);
    if (!turn) throw new Error('That turn changed no files.');
    if (turn.conversationId !== conversation.id) throw new Error(INHERITED);
    if (turn.state === 'undone') throw new Error('That turn is undone already.');
    return this.undoTurns(conversation, [turn], consent, true);
  }

  /** Goes back to before the message that began the turn, and sends `editedText` in its place if there is any. */
  async restoreBefore(
    conversation: Conversation,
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
        // Both or neither, since Codex has not been told about the files.
        await this.bringBack(receipt, {}, false);
        throw error;
      });
    this.store.saveReceipt({ ...receipt, previousThreadId });
    return outcome;
  }

  /** Writes changes that take back a part of what some conversations did. */
  async write(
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
      commit: ({ changes }) => {
        this.store.saveReceipt({ id: undoId, at: Date.now(), folder, changes, conversationIds, turnIds });
        for (const turnId of turnIds) this.turns.setUndone(turnId, undoId);
        if (tellCodex)
          for (const id of conversationIds) this.tell(id, undoId, 'The user undid your edits to', changes);
      },
    });
    if ('written' in attempt) await this.unreviewed.follow(folder, attempt.written.changes);
    return this.conclude(attempt, conversationIds, undoId);
  }

  /** The latest undo that concerns the conversation, or any file in its folder. */
  redoLast(conversation: Conversation, consent: Consent = {}): Promise<Outcome> {
    const receipts = this.store.receipts();
    const inFolder = receipts.find(
      ({ folder, turnIds }) => folder === conversation.state.folder && turnIds.length === 0,
    );
    const receipt = receipts.find(
      (receipt) => receipt === inFolder || receipt.conversationIds.includes(conversation.id),
    );
    return this.redo(receipt?.id, consent);
  }

  /** Redoes the whole undo that took this turn back. */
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
    if (outcome.status === 'done' && previousThreadId) await conversation?.rewind.returnTo(previousThreadId);
    return outcome;
  }

  /** A fork shows the cards of the turns that it began with, but they stay their source's. */
  private refuseInherited({ id, transcript }: Conversation, turnId: string): void {
    for (let turn = transcript.turn(turnId); turn; turn = transcript.turnAfter(turn.id)) {
      const isInForce = turn.changes !== undefined && turn.changes.state !== 'undone';
      if (isInForce && this.turns.get(turn.id)?.conversationId !== id) throw new Error(INHERITED);
    }
  }

  private async bringBack(receipt: Receipt, { overwrite }: Consent, tellCodex: boolean): Promise<Outcome> {
    const { folder, conversationIds } = receipt;
    const wishes = receipt.changes.map(reverse);
    const attempt = await this.transactions.run({
      folder,
      wishes,
      overwrite,
      commit: ({ changes }) => this.commitRedo(receipt, changes, tellCodex),
    });
    if ('written' in attempt) {
      await this.unreviewed.add(
        folder,
        attempt.written.changes,
        conversationIds[0] ?? '',
        await this.unreviewed.headOf(folder),
      );
    }
    return this.conclude(attempt, conversationIds);
  }

  private async undoTurns(
    conversation: Conversation,
    turns: readonly TurnRecord[],
    consent: Consent,
    tellCodex: boolean,
  ): Promise<Outcome> {
    if (turns.some(({ state }) => state === 'expired'))
      throw new Error('The content of that turn is no longer kept, so it cannot be undone.');
    const changes = turns.toReversed().flatMap((turn) => turn.changes);
    const [folder = conversation.state.folder, otherFolder] = new Set(
      turns.filter((turn) => turn.changes.length > 0).map((turn) => turn.folder),
    );
    if (otherFolder)
      throw new Error('These turns changed files in more than one project. Undo them one at a time.');
    const reason = turns.find(({ doubt }) => doubt)?.doubt;
    if (reason && !consent.confirmed && !consent.overwrite)
      return { status: 'doubt', reason, files: pathsOf(changes) };

    const { skipped = [], wished = [] } = Object.groupBy(changes, ({ unrestorable }) =>
      unrestorable ? 'skipped' : 'wished',
    );
    const subject = {
      conversationIds: [conversation.id],
      turnIds: turns.map(({ turnId }) => turnId),
      tellCodex,
    };
    const outcome = await this.write(folder, wished.map(reverse), subject, consent);
    const unrestored = [...skipped.map(({ path }) => path), ...turns.flatMap(({ leftOut }) => leftOut)];
    return outcome.status === 'done' ? { ...outcome, skipped: unrestored } : outcome;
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
    const quoted = pathsOf(changes).map((path) => JSON.stringify(path).replaceAll('<', '\\u003c'));
    for (const sentence of naming(`${lead} these files`, quoted)) {
      this.store.addNote(
        conversationId,
        undoId,
        `${sentence} Read them again before you rely on their content.`,
      );
    }
  }

  private conclude(attempt: Attempt, conversationIds: readonly string[], undoId?: string): Outcome {
    if ('conflicts' in attempt) return { status: 'conflict', conflicts: attempt.conflicts };
    for (const id of conversationIds) this.turnLog.announce(id);
    const files = toFileDiffs(attempt.written.changes).map(({ path }) => path);
    return { status: 'done', undoId, files, skipped: [], keptFolders: attempt.keptFolders };
  }
}

function pathsOf(changes: readonly Change[]): string[] {
  return [...new Set(toFileDiffs(changes).flatMap(({ from, path }) => (from ? [from, path] : path)))];
}

/** Also waits for the snapshot after a turn that has just ended. */
async function atRest(conversation: Conversation): Promise<void> {
  await conversation.settled();
  if (isAtWork(conversation.state.activity))
    throw new Error('Stop the conversation first: a turn is still running.');
}
