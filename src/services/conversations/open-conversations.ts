import { isBusy } from '../../shared/conversation';
import type { Conversation } from './conversation';

/** How many conversations stay in memory although nothing uses them. */
export const KEPT_CONVERSATIONS = 20;

/**
 * The conversations in memory. An older idle one is held only weakly: it goes once no view, job or loaded thread refers
 * to it, and until then it is found again, so that no id ever has two objects.
 */
export class OpenConversations {
  private readonly known = new Map<string, WeakRef<Conversation>>();
  /** The least recently changed comes first. */
  private readonly kept = new Set<Conversation>();
  private readonly collected = new FinalizationRegistry<string>((id) => {
    if (!this.get(id)) this.known.delete(id);
  });

  constructor(private readonly canReopen: (id: string) => boolean) {}

  get(id: string): Conversation | undefined {
    return this.known.get(id)?.deref();
  }

  all(): Conversation[] {
    return [...this.known.values()].flatMap((reference) => reference.deref() ?? []);
  }

  add(conversation: Conversation): void {
    this.known.set(conversation.id, new WeakRef(conversation));
    this.collected.register(conversation, conversation.id);
    this.touch(conversation);
  }

  /** Call this when the conversation's summary has changed. */
  touch(conversation: Conversation): void {
    if (this.get(conversation.id) !== conversation) return;
    this.kept.delete(conversation);
    this.kept.add(conversation);
    for (const old of this.kept) {
      if (this.kept.size <= KEPT_CONVERSATIONS) break;
      if (isIdle(old) && this.canReopen(old.id)) this.kept.delete(old);
    }
  }

  delete(id: string): void {
    const conversation = this.get(id);
    if (conversation) this.kept.delete(conversation);
    this.known.delete(id);
  }
}

function isIdle({ state }: Conversation): boolean {
  return !isBusy(state) && state.pending.length === 0 && !state.retry;
}
