import type { Setup } from '../../../shared/setup';
import type { MessageOrigin, Turn, TurnFailure } from '../../../shared/transcript';
import type { CodexSetup } from '../../codex/setup';
import { checkMessage } from '../store/message-text';
import type { Outbox } from '../store/outbox';
import { latestAttempt } from '../transcript/turn-progress';
import type { MessageProgress } from './message-tracker';
import type { DriverParts, TurnController } from './turn-controller';

/** A message that we send, not the user. */
export interface AutomatedMessage {
  /** Unique across all conversations. */
  readonly id: string;
  /** What the chat shows in place of a user's message. */
  readonly label: string;
  readonly text: string;
  /** Text from outside. The model gets it apart from `text`, marked as untrusted. */
  readonly untrusted?: string;
  readonly event?: MessageOrigin['event'];
  /** For this turn only. */
  readonly access?: 'read-only';
  /** Marks it as started by an event, and names the secret variables that the agent may have. */
  readonly variables?: readonly string[];
  /** A JSON schema for the reply. Codex does not check the reply against it. */
  readonly outputSchema?: object;
}

export interface MessageOutcome {
  readonly status: 'completed' | 'interrupted' | 'failed';
  /** The last thing that the agent said in the turn. */
  readonly reply: string;
  readonly failure?: TurnFailure;
}

const INTERRUPTED: MessageOutcome = { status: 'interrupted', reply: '' };

/** Sends our own messages through the outbox, and waits for their turns. */
export class Errands {
  private readonly outbox: Outbox;

  constructor(
    private readonly parts: DriverParts,
    private readonly controller: TurnController,
    private readonly progress: MessageProgress,
    private readonly setup: CodexSetup,
  ) {
    this.outbox = parts.outbox;
  }

  /** Running the same id again, also after a kill, sends nothing twice and gives the outcome of its last try. */
  async run(errand: AutomatedMessage, signal?: AbortSignal): Promise<MessageOutcome> {
    const setup = await this.setup.settled();
    if (!setup.ready) return notReady(setup);
    if (errand.variables) this.parts.stored.update({ variables: errand.variables });
    await this.controller.takeOverAndRun(async () => {
      await this.parts.ownership.acquire();
      if (!signal?.aborted) this.enqueue(errand);
    });
    const stop = (): void => this.controller.inBackground(this.controller.stop());
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      const outcome = await this.outcomeOf(errand.id);
      await this.controller.settled();
      return outcome;
    } finally {
      signal?.removeEventListener('abort', stop);
      // Whoever gave the errand decides about another try, so it must not wait in the user's queue.
      if (this.outbox.remove(errand.id)) this.parts.presenter.announce();
    }
  }

  private enqueue({ id, label, text, untrusted, event, access, outputSchema }: AutomatedMessage): void {
    const payload = {
      text,
      attachments: [],
      origin: { label, untrusted, event },
      turn: { access, outputSchema },
    };
    checkMessage(payload);
    this.outbox.ensure(id, payload);
    this.parts.presenter.announce();
  }

  private async outcomeOf(id: string): Promise<MessageOutcome> {
    for (;;) {
      const changed = Promise.withResolvers<void>();
      const subscriptions = [this.parts.presenter, this.setup].map(({ onChange }) =>
        onChange(() => changed.resolve()),
      );
      // A turn can end with no change of state, when a subagent or the next message keeps the thread at work.
      subscriptions.push(this.parts.transcript.onPatch(({ op }) => op === 'turnEnded' && changed.resolve()));
      try {
        const outcome = await this.look(id);
        if (outcome) return outcome;
        await changed.promise;
      } finally {
        for (const subscription of subscriptions) subscription.dispose();
      }
    }
  }

  private async look(id: string): Promise<MessageOutcome | undefined> {
    const setup = await this.setup.settled();
    const entry = this.outbox.pending().find((pending) => pending.id === id);
    if (!entry) return this.outbox.payloadOf(id) ? this.outcomeOfRecorded(id) : INTERRUPTED;
    if (entry.state === 'failed') return failed('Codex did not take the message.', entry.error ?? '');
    if (entry.state === 'paused' || this.parts.ownership.otherOwner) return INTERRUPTED;
    return setup.ready ? undefined : notReady(setup);
  }

  private async outcomeOfRecorded(id: string): Promise<MessageOutcome | undefined> {
    const { transcript, ownership } = this.parts;
    let turn = latestAttempt(await this.progress.turnsFrom(id));
    while (turn && (await this.controller.wasRetried(turn.id))) turn = transcript.turnAfter(turn.id);
    // Codex has acknowledged a retry, and not started it yet.
    const isLastFailure = turn?.status === 'failed' && turn.id === transcript.lastTurn?.id;
    if ((!turn || isLastFailure) && ownership.thread?.isBusy) return undefined;
    return turn ? outcomeOfTurn(turn) : INTERRUPTED;
  }
}

function outcomeOfTurn({ status, items, failure }: Turn): MessageOutcome | undefined {
  if (status === 'running') return undefined;
  return { status, reply: items.findLast((item) => item.kind === 'reply')?.text ?? '', failure };
}

function notReady({ banners }: Setup): MessageOutcome {
  const banner = banners.find(({ severity }) => severity === 'error') ?? banners[0];
  // That banner is an invitation, which would not read as a cause.
  if (banner?.id === 'signIn' && banner.severity === 'info')
    return failed('Codex is not signed in.', 'Sign in from the editor or with "wheelhouse login".', 'signIn');
  const needsSignIn = banner?.actions.some(({ action }) => action.startsWith('signIn'));
  const detail = [banner?.detail, banner?.code].filter(Boolean).join('\n');
  return failed(banner?.title ?? 'Codex is not ready.', detail, needsSignIn ? 'signIn' : 'retry');
}

function failed(
  summary: string,
  detail: string,
  nextStep: TurnFailure['nextStep'] = 'retry',
): MessageOutcome {
  return { status: 'failed', reply: '', failure: { summary, detail, nextStep } };
}
