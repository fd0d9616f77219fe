import type { FormKey } from '../../../shared/form-drafts';
import type { VersionCause } from '../../../shared/history';
import type { ThreadHistory } from '../../codex/protocol';
import type { MessageComposer } from '../core/message-composer';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TurnController } from '../core/turn-controller';
import { ARCHIVED, MESSAGE_GONE } from '../store/error-messages';
import { checkMessage, titleFromMessage, titleFromText, UNTITLED } from '../store/message-text';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import { moveFormToComposer } from './form-drafts';

/**
 * Takes a conversation back to before one of its messages. Codex's own revert cannot be redone, so the
 * conversation goes on in a fork, and the thread that it leaves becomes an earlier version.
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
      const cause = {
        kind: edited ? 'edit' : 'restore',
        message: message ? titleFromMessage(message) : '',
      } as const;
      const edits = this.openEdits();
      await this.switchTo(isFirst ? undefined : await this.ownership.forkBefore(threadId, turnId), cause);
      if (edited) {
        const { activeFile } = this.composer.payloadOf(message?.clientId) ?? {};
        this.composer.sendFirst({ ...edited, activeFile });
        this.stored.forms.remove(`sent:${turnId}`);
      } else if (message && !message.origin) this.composer.restoreToDraft(message);
      await this.closeEditsOfLeftTurns(edits);
      return threadId;
    });
  }

  /** Gives a new conversation the turns of another thread: those before this one, or all. */
  beginWith(threadId: string, beforeTurnId?: string): Promise<void> {
    return this.controller.takeOverAndRun(async () =>
      this.switchTo(await this.ownership.forkBefore(threadId, beforeTurnId)),
    );
  }

  /** Whatever was said since becomes an earlier version in its turn. */
  returnTo(threadId: string): Promise<void> {
    return this.controller.takeOverAndRun(async () => {
      const record = this.stored.read();
      if (record.threadId === threadId) return;
      if (record.archived) throw new Error(ARCHIVED);
      const thread = await this.history.read(threadId);
      if (!thread) throw new Error('Codex no longer has that version of the conversation.');
      const isTaken = this.stored.isThreadTaken(threadId);
      if (thread.archived && !isTaken) await this.history.setArchived(threadId, false);
      const edits = this.openEdits();
      await this.switchTo(isTaken ? await this.ownership.forkBefore(threadId) : threadId, { kind: 'return' });
      await this.closeEditsOfLeftTurns(edits);
    });
  }

  private async switchTo(threadId: string | undefined, cause?: VersionCause): Promise<void> {
    const { threadSwitch } = this.ownership;
    const [labels, next] = await Promise.all([
      threadSwitch.currentLabels(),
      threadId ? this.history.read(threadId) : undefined,
    ]);
    await this.ownership.release();
    const { threadId: leftId, title, context, labels: waiting } = this.stored.read();
    const nextTitle = next ? titleFromText(next.title) || title || UNTITLED : '';
    this.stored.update({ threadId, title: nextTitle, labels, context: undefined }, cause);
    try {
      if (threadId) await this.ownership.acquire();
      else await this.transcript.refresh(undefined);
    } catch (error) {
      this.stored.update({ threadId: leftId, title, labels: waiting, context });
      await threadSwitch.finish(threadId);
      throw error;
    }
    if (!threadId) this.state.resetActivity('idle');
    await threadSwitch.finish(leftId);
  }

  /** The forms that edit a message or a plan, each with the id of its turn. */
  private openEdits(): Map<FormKey, string> {
    const { forms } = this.stored;
    const edits = new Map<FormKey, string>(forms.subjects('sent').map((id) => [`sent:${id}`, id]));
    for (const id of forms.subjects('plan')) {
      const turn = this.transcript.turnWithItem(id);
      if (turn) edits.set(`plan:${id}`, turn.id);
    }
    return edits;
  }

  private async closeEditsOfLeftTurns(before: ReadonlyMap<FormKey, string>): Promise<void> {
    const edits = new Map([...before, ...this.openEdits()]);
    if (edits.size === 0) return;
    const { threadId } = this.stored.read();
    // The switch has happened, so a failure here must not be reported as its failure.
    const kept = threadId ? await this.history.turnIds(threadId).catch(() => [...edits.values()]) : [];
    for (const [key, turnId] of edits)
      if (!kept.includes(turnId)) moveFormToComposer(key, this.stored.forms, this.composer);
  }
}
