import type { Item, Turn } from '../../../shared/transcript';
import type { ThreadHistory } from '../../codex/protocol';
import type { Conversation } from '../conversation';
import type { ConversationStore } from '../store/conversation-store';
import { NO_MESSAGES } from '../store/error-messages';
import { titleMarkdown, turnMarkdown } from './turn-markdown';

const PAGE_TURNS = 20;

/** Writes out a whole conversation, however little of it a view has loaded. */
export class MarkdownExporter {
  constructor(
    private readonly history: ThreadHistory,
    private readonly store: ConversationStore,
  ) {}

  async markdown({ id, threadId, state: { title }, transcript }: Conversation): Promise<string> {
    if (!threadId || title === '') throw new Error(NO_MESSAGES);
    const outbox = this.store.outboxOf(id);
    const asTyped = (item: Item): Item =>
      item.kind === 'user' && item.clientId ? { ...item, ...outbox.payloadOf(item.clientId) } : item;

    const pages: string[][] = [];
    let cursor: string | undefined;
    do {
      const { turns, outputs, nextCursor } = await this.history.turns(threadId, PAGE_TURNS, cursor);
      // A turn that was seen live has what history drops: the plan, and a reply that was cut off.
      const fullest = (turn: Turn): Turn =>
        transcript.turn(turn.id) ?? { ...transcript.withShownFailure(turn), items: turn.items.map(asTyped) };
      const outputOf = (itemId: string): string => outputs.get(itemId) ?? transcript.outputs.get(itemId);
      pages.unshift(turns.map((turn) => turnMarkdown(fullest(turn), outputOf)));
      cursor = nextCursor;
    } while (cursor);
    return `${[titleMarkdown(title), ...pages.flat()].filter(Boolean).join('\n\n')}\n`;
  }
}
