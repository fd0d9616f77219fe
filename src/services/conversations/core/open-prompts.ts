import { describeRule } from '../../../shared/approval-rules';
import { escapeHiddenCharacters } from '../../../shared/hidden-characters';
import { promptSubject } from '../../../shared/prompt-text';
import type { Answer, Decision, Prompt } from '../../../shared/prompts';
import type { ThreadEvent } from '../../codex/protocol';
import { Emitter, type Disposable } from '../../platform/events';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ConversationRules } from './conversation-rules';
import type { ConversationFeature } from './feature';
import type { ConversationStateModel } from './state-model';

const ACCEPT: Answer = { kind: 'decision', decision: 'accept' };
const DECLINE: Answer = { kind: 'decision', decision: 'decline' };

const ACCESS_OUTCOMES: Readonly<Record<Exclude<Decision, 'acceptAlways'>, string>> = {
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
  /** Only while a prompt is open, so that an idle conversation can leave memory. */
  private ruleListener?: Disposable;

  readonly onAdded = this.added.event;

  constructor(
    private readonly state: ConversationStateModel,
    private readonly transcript: TranscriptModel,
    private readonly rules: ConversationRules,
    private readonly logError: (error: unknown) => void,
  ) {}

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'promptClosed') this.close(event.promptId);
    if (event.type === 'closed') this.close(...this.open.keys());
    if (event.type !== 'prompt' || this.answerByRule(event)) return;
    if (this.policy) return this.apply(this.policy, event);
    const prompt = { ...this.withProposedRule(event), at: Date.now() };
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
    return {
      dispose: () => {
        if (this.policy === policy) this.policy = undefined;
      },
    };
  }

  /** The first answer counts. A second one, from a double click or another view, finds nothing. */
  answer(promptId: string, answer: Answer): boolean {
    const open = this.open.get(promptId);
    if (!open) return false;
    const { prompt } = open;
    const decision = answer.kind === 'decision' ? answer.decision : undefined;
    if (decision === 'acceptAlways' && prompt.kind === 'command' && prompt.rule) {
      // Saving it answers each open prompt that it covers. This one is answered even if its access has changed since.
      this.rules.saved.add(prompt.rule);
      this.answer(promptId, ACCEPT);
      return true;
    }
    open.answer(answer);
    // The card of a command or a patch shows how it was decided. Of a request for access, history keeps nothing.
    if (prompt.kind === 'permissions' && decision && decision !== 'acceptAlways') {
      const grants = prompt.grants.length > 0 ? `: ${escapeHiddenCharacters(prompt.grants.join('; '))}` : '.';
      this.addNotice(`access:${prompt.id}`, ACCESS_OUTCOMES[decision] + grants);
    }
    this.close(promptId);
    return true;
  }

  /** Declines in the place of a person, and says why among the turn's steps. */
  declineUnanswered(promptId: string, why: string): void {
    const open = this.open.get(promptId);
    if (!open) return;
    open.answer(DECLINE);
    this.noteUnanswered(open.prompt, why);
    this.close(promptId);
  }

  private withProposedRule(event: PromptEvent): Prompt {
    const { prompt } = event;
    const rule = this.rules.proposalFor(event);
    if (!rule || prompt.kind !== 'command') return prompt;
    const decisions = prompt.decisions.toSpliced(prompt.decisions.indexOf('decline'), 0, 'acceptAlways');
    return { ...prompt, rule, decisions };
  }

  private answerByRule(event: PromptEvent): boolean {
    const rules = this.rules.allowing(event);
    if (rules.length === 0) return false;
    event.answer(ACCEPT);
    for (const rule of rules) {
      const { lead, pattern } = describeRule(rule);
      // Once a turn, since a rule for a host can answer for every connection.
      const id = `rule:${rule.id}:${this.transcript.lastTurn?.id}`;
      if (!this.transcript.notice(id)) this.addNotice(id, `Allowed by your rule. ${lead}: ${pattern}`);
    }
    this.close(event.prompt.id);
    return true;
  }

  private apply({ action, listener }: PromptPolicy, { prompt, answer }: PromptEvent): void {
    if (action === 'decline') answer(DECLINE);
    listener(prompt);
    this.noteUnanswered(prompt, `This work is set to ${action} when Codex asks.`);
  }

  private noteUnanswered(prompt: Prompt, why: string): void {
    this.addNotice(`unanswered:${prompt.id}`, `Codex asked ${promptSubject(prompt)}. ${why}`);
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
    if (this.open.size > 0) {
      this.ruleListener ??= this.rules.saved.onAdded(() =>
        this.open.forEach((event) => this.answerByRule(event)),
      );
    } else {
      this.ruleListener?.dispose();
      this.ruleListener = undefined;
    }
    this.state.setLocal({ prompts: [...this.open.values()].map(({ prompt }) => prompt) });
  }
}
