import { escapeHiddenCharacters } from '../../../shared/hidden-characters';
import { promptSubject } from '../../../shared/prompt-text';
import type { Answer, Decision, Prompt } from '../../../shared/prompts';
import type { ThreadEvent } from '../../codex/protocol';
import { Emitter, type Disposable } from '../../platform/events';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ConversationFeature } from './feature';
import type { ConversationStateModel } from './state-model';

const ACCESS_OUTCOMES: Readonly<Record<Decision, string>> = {
  accept: 'You granted more access for this turn',
  acceptForSession: 'You granted more access for this session',
  decline: 'You declined more access',
  cancel: 'You declined more access',
};

type PromptEvent = Extract<ThreadEvent, { type: 'prompt' }>;

/** What becomes of prompts that no person is to be asked. Neither choice grants anything. */
export interface PromptPolicy {
  /** With `stop` the prompt gets no answer: the listener stops the turn, which withdraws it. */
  readonly action: 'stop' | 'decline';
  readonly listener: (prompt: Prompt) => void;
}

/** What Codex waits for a person to answer in one conversation, oldest first. */
export class OpenPrompts implements ConversationFeature {
  private readonly open = new Map<string, PromptEvent>();
  private readonly added = new Emitter<Prompt>();
  private policy?: PromptPolicy;

  readonly onAdded = this.added.event;

  constructor(
    private readonly state: ConversationStateModel,
    private readonly transcript: TranscriptModel,
    private readonly logError: (error: unknown) => void,
  ) {}

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'promptClosed') this.close(event.promptId);
    if (event.type === 'closed') this.close(...this.open.keys());
    if (event.type !== 'prompt') return;
    if (this.policy) return this.apply(this.policy, event);
    const prompt = { ...event.prompt, at: Date.now() };
    this.open.set(prompt.id, { ...event, prompt });
    this.show();
    this.added.fire(prompt);
  }

  /** Until it is disposed of, no prompt is shown or announced. */
  usePolicy(policy: PromptPolicy): Disposable {
    this.policy = policy;
    const waiting = [...this.open.values()];
    this.close(...this.open.keys());
    for (const event of waiting) this.apply(policy, event);
    return { dispose: () => void (this.policy === policy && (this.policy = undefined)) };
  }

  /** The first answer counts. A second one, from a double click or another view, finds nothing. */
  answer(promptId: string, answer: Answer): boolean {
    const open = this.open.get(promptId);
    if (!open) return false;
    open.answer(answer);
    this.recordAccessDecision(open.prompt, answer);
    this.close(promptId);
    return true;
  }

  private apply({ action, listener }: PromptPolicy, { prompt, answer }: PromptEvent): void {
    if (action === 'decline') answer({ kind: 'decision', decision: 'decline' });
    listener(prompt);
    const done =
      action === 'decline' ? 'This work is set to decline that' : 'This work is set to stop at that';
    this.addNotice(`unanswered:${prompt.id}`, `Codex asked ${promptSubject(prompt)}. ${done}.`);
  }

  /** The card of a command or a patch shows how it was decided. Of a request for access, history keeps nothing. */
  private recordAccessDecision(prompt: Prompt, answer: Answer): void {
    if (prompt.kind !== 'permissions' || answer.kind !== 'decision') return;
    const grants = prompt.grants.length > 0 ? `: ${escapeHiddenCharacters(prompt.grants.join('; '))}` : '.';
    this.addNotice(`access:${prompt.id}`, ACCESS_OUTCOMES[answer.decision] + grants);
  }

  private addNotice(id: string, text: string): void {
    const turnId = this.transcript.lastTurn?.id;
    try {
      if (turnId) this.transcript.addStoredItem(turnId, { kind: 'notice', id, severity: 'info', text });
    } catch (error) {
      // Codex has its answer, so the prompt must close all the same.
      this.logError(error);
    }
  }

  private close(...promptIds: string[]): void {
    if (promptIds.filter((id) => this.open.delete(id)).length > 0) this.show();
  }

  private show(): void {
    this.state.setLocal({ prompts: [...this.open.values()].map(({ prompt }) => prompt) });
  }
}
