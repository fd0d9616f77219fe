import { isTurnActive } from '../../../shared/conversation';
import { isVersionId } from '../../../shared/history';
import type { PromptStore } from '../../codex/prompt-rules';
import type { ThreadHistory } from '../../codex/protocol';
import type { Conversation } from '../conversation';
import type { Conversations } from '../conversations';
import { MESSAGE_GONE, NO_MESSAGES } from '../store/error-messages';

/** Makes a conversation of its own from the turns of another. Both work in the same folder. */
export class Forks {
  constructor(
    private readonly conversations: Pick<Conversations, 'create'>,
    private readonly history: ThreadHistory,
    private readonly prompts: PromptStore,
  ) {}

  /** With the turns up to and including that one, or else with all that have ended. */
  async create(source: Conversation, lastTurnId?: string): Promise<Conversation> {
    const { threadId, state } = source;
    const { title, folder, settings } = state;
    if (!threadId || title === '') throw new Error(NO_MESSAGES);
    // Codex forks no archived thread, and would tell the user to run one of its own commands.
    if (state.archived)
      throw new Error(`Restore this ${isVersionId(source.id) ? 'version' : 'conversation'} to fork it.`);
    const beforeTurnId = await this.firstLeftOut(source, threadId, lastTurnId);

    const fork = this.conversations.create(folder);
    // Full access is always a fresh choice.
    fork.configure({ ...settings, access: settings.access === 'full' ? 'default' : settings.access });
    if (this.prompts.hadRules(source.id)) this.prompts.recordRulesUsed(fork.id);
    await fork.rewind.beginWith(threadId, beforeTurnId);
    await fork.rename(`Fork of ${title}`);
    return fork;
  }

  private async firstLeftOut(
    { transcript, state }: Conversation,
    threadId: string,
    lastTurnId?: string,
  ): Promise<string | undefined> {
    if (lastTurnId !== undefined) {
      if (!transcript.turn(lastTurnId)) throw new Error(MESSAGE_GONE);
      return transcript.turnAfter(lastTurnId)?.id;
    }
    if (!isTurnActive(state.activity)) return undefined;
    const { turns } = await this.history.turns(threadId, 2);
    // Only its subagents are still working.
    if (turns.at(-1)?.status === 'completed') return undefined;
    if (turns.length < 2) throw new Error('There is nothing to fork until the first turn has ended.');
    return turns.at(-1)?.id;
  }
}
