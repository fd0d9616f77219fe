import { nextToSend, type SendMode } from '../../../shared/conversation';
import type { MessagePayload, Outbox, OutboxEntry, OutboxReader, StoredState } from '../store/outbox';
import type { ConversationStateModel } from './state-model';

/** A hook can swallow a message every time, and resending it for ever would run turns for ever. */
const MAX_ATTEMPTS = 3;

/** The only writer of a conversation's outbox. Each change is published. A boolean result says whether it applied. */
export class MessageQueue {
  /** Entries that existed when the user pressed Stop. If Codex loses one, it must not start a new turn. */
  private readonly stopped = new Set<string>();
  /** Entries whose pause the database has refused so far. */
  private readonly toPause = new Set<string>();

  readonly entries: OutboxReader;

  constructor(
    private readonly outbox: Outbox,
    private readonly state: ConversationStateModel,
  ) {
    this.entries = outbox;
  }

  get canSend(): boolean {
    return this.toPause.size === 0 && this.outbox.hasOutgoing();
  }

  add(payload: MessagePayload, mode: SendMode, place?: 'first'): string {
    return this.state.update(() => {
      // A steer is meant for the turn that a message is about to start, and must not start one ahead of it.
      const opener = mode === 'steer' ? this.aboutToStartTurn() : undefined;
      if (opener) this.outbox.makeSteer(opener.id);
      return this.outbox.add(payload, mode, place);
    });
  }

  /** Queues it under this id, unless it is being sent or is recorded already. */
  ensure(id: string, payload: MessagePayload, mode: SendMode): void {
    this.state.update(() => this.outbox.ensure(id, payload, mode));
  }

  edit(id: string, payload: MessagePayload): boolean {
    return this.state.update(() => this.outbox.edit(id, payload));
  }

  remove(id: string): boolean {
    return this.state.update(() => this.outbox.remove(id));
  }

  move(id: string, direction: 'up' | 'down'): void {
    this.state.update(() => this.outbox.move(id, direction));
  }

  /** Puts it ahead of the others, to steer a running turn. */
  sendNow(id: string): void {
    this.state.update(() => this.outbox.expedite(id));
  }

  /** Until the edit is saved or discarded, neither the message nor those behind it go out. */
  setEditing(id: string, isEditing: boolean): void {
    if (!isEditing) return this.state.update(() => this.outbox.discardEdit(id));
    if (!this.state.update(() => this.outbox.beginEdit(id)))
      throw new Error('That message has already gone out.');
  }

  /** After a turn that did not finish. Events go on, as they do not build on it. Returns the ids that were queued. */
  pauseUserMessages(): string[] {
    const entries = this.outbox
      .pending()
      .filter(({ origin, state }) => !origin?.event || state === 'editing');
    this.pause(entries);
    return entries.filter(({ state }) => state === 'queued' || state === 'editing').map(({ id }) => id);
  }

  /** For Stop. It also pauses events, and any message that turns out to be lost with the turn. */
  pauseAll(): void {
    const entries = this.outbox.pending();
    for (const { id } of entries) this.stopped.add(id);
    this.pause(entries);
  }

  /** Never throws, since Stop must work on a full disk too. */
  pause(entries: readonly Pick<OutboxEntry, 'id' | 'state'>[]): void {
    for (const { id, state } of entries) if (state === 'queued' || state === 'editing') this.toPause.add(id);
    const write = (): void => {
      for (const id of this.toPause) this.outbox.pause(id, 'queued');
      this.toPause.clear();
    };
    this.outbox.database.writeOrDefer(() => this.state.update(write));
  }

  unpause(ids: readonly string[]): void {
    this.transition(ids, 'paused', 'queued');
  }

  resume(): void {
    this.state.update(() => this.outbox.transitionAll('paused', 'queued'));
  }

  /** Claims an entry for sending if it is still the next, and returns it as it is at that moment. */
  beginAttempt(id: string, afterTurnId: string | undefined): OutboxEntry | undefined {
    const entry = this.state.update(() => this.outbox.beginAttempt(id, afterTurnId));
    if (entry) this.stopped.delete(id);
    return entry;
  }

  /** `alsoWrite` joins the same transaction. */
  markRecorded(id: string, alsoWrite: () => void): void {
    const write = (): void => {
      this.outbox.markRecorded(id);
      alsoWrite();
    };
    this.state.update(() => this.outbox.database.atomically(write));
  }

  /** Codex acknowledged it, but its turn ended and history does not have it. */
  markLost({ id, attempts }: OutboxEntry): void {
    if (this.stopped.has(id)) this.state.update(() => this.outbox.pause(id, 'sending'));
    else if (attempts < MAX_ATTEMPTS) this.transition([id], 'sending', 'queued');
    else this.markFailed(id, 'Codex accepted this message but never recorded it.');
  }

  markFailed(id: string, error: string): void {
    this.state.update(() => this.outbox.transition(id, 'sending', 'failed', error));
  }

  failOutgoing(error: string): void {
    this.state.update(() => {
      this.outbox.transitionAll('queued', 'failed', error);
      this.outbox.transitionAll('sending', 'failed', error);
    });
  }

  private aboutToStartTurn(): OutboxEntry | undefined {
    const entries = this.outbox.pending();
    const hasTurn = this.state.isTurnActive || entries.some(({ state }) => state === 'sending');
    return hasTurn || this.state.isRetryPending ? undefined : nextToSend(entries);
  }

  private transition(ids: readonly string[], from: StoredState, to: StoredState): void {
    this.state.update(() => ids.forEach((id) => this.outbox.transition(id, from, to)));
  }
}
