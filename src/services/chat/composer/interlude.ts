import type { ComposingState } from '../../../shared/composing';
import { isAtWork, type ConversationState } from '../../../shared/conversation';
import type { Conversation } from '../../conversations/conversation';
import { Emitter, type Disposable } from '../../platform/events';
import type { Hints } from './hints';

/** Runs a conversation's tasks between turns: a requested compaction, or else generating a title and a suggestion. */
export class Interlude {
  private readonly changed = new Emitter<ComposingState>();
  private suggestion?: string;
  private hinting?: AbortController;
  private compaction?: PromiseWithResolvers<boolean>;
  /** Whether this window ran the latest turn, and so should generate the title and the suggestion. */
  private ranHere = false;
  private watchers = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly hints: Hints,
  ) {
    conversation.onPatch(({ op }) => op === 'state' && this.look());
    conversation.composer.onDraft(({ text }) => text !== '' && this.suggest(undefined));
    this.look();
  }

  get state(): ComposingState {
    return { suggestion: this.suggestion, compactionWaits: this.compaction !== undefined };
  }

  /** The suggestion is discarded when the last view stops watching. */
  watch(listener: (state: ComposingState) => void): Disposable {
    const listening = this.changed.event(listener);
    this.watchers++;
    return {
      dispose: () => {
        listening.dispose();
        if (--this.watchers === 0) this.suggestion = undefined;
      },
    };
  }

  /** Waits until idle, since Codex would interrupt a turn to compact. Resolves once started or cancelled. */
  async compact(): Promise<void> {
    if (this.compaction) return;
    if (this.conversation.state.title === '') throw new Error('There is nothing to compact yet.');
    do {
      if (isBusy(this.conversation.state) && !(await this.nextRest())) return;
    } while (!(await this.conversation.compact()));
  }

  cancelCompaction(): void {
    this.endWait(false);
  }

  dispose(): void {
    this.hinting?.abort();
    this.endWait(false);
  }

  private nextRest(): Promise<boolean> {
    this.compaction = Promise.withResolvers();
    this.changed.fire(this.state);
    return this.compaction.promise;
  }

  private endWait(goesAhead: boolean): void {
    this.compaction?.resolve(goesAhead);
    this.compaction = undefined;
    this.changed.fire(this.state);
  }

  private look(): void {
    const { state, runsHere, transcript } = this.conversation;
    if (isBusy(state)) {
      this.ranHere ||= runsHere;
      this.hinting?.abort();
      return this.suggest(undefined);
    }
    // If the user stopped the turn or its retries, cancel the pending compaction too.
    const { status, failure } = transcript.lastTurn ?? {};
    if (this.compaction) this.endWait(status !== 'interrupted' && failure?.limit !== 'capacity');
    else if (this.ranHere) void this.hint();
    this.ranHere = false;
  }

  private async hint(): Promise<void> {
    const { signal } = (this.hinting = new AbortController());
    const { composer } = this.conversation;
    let isWanted = true;
    const typing = composer.onDraft(() => (isWanted = false));
    const isShown = (): boolean => isWanted && this.watchers > 0;
    const suggestion = await this.hints.after(this.conversation, isShown, signal);
    typing.dispose();
    if (!signal.aborted && isShown()) this.suggest(suggestion);
  }

  private suggest(suggestion: string | undefined): void {
    if (suggestion === this.suggestion) return;
    this.suggestion = suggestion;
    this.changed.fire(this.state);
  }
}

/** A pending retry or an active goal counts as busy: a compaction would displace its next turn. */
function isBusy({ activity, pending, retry, goal }: ConversationState): boolean {
  if (retry || goal?.status === 'active') return true;
  return isAtWork(activity) || pending.some(({ state }) => ['queued', 'sending', 'editing'].includes(state));
}
