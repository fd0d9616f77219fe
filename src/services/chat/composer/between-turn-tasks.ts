import type { ComposerState } from '../../../shared/composer';
import { isBusy, type ConversationState } from '../../../shared/conversation';
import type { Conversation } from '../../conversations';
import { Emitter, type Disposable } from '../../platform/events';
import type { TitleAndSuggestions } from './title-and-suggestions';

/** Runs a conversation's tasks between turns: a requested compaction, or else generating a title and a suggestion. */
export class BetweenTurnTasks {
  private readonly changed = new Emitter<ComposerState>();
  private suggestion?: string;
  private generation?: AbortController;
  private compaction?: PromiseWithResolvers<boolean>;
  /** Whether this window ran the latest turn, and so should generate the title and the suggestion. */
  private ranHere = false;
  private watchers = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly titleAndSuggestions: TitleAndSuggestions,
  ) {
    conversation.onPatch(({ op }) => op === 'state' && this.onStateChange());
    conversation.composer.onDraft(({ text }) => text !== '' && this.setSuggestion(undefined));
    this.onStateChange();
  }

  get state(): ComposerState {
    return { suggestion: this.suggestion, compactionPending: this.compaction !== undefined };
  }

  /** The suggestion is discarded when the last view stops watching. */
  watch(listener: (state: ComposerState) => void): Disposable {
    const subscription = this.changed.event(listener);
    this.watchers++;
    return {
      dispose: () => {
        subscription.dispose();
        if (--this.watchers === 0) this.suggestion = undefined;
      },
    };
  }

  /** Waits until idle, since Codex would interrupt a turn to compact. Resolves once started or cancelled. */
  async compact(): Promise<void> {
    if (this.compaction) return;
    if (this.conversation.state.title === '') throw new Error('There is nothing to compact yet.');
    do {
      if (mustWait(this.conversation.state) && !(await this.waitUntilIdle())) return;
    } while (!(await this.conversation.compact()));
  }

  cancelCompaction(): void {
    this.resolveCompaction(false);
  }

  dispose(): void {
    this.generation?.abort();
    this.resolveCompaction(false);
  }

  private waitUntilIdle(): Promise<boolean> {
    this.compaction = Promise.withResolvers();
    this.changed.fire(this.state);
    return this.compaction.promise;
  }

  private resolveCompaction(proceed: boolean): void {
    this.compaction?.resolve(proceed);
    this.compaction = undefined;
    this.changed.fire(this.state);
  }

  private onStateChange(): void {
    const { state, runsHere, transcript } = this.conversation;
    if (mustWait(state)) {
      this.ranHere ||= runsHere;
      this.generation?.abort();
      return this.setSuggestion(undefined);
    }
    // If the user stopped the turn or its retries, cancel the pending compaction too.
    const { status, failure } = transcript.lastTurn ?? {};
    if (this.compaction) this.resolveCompaction(status !== 'interrupted' && failure?.limit !== 'capacity');
    else if (this.ranHere) void this.generate();
    this.ranHere = false;
  }

  private async generate(): Promise<void> {
    const { signal } = (this.generation = new AbortController());
    const { composer } = this.conversation;
    let isWanted = true;
    const draftChanges = composer.onDraft(() => (isWanted = false));
    const isShown = (): boolean => isWanted && this.watchers > 0;
    const suggestion = await this.titleAndSuggestions.afterTurn(this.conversation, isShown, signal);
    draftChanges.dispose();
    if (!signal.aborted && isShown()) this.setSuggestion(suggestion);
  }

  private setSuggestion(suggestion: string | undefined): void {
    if (suggestion === this.suggestion) return;
    this.suggestion = suggestion;
    this.changed.fire(this.state);
  }
}

/** A pending retry or an active goal counts as busy: a compaction would displace its next turn. */
function mustWait(state: ConversationState): boolean {
  const isEditing = state.pending.some((message) => message.state === 'editing');
  return isBusy(state) || state.retry !== undefined || isEditing;
}
