import { escapeHiddenCharacters } from '../../../shared/hidden-characters';
import type { Answer, Decision, Prompt } from '../../../shared/prompts';
import type { ThreadEvent } from '../../codex/protocol';
import { Emitter } from '../../platform/events';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ConversationFeature } from './feature';
import type { ConversationStateModel } from './state-model';

const ACCESS_OUTCOMES: Readonly<Record<Decision, string>> = {
  accept: 'You granted more access for this turn',
  acceptForSession: 'You granted more access for this session',
  decline: 'You declined more access',
  cancel: 'You declined more access',
};

/** What Codex waits for a person to answer in one conversation, oldest first. */
export class OpenPrompts implements ConversationFeature {
  private readonly open = new Map<string, Extract<ThreadEvent, { type: 'prompt' }>>();
  private readonly added = new Emitter<Prompt>();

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
    this.open.set(event.prompt.id, event);
    this.show();
    this.added.fire(event.prompt);
  }

  /** The first answer counts. A second one, from a double click or another view, finds nothing. */
  answer(promptId: string, answer: Answer): boolean {
    const open = this.open.get(promptId);
    if (!open) return false;
    open.answer(answer);
    try {
      this.recordAccessDecision(open.prompt, answer);
    } catch (error) {
      // Codex has its answer, so the prompt must close all the same.
      this.logError(error);
    }
    this.close(promptId);
    return true;
  }

  /** The card of a command or a patch shows how it was decided. Of a request for access, history keeps nothing. */
  private recordAccessDecision(prompt: Prompt, answer: Answer): void {
    const turnId = this.transcript.lastTurn?.id;
    if (!turnId || prompt.kind !== 'permissions' || answer.kind !== 'decision') return;
    const grants = prompt.grants.length > 0 ? `: ${escapeHiddenCharacters(prompt.grants.join('; '))}` : '.';
    const text = ACCESS_OUTCOMES[answer.decision] + grants;
    this.transcript.addStoredItem(turnId, {
      kind: 'notice',
      id: `access:${prompt.id}`,
      severity: 'info',
      text,
    });
  }

  private close(...promptIds: string[]): void {
    if (promptIds.filter((id) => this.open.delete(id)).length > 0) this.show();
  }

  private show(): void {
    this.state.setLocal({ prompts: [...this.open.values()].map(({ prompt }) => prompt) });
  }
}
