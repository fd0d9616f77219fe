import type { TurnSettings } from '../../../shared/conversation';
import { WORKTREE_NOT_READY } from '../../../shared/monitor-text';
import type { LiveThread, ThreadEvent } from '../../codex/protocol';
import type { TurnRecorder } from '../../review';
import type { OutboxReader } from '../store/outbox';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ConversationFeature } from './feature';
import type { ThreadOwnership } from './thread-ownership';

type Start = (thread: LiveThread) => Promise<void>;

/** What each new turn of a conversation must know. */
export interface TurnConditions {
  /** False while its worktree is half made, or gone. */
  allowsTurns(): boolean;
  settings(): TurnSettings;
}

/** Starts the turns that carry no message: a review, a compaction, a retry or a goal's. Needs the thread lock. */
export class TurnStarter implements ConversationFeature {
  /** The latest of them. It has no id until Codex announces it. */
  private latest?: { readonly start: Start; turnId?: string };

  constructor(
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly outbox: OutboxReader,
    private readonly recorder: TurnRecorder,
    private readonly conditions: TurnConditions,
  ) {}

  get isTurnRunning(): boolean {
    return this.ownership.thread?.isBusy ?? false;
  }

  /** Returns false, having done nothing, if a turn is running. */
  async start(start: Start): Promise<boolean> {
    if (!this.conditions.allowsTurns()) throw new Error(WORKTREE_NOT_READY);
    const thread = await this.ownership.acquire();
    if (!thread || thread.isBusy) return false;
    await this.recorder.beforeTurn();
    this.latest = { start };
    await start(thread).catch((error: unknown) => {
      this.latest = undefined;
      throw error;
    });
    return true;
  }

  /** Prepares for turns that Codex starts by itself once `enable` has run. */
  async allowGoalTurns(thread: LiveThread, enable: () => Promise<void>): Promise<void> {
    if (!this.conditions.allowsTurns()) throw new Error(WORKTREE_NOT_READY);
    const settings = this.conditions.settings();
    if (settings.plan) throw new Error('Codex does not work on a goal in plan mode. Leave plan mode first.');
    if (!thread.isBusy) await this.recorder.beforeTurn();
    try {
      await thread.configure(settings);
      await enable();
    } catch (error) {
      this.recorder.cancelTurn();
      throw error;
    }
  }

  /** A compaction or a review runs again as such. An automated message keeps its narrower access and its schema. */
  retry(): Promise<boolean> {
    const { latest, transcript } = this;
    if (latest?.turnId && latest.turnId === transcript.lastTurn?.id) return this.start(latest.start);
    return this.start((thread) => {
      const { access, outputSchema } = this.outbox.payloadOf(transcript.lastMessageId ?? '')?.turn ?? {};
      const settings = { ...this.conditions.settings(), forceReadOnly: access === 'read-only' };
      return thread.retry(settings, outputSchema);
    });
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'turnStarted' && this.latest) this.latest.turnId ??= event.turn.id;
  }
}
