import { setTimeout as delay } from 'node:timers/promises';
import type { TurnSettings } from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import { DisconnectedError, RefusedError, type LiveThread, type ThreadHistory } from '../../codex/protocol';
import { isRefusedWrite } from '../../platform/database/storage-error';
import type { TurnRecorder, UndoNote } from '../../review';
import { messageTexts } from '../store/message-text';
import type { Outbox, OutboxEntry } from '../store/outbox';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ThreadOwnership } from './thread-ownership';

/** A hook can swallow a message every time, and resending it for ever would run turns for ever. */
const MAX_ATTEMPTS = 3;
/** Time for Codex to start a turn of its own for a steer that just missed the last one. It gives no sign of not doing so. */
const LATE_STEER_GRACE_MS = 200;

export interface DeliveryHost {
  /** Whether Codex is running and signed in. */
  isReady(): boolean;
  turnSettings(): TurnSettings;
  referencesOf(entry: OutboxEntry): Promise<string[]>;

  onRecorded(clientId: string): void;
  onChanged(): void;
}

/**
 * Takes one conversation's outbox to Codex, each message exactly once. An acknowledgement proves nothing:
 * an entry stays `sending` until Codex records it, or until no turn runs and history shows that it did not.
 */
export class OutboxSender {
  /** Entries that were on their way when the user pressed Stop. If lost, they must not start a new turn. */
  private readonly stopped = new Set<string>();
  /** Entries whose pause the database has yet to take. Nothing goes out meanwhile. */
  private readonly toPause = new Set<string>();
  /** By entry id. They count as told once that entry is recorded. */
  private readonly notesUnderWay = new Map<string, readonly UndoNote[]>();

  constructor(
    private readonly outbox: Outbox,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly history: ThreadHistory,
    private readonly recorder: TurnRecorder,
    private readonly host: DeliveryHost,
  ) {}

  /** Does all that can be done now. Never call it twice at once. */
  async drain(): Promise<void> {
    try {
      while (this.host.isReady() && this.outbox.hasOutgoing() && this.toPause.size === 0) {
        const thread = await this.ownership.acquire();
        const progressed = thread && (await this.step(thread));
        if (!progressed) return;
      }
    } catch (error) {
      // The entries wait as they are, and Codex or the database coming back drains them again.
      if (error instanceof DisconnectedError || isRefusedWrite(error) || !this.host.isReady()) return;
      this.outbox.transitionAll('queued', 'failed', messageOf(error));
      this.outbox.transitionAll('sending', 'failed', messageOf(error));
    } finally {
      this.host.onChanged();
    }
  }

  afterRecorded(clientId: string): void {
    this.recorder.markNotesSent(this.notesUnderWay.get(clientId) ?? []);
    this.notesUnderWay.delete(clientId);
  }

  /** Holds back what was queued behind a turn that did not finish. An event does not build on that turn. */
  pause(): void {
    this.holdBack(this.outbox.pending().filter(({ origin, state }) => !origin?.event || state === 'editing'));
  }

  /** Like `pause`, and also holds back events and whatever turns out to be lost with the turn. */
  stop(): void {
    const entries = this.outbox.pending();
    this.holdBack(entries);
    for (const { id } of entries) this.stopped.add(id);
  }

  /** Settles, from history, every entry that is still `sending`. No turn may be running. */
  async reconcile(thread: LiveThread): Promise<void> {
    const inDoubt = this.outbox.pending().filter(({ state }) => state === 'sending');
    if (inDoubt.length === 0) return;
    await delay(LATE_STEER_GRACE_MS);
    for (const entry of inDoubt) {
      if (await this.foundInHistory(thread, entry)) continue;
      if (thread.isBusy) return;
      if (this.stopped.has(entry.id)) this.outbox.transition(entry.id, 'sending', 'paused');
      else if (entry.attempts < MAX_ATTEMPTS) this.outbox.transition(entry.id, 'sending', 'queued');
      else
        this.outbox.transition(
          entry.id,
          'sending',
          'failed',
          'Codex accepted this message but never recorded it.',
        );
    }
  }

  /** Never throws, since Stop must work on a full disk too. */
  private holdBack(entries: readonly OutboxEntry[]): void {
    for (const { id, state } of entries) if (state === 'queued' || state === 'editing') this.toPause.add(id);
    this.outbox.eventually(() => {
      for (const id of this.toPause) {
        this.outbox.transition(id, 'queued', 'paused');
        this.outbox.transition(id, 'editing', 'paused');
        this.toPause.delete(id);
      }
    });
  }

  private async step(thread: LiveThread): Promise<boolean> {
    const entries = this.outbox.pending();
    if (!thread.isBusy && entries.some(({ state }) => state === 'sending')) {
      await this.reconcile(thread);
      return true;
    }
    const queued = entries.filter(({ state }) => state === 'queued');
    const steer = thread.canSteer ? queued.find(({ mode }) => mode === 'steer') : undefined;
    const first = entries.find(({ state }) => state === 'queued' || state === 'editing');
    const next = steer ?? (thread.isBusy || first?.state === 'editing' ? undefined : first);
    if (next) await this.send(thread, next);
    return next !== undefined;
  }

  private async send(thread: LiveThread, queued: OutboxEntry): Promise<void> {
    if (queued.attempts > 0 && (await this.foundInHistory(thread, queued))) return;
    const references = await this.host.referencesOf(queued);
    if (!thread.isBusy) await this.recorder.beforeTurn();
    const entry = this.outbox.beginAttempt(queued.id, this.transcript.lastFinishedTurn?.id);
    if (!entry) return this.recorder.cancelTurn();
    this.stopped.delete(entry.id);
    this.host.onChanged();
    const notes = this.recorder.unsentNotes();
    this.notesUnderWay.set(entry.id, notes);
    try {
      const message = {
        clientId: entry.id,
        texts: messageTexts(entry),
        notes: notes.map(({ text }) => text),
        untrusted: entry.origin?.untrusted,
        references,
        attachments: entry.attachments,
        outputSchema: entry.turn?.outputSchema,
      };
      await thread.send(message, {
        ...this.host.turnSettings(),
        forceReadOnly: entry.turn?.access === 'read-only',
      });
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      this.recorder.cancelTurn();
      this.outbox.transition(entry.id, 'sending', 'failed', error.message);
    }
  }

  private async foundInHistory(thread: LiveThread, { id, afterTurnId }: OutboxEntry): Promise<boolean> {
    const found = (await this.history.turnWithMessage(thread.id, id, afterTurnId)) !== undefined;
    if (found) this.host.onRecorded(id);
    return found;
  }
}
