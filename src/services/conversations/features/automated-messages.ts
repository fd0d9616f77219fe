import { setupFailure } from '../../../shared/failure-text';
import { QUEUE_BEING_EDITED, TARGET_ARCHIVED, WORKTREE_NOT_READY } from '../../../shared/monitor-text';
import type { MonitorConfig } from '../../../shared/monitors';
import { answerAdvice, promptSummary } from '../../../shared/prompt-text';
import type { OnApproval, Prompt } from '../../../shared/prompts';
import type { Setup } from '../../../shared/setup';
import type { MessageOrigin } from '../../../shared/transcript';
import type { CodexSetup } from '../../codex/setup';
import { WakeSignal } from '../../platform/wake-signal';
import type { MessageQueue } from '../core/message-queue';
import { INTERRUPTED, type MessageOutcome, type MessageTracker } from '../core/message-tracker';
import type { OpenPrompts } from '../core/open-prompts';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TurnController } from '../core/turn-controller';
import { checkMessage } from '../store/message-text';
import type { MessagePayload, OutboxEntry } from '../store/outbox';
import type { Projects } from '../store/projects';
import type { StoredConversation } from '../store/stored-conversation';

/** An owner that releases the conversation without notifying us is noticed after this long. */
const POLL_MS = 2000;
/** After Stop the user has this long to speak first, or to remove the message. */
const PAUSE_AFTER_STOP_MS = 30_000;

/** A message that Wheelhouse sends, not the user. Sending the same id again, also after a kill, sends nothing twice. */
export interface AutomatedMessage extends MessageOrigin {
  /** Unique across all conversations. */
  readonly id: string;
  readonly text: string;
  /** `start` if absent. */
  readonly mode?: MonitorConfig['mode'];
  /** For work that an event started: the secret variables that the agent may have. */
  readonly variables?: readonly string[];
  /** For this turn only. */
  readonly access?: 'read-only';
  /** A JSON schema for the reply. Codex does not check the reply against it. */
  readonly outputSchema?: object;
  /** `wait` if absent. Only `run` follows it: a posted message joins a conversation that a person answers. */
  readonly onApproval?: OnApproval;
  /** Is told, in one sentence, of each prompt that `onApproval: 'decline'` declined. */
  readonly onDeclined?: (summary: string) => void;
}

export interface PostOptions {
  /** Aborting rejects, and takes the message back unless Codex may have it. */
  readonly signal?: AbortSignal;
  /** Is told why the message cannot go out yet. */
  readonly waiting?: (reason: string) => void;
}

export class AutomatedMessages {
  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly queue: MessageQueue,
    private readonly ownership: ThreadOwnership,
    private readonly controller: TurnController,
    private readonly tracker: MessageTracker,
    private readonly prompts: OpenPrompts,
    private readonly services: { setup: CodexSetup; projects: Projects; maskSecrets(text: string): string },
  ) {}

  /** Takes the conversation over, and resolves when the message's turn has ended and is snapshotted. */
  async run(message: AutomatedMessage, signal?: AbortSignal): Promise<MessageOutcome> {
    const { onApproval: action = 'wait', onDeclined } = message;
    if (action === 'wait') return this.runTurn(message, signal);
    const asked = new AbortController();
    let unanswered: string | undefined;
    const listener = (prompt: Prompt): void => {
      const summary = promptSummary(prompt, (text) => this.services.maskSecrets(text));
      if (action === 'decline') return onDeclined?.(summary);
      unanswered ??= summary;
      asked.abort();
    };
    const policy = this.prompts.usePolicy({ action, listener });
    try {
      const outcome = await this.runTurn(
        message,
        AbortSignal.any([asked.signal, ...(signal ? [signal] : [])]),
      );
      return unanswered === undefined ? outcome : { ...INTERRUPTED, unanswered };
    } finally {
      policy.dispose();
    }
  }

  private async runTurn(message: AutomatedMessage, signal?: AbortSignal): Promise<MessageOutcome> {
    const { id, variables } = message;
    const setup = await this.services.setup.settled();
    if (!setup.ready) return notReady(setup);
    if (variables) this.stored.update({ variables });
    await this.controller.takeOverAndRun(async () => {
      await this.ownership.acquire();
      if (!signal?.aborted) this.queue.ensure(id, toPayload(message), 'queue');
    });
    const stop = (): void => this.controller.stopInBackground();
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    // A turn can end with no change of state, but never without an update.
    const changed = new WakeSignal(this.state.onChange, this.state.onUpdate, this.services.setup.onChange);
    try {
      let outcome: MessageOutcome | undefined;
      while (!(outcome = await this.outcomeHere(id))) await changed.wait(POLL_MS);
      await this.controller.settled();
      return outcome;
    } finally {
      changed.dispose();
      signal?.removeEventListener('abort', stop);
      // The caller decides about another try, so the message must not wait in the user's queue.
      if (this.queue.entries.pendingEntry(id)) this.state.refresh(() => this.queue.remove(id));
    }
  }

  /** Sends it through whichever process owns the conversation. Rejects if Codex refuses it. */
  async post(message: AutomatedMessage, options: PostOptions = {}): Promise<'recorded' | 'removed'> {
    const { id, mode = 'start', event, variables = [] } = message;
    const changed = new WakeSignal(this.state.onChange, this.services.setup.onChange);
    try {
      const payload = toPayload(message);
      while (!this.queue.entries.payloadOf(id)) {
        const reason = await this.whyNotQueued(message);
        if (!reason) break;
        options.waiting?.(reason);
        await changed.wait(POLL_MS, options.signal);
      }
      options.signal?.throwIfAborted();
      if (event) this.stored.update({ variables });
      this.queue.ensure(id, payload, mode === 'start' ? 'queue' : 'steer');
      await this.waitWhilePending(id, changed, options);
      return this.tracker.isRecorded(id) ? 'recorded' : 'removed';
    } catch (error) {
      // Once it has been tried, its entry is what keeps a later post from sending it twice.
      if (this.queue.entries.pendingEntry(id)?.attempts === 0)
        this.state.refresh(() => this.queue.remove(id));
      throw error;
    } finally {
      changed.dispose();
    }
  }

  /** `run` gives up on a message that this process cannot send. */
  private async outcomeHere(id: string): Promise<MessageOutcome | undefined> {
    const setup = await this.services.setup.settled();
    const outcome = await this.tracker.outcomeOf(id);
    if (outcome || !this.queue.entries.pendingEntry(id)) return outcome;
    if (this.ownership.otherOwner) return INTERRUPTED;
    return setup.ready ? undefined : notReady(setup);
  }

  private async whyNotQueued({ mode }: AutomatedMessage): Promise<string | undefined> {
    const hasOwner = mode === 'steer' && (this.ownership.thread ?? (await this.ownership.findOtherOwner()));
    if (this.stored.read().archived) return TARGET_ARCHIVED;
    if (mode === 'steer' && !(hasOwner && this.state.isTurnActive))
      return 'No turn is running that it could steer.';
    return undefined;
  }

  private async waitWhilePending(id: string, changed: WakeSignal, options: PostOptions): Promise<void> {
    const postedAt = Date.now();
    let polledAt = postedAt;
    let pausedAt: number | undefined;
    for (let entry; (entry = this.queue.entries.pendingEntry(id));) {
      if (entry.state === 'failed') throw new Error(entry.error);
      pausedAt = entry.state === 'paused' ? (pausedAt ?? Date.now()) : undefined;
      if (pausedAt !== undefined && Date.now() - pausedAt >= PAUSE_AFTER_STOP_MS) {
        this.queue.unpause([id]);
        continue;
      }
      const reason = this.whyNotSent(entry) ?? (polledAt > postedAt ? this.whySlow(entry) : undefined);
      if (reason) options.waiting?.(reason);
      await changed.wait(POLL_MS, options.signal);
      if (Date.now() - polledAt < POLL_MS) continue;
      polledAt = Date.now();
      this.controller.wakeSender();
    }
  }

  private whyNotSent({ state, mode }: OutboxEntry): string | undefined {
    const { activity } = this.state;
    const { ready, banners } = this.services.setup.current;
    if (state === 'paused') return 'The conversation was stopped, which holds its queue for half a minute.';
    if (this.queue.entries.pending().some((entry) => entry.state === 'editing')) return QUEUE_BEING_EDITED;
    if (!this.services.projects.allowsTurns(this.state.current.folder)) return WORKTREE_NOT_READY;
    if (!ready && !this.ownership.otherOwner) return banners[0]?.title;
    const { prompts, retry } = this.state.current;
    if (retry?.waitsForQuota) return 'The conversation waits for its quota to reset.';
    const [prompt] = prompts;
    if (prompt) return `The conversation waits for your answer. ${answerAdvice(prompt)}`;
    if (activity === 'running' && mode === 'queue' && state === 'queued') return 'A turn is running.';
    return undefined;
  }

  /** For an entry with nothing known in its way that is still not recorded. */
  private whySlow({ state }: OutboxEntry): string {
    const owner = this.ownership.otherOwner?.label;
    if (state === 'sending') return 'Codex has it, and records it when its running step ends.';
    return owner ? `“${owner}” holds the conversation and has not sent it yet.` : 'It is about to be sent.';
  }
}

/** Throws if the message cannot be sent. */
function toPayload(message: AutomatedMessage): MessagePayload {
  const { text, label, untrusted, event, access, outputSchema } = message;
  const origin = { label, untrusted, event };
  const payload = { text, attachments: [], origin, turn: { access, outputSchema } };
  checkMessage(payload);
  return payload;
}

function notReady(setup: Setup): MessageOutcome {
  return { status: 'failed', reply: '', failure: setupFailure(setup) };
}
