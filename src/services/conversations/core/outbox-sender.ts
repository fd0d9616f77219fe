import { setTimeout as delay } from 'node:timers/promises';
import { nextToSend } from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import { DisconnectedError, RefusedError, type LiveThread, type ThreadHistory } from '../../codex/protocol';
import { isRefusedWrite } from '../../platform/database/storage-error';
import type { TurnRecorder, UndoNote } from '../../review';
import { messageTexts, titleFromMessage } from '../store/message-text';
import type { OutboxEntry } from '../store/outbox';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { MessageQueue } from './message-queue';
import type { ConversationReferences } from './references';
import type { ThreadOwnership } from './thread-ownership';
import type { TurnConditions } from './turn-starter';

/** Time for Codex to start a turn of its own for a steer that just missed the last one. It gives no sign of not doing so. */
const LATE_STEER_GRACE_MS = 200;

/**
 * Takes one conversation's outbox to Codex, each message exactly once. An acknowledgement proves nothing:
 * an entry stays `sending` until Codex records it, or until no turn runs and history shows that it did not.
 */
export class OutboxSender {
  /** The notes about undos that went with each entry. They count as sent once that entry is recorded. */
  private readonly notesInFlight = new Map<string, readonly UndoNote[]>();

  constructor(
    private readonly stored: StoredConversation,
    private readonly queue: MessageQueue,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly recorder: TurnRecorder,
    private readonly conditions: TurnConditions,
    private readonly readers: { threadHistory: ThreadHistory; references: ConversationReferences },
  ) {}

  /** Sends all that can be sent now. Call it under the thread lock. */
  async drain(isReady: () => boolean): Promise<void> {
    const maySend = (): boolean => isReady() && this.conditions.allowsTurns();
    try {
      while (maySend() && this.queue.canSend) {
        const thread = await this.ownership.acquire();
        if (!thread || !(await this.step(thread))) return;
      }
    } catch (error) {
      // The entries wait as they are, and Codex or the database coming back drains them again.
      if (error instanceof DisconnectedError || isRefusedWrite(error) || !maySend()) return;
      this.queue.failOutgoing(messageOf(error));
    }
  }

  onRecorded(clientId: string): void {
    const payload = this.queue.entries.payloadOf(clientId);
    this.queue.markRecorded(clientId, () => {
      this.recorder.markNotesSent(this.notesInFlight.get(clientId) ?? []);
      if (payload && this.stored.read().title === '')
        this.stored.update({ title: titleFromMessage(payload) });
    });
    this.notesInFlight.delete(clientId);
  }

  /** Looks in history for every entry that is still `sending`. No turn may be running. */
  async reconcile(thread: LiveThread): Promise<void> {
    const unconfirmed = this.queue.entries.pending().filter(({ state }) => state === 'sending');
    if (unconfirmed.length > 0) await delay(LATE_STEER_GRACE_MS);
    for (const entry of unconfirmed) {
      if (await this.findInHistory(thread, entry)) continue;
      if (thread.isBusy) return;
      this.queue.markLost(entry);
    }
  }

  /** Returns whether it did anything. */
  private async step(thread: LiveThread): Promise<boolean> {
    const entries = this.queue.entries.pending();
    if (!thread.isBusy && entries.some(({ state }) => state === 'sending')) {
      await this.reconcile(thread);
      return true;
    }
    const next = nextToSend(entries);
    if (!next || (thread.isBusy && !(next.mode === 'steer' && thread.canSteer))) return false;
    await this.send(thread, next);
    return true;
  }

  private async send(thread: LiveThread, queued: OutboxEntry): Promise<void> {
    if (queued.attempts > 0 && (await this.findInHistory(thread, queued))) return;
    const references = await this.readers.references.for(this.stored.id, queued);
    if (!thread.isBusy) await this.recorder.beforeTurn();
    const entry = this.queue.beginAttempt(queued.id, this.transcript.lastFinishedTurn?.id);
    if (!entry) return this.recorder.cancelTurn();
    const notes = this.recorder.unsentNotes();
    this.notesInFlight.set(entry.id, notes);
    const message = {
      clientId: entry.id,
      texts: messageTexts(entry),
      notes: notes.map(({ text }) => text),
      untrusted: entry.origin?.untrusted,
      references,
      attachments: entry.attachments,
      outputSchema: entry.turn?.outputSchema,
    };
    const forceReadOnly = entry.turn?.access === 'read-only';
    try {
      await thread.send(message, { ...this.conditions.settings(), forceReadOnly });
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      this.recorder.cancelTurn();
      this.queue.markFailed(entry.id, error.message);
    }
  }

  private async findInHistory(thread: LiveThread, { id, afterTurnId }: OutboxEntry): Promise<boolean> {
    const turn = await this.readers.threadHistory.turnWithMessage(thread.id, id, afterTurnId);
    if (turn !== undefined) this.onRecorded(id);
    return turn !== undefined;
  }
}
