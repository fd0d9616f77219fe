import type { ThreadHistory } from '../../codex/protocol';
import type { MessageComposer } from '../core/message-composer';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TurnController } from '../core/turn-controller';
import { ARCHIVED, MESSAGE_GONE } from '../store/error-messages';
import { checkMessage, titleFromText } from '../store/message-text';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';

/**
 * Takes a conversation back to before one of its messages. Codex's own revert cannot be redone, so the
 * conversation goes on in a fork, and the thread that it leaves is archived.
 */
export class Rewind {
  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly controller: TurnController,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly composer: MessageComposer,
    private readonly history: ThreadHistory,
  ) {}

  /** The message goes out again with `editedText`, or else returns to the draft. Resolves with the thread that was left. */
  before(turnId: string, editedText?: string): Promise<string> {
    return this.controller.takeOverAndRun(async () => {
      const { threadId, archived } = this.stored.read();
      const turn = this.transcript.turn(turnId);
      if (!threadId || !turn) throw new Error(MESSAGE_GONE);
      if (archived) throw new Error(ARCHIVED);
      const message = turn.items.find((item) => item.kind === 'user');
      const edited =
        editedText === undefined ? undefined : { text: editedText, attachments: message?.attachments ?? [] };
      if (edited) checkMessage(edited);
      const isFirst = this.transcript.beginsWith(turnId);
      await this.switchTo(isFirst ? undefined : await this.ownership.forkBefore(threadId, turnId));
      if (edited) this.composer.sendFirst(edited);
      else if (message && !message.origin) this.composer.restoreToDraft(message);
      return threadId;
    });
  }

  /** Gives a new conversation the turns of another thread: those before this one, or all. */
  beginWith(threadId: string, beforeTurnId?: string): Promise<void> {
    return this.controller.takeOverAndRun(async () =>
      this.switchTo(await this.ownership.forkBefore(threadId, beforeTurnId)),
    );
  }

  /** Whatever was said since stays in history, archived. */
  returnTo(threadId: string): Promise<void> {
    return this.controller.takeOverAndRun(async () => {
      if ((await this.history.read(threadId))?.archived) await this.history.setArchived(threadId, false);
      await this.switchTo(threadId);
    });
  }

  private async switchTo(threadId: string | undefined): Promise<void> {
    const read = async (id?: string): ReturnType<ThreadHistory['read']> =>
      id ? this.history.read(id) : undefined;
    const { threadId: leftId, title, context } = this.stored.read();
    const [left, next] = await Promise.all([read(leftId), read(threadId)]);
    await this.ownership.release();
    const nextTitle = next ? titleFromText(next.title) || title : '';
    this.stored.update({ threadId, title: nextTitle, context: undefined });
    try {
      if (threadId) await this.ownership.acquire();
      else await this.transcript.refresh(undefined);
    } catch (error) {
      this.stored.update({ threadId: leftId, title, context });
      throw error;
    }
    if (!threadId) this.state.resetActivity('idle');
    if (threadId && left?.pinned) await this.history.setPinned(threadId, true);
    if (left && !left.archived) await this.history.setArchived(left.threadId, true);
  }
}
