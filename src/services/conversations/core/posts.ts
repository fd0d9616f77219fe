import { isTurnActive } from '../../../shared/conversation';
import type { MonitorConfig } from '../../../shared/monitors';
import type { MessageOrigin } from '../../../shared/transcript';
import type { CodexSetup } from '../../codex/setup';
import { WakeSignal } from '../../platform/wake-signal';
import { WORKTREE_NOT_READY } from '../store/error-messages';
import { checkMessage } from '../store/message-text';
import type { OutboxEntry } from '../store/outbox';
import type { DriverParts, TurnController } from './turn-controller';

/** A holder that lets go without a word is noticed after this long. */
const LOOK_AGAIN_MS = 2000;
/** After Stop the user has this long to speak first, or to remove the message. */
const HOLD_AFTER_STOP_MS = 30_000;

/** A message of ours that joins a conversation wherever it runs. */
export interface Post extends MessageOrigin {
  /** Unique across all conversations. */
  readonly id: string;
  readonly text: string;
  readonly mode: MonitorConfig['mode'];
  /** For an event: the secret variables that the agent may have. */
  readonly variables?: readonly string[];
}

export interface PostOptions {
  /** Aborting rejects, and takes the message back unless Codex may have it. */
  readonly signal?: AbortSignal;
  /** Says why it cannot go out yet. */
  readonly waiting?: (reason: string) => void;
}

/** `removed` means that the user took it out of the queue. */
export type PostOutcome = 'recorded' | 'removed';

/** Puts our messages in the outbox for whichever process holds the conversation, and waits for their record. */
export class Posts {
  constructor(
    private readonly parts: DriverParts,
    private readonly controller: TurnController,
    private readonly setup: CodexSetup,
  ) {}

  /** Posting the same id again, also after a kill, sends nothing twice. Rejects if Codex refuses it. */
  async post(post: Post, options: PostOptions = {}): Promise<PostOutcome> {
    const { outbox, presenter } = this.parts;
    const bell = new WakeSignal(presenter.onChange, this.setup.onChange);
    try {
      await this.enqueue(post, bell, options);
      return await this.outcomeOf(post.id, bell, options);
    } catch (error) {
      // Once it has been tried, its entry is what keeps a later post from sending it twice.
      if (this.entryOf(post.id)?.attempts === 0 && outbox.remove(post.id)) presenter.announce();
      throw error;
    } finally {
      bell.dispose();
    }
  }

  private async enqueue(post: Post, bell: WakeSignal, { signal, waiting }: PostOptions): Promise<void> {
    const { outbox, presenter } = this.parts;
    const { id, text, mode, variables = [], ...origin } = post;
    const payload = { text, attachments: [], origin };
    checkMessage(payload);
    while (!outbox.payloadOf(id)) {
      const obstacle = await this.obstacleTo(post);
      if (!obstacle) break;
      waiting?.(obstacle);
      await bell.wait(LOOK_AGAIN_MS, signal);
    }
    signal?.throwIfAborted();
    if (origin.event) this.parts.stored.update({ variables });
    outbox.ensure(id, payload, mode === 'start' ? 'queue' : 'steer');
    this.controller.deliver();
    presenter.announce();
  }

  private async obstacleTo({ mode }: Post): Promise<string | undefined> {
    const { stored, ownership } = this.parts;
    const isHeld = mode === 'steer' && (ownership.thread ?? (await ownership.findOtherOwner())) !== undefined;
    const { archived, activity } = stored.read();
    if (archived) return 'The conversation is archived. Restore it to go on.';
    if (mode === 'steer' && !(isHeld && isTurnActive(activity)))
      return 'No turn is running that it could steer.';
    return undefined;
  }

  private async outcomeOf(
    id: string,
    bell: WakeSignal,
    { signal, waiting }: PostOptions,
  ): Promise<PostOutcome> {
    const { outbox, presenter } = this.parts;
    let heldSince: number | undefined;
    const postedAt = Date.now();
    let lookedAt = postedAt;
    for (;;) {
      const entry = this.entryOf(id);
      if (!entry) return outbox.payloadOf(id) ? 'recorded' : 'removed';
      if (entry.state === 'failed') throw new Error(entry.error);
      heldSince = entry.state === 'paused' ? (heldSince ?? Date.now()) : undefined;
      if (heldSince !== undefined && Date.now() - heldSince >= HOLD_AFTER_STOP_MS) {
        outbox.transition(id, 'paused', 'queued');
        this.controller.deliver();
        presenter.announce();
        continue;
      }
      const reason = this.delayOf(entry) ?? (lookedAt > postedAt ? this.slownessOf(entry) : undefined);
      if (reason) waiting?.(reason);
      await bell.wait(LOOK_AGAIN_MS, signal);
      if (Date.now() - lookedAt < LOOK_AGAIN_MS) continue;
      lookedAt = Date.now();
      this.controller.deliver();
    }
  }

  private delayOf({ state, mode }: OutboxEntry): string | undefined {
    const { stored, ownership, allowsTurns } = this.parts;
    const { activity } = stored.read();
    const { ready, banners } = this.setup.current;
    if (state === 'paused') return 'The conversation was stopped, which holds its queue for half a minute.';
    if (this.parts.outbox.pending().some((entry) => entry.state === 'editing'))
      return 'A queued message is being edited.';
    if (!allowsTurns()) return WORKTREE_NOT_READY;
    if (!ready && !ownership.otherOwner) return banners[0]?.title;
    if (activity === 'waiting') return 'The conversation waits for your answer.';
    if (activity === 'running' && mode === 'queue' && state === 'queued') return 'A turn is running.';
    return undefined;
  }

  /** For an entry with nothing known in its way that is still not recorded. */
  private slownessOf({ state }: OutboxEntry): string {
    const { otherOwner: other } = this.parts.ownership;
    if (state === 'sending') return 'Codex has it, and records it when its running step ends.';
    return other
      ? `“${other.label}” holds the conversation and has not sent it yet.`
      : 'It is about to be sent.';
  }

  private entryOf(id: string): OutboxEntry | undefined {
    return this.parts.outbox.pending().find((entry) => entry.id === id);
  }
}
