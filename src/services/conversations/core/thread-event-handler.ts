import type { ThreadEvent } from '../../codex/protocol';
import { Emitter } from '../../platform/events';
import type { TurnRecorder } from '../../review';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ConversationFeature } from './feature';
import type { OutboxSender } from './outbox-sender';
import type { ConversationStateModel } from './state-model';
import type { ThreadOwnership } from './thread-ownership';
import type { TurnController } from './turn-controller';

/** Takes each event of the thread to the transcript, the recorder of file changes, and the state. */
export class ThreadEventHandler implements ConversationFeature {
  private readonly tokensUsed = new Emitter<number>();

  readonly onTokens = this.tokensUsed.event;

  constructor(
    private readonly stored: StoredConversation,
    private readonly state: ConversationStateModel,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly recorder: TurnRecorder,
    private readonly sender: OutboxSender,
    private readonly controller: TurnController,
  ) {}

  onThreadEvent(event: ThreadEvent): void {
    const { state, ownership, transcript, recorder } = this;
    switch (event.type) {
      case 'turnStarted':
        transcript.receive(event);
        return state.update(() => recorder.beginTurn(event.turn.id));
      case 'turnEnded': {
        transcript.receive(event);
        // A turn that we joined late can end before the transcript has it.
        const turn = transcript.turn(event.turnId) ?? { id: event.turnId, items: [], ...event.outcome };
        return state.update(() => this.controller.afterTurn(turn));
      }
      case 'item':
        transcript.receive(event);
        if (event.item.kind === 'user' && event.item.clientId) this.sender.onRecorded(event.item.clientId);
        return ownership.notifyPeers();
      case 'text':
      case 'output':
      case 'progress':
      case 'denial':
      case 'wait':
      case 'warning':
        return transcript.receive(event);
      case 'context':
        return state.refresh(() => this.stored.update({ context: event.usage }));
      case 'subagent':
        return state.refresh();
      case 'tokens':
        return this.tokensUsed.fire(event.count);
      case 'toolUse':
        return event.waitFor(recorder.onToolUse(event, ownership.thread?.isSandboxed ?? false));
      case 'closed':
        recorder.close(event);
        return this.controller.afterClose(transcript.interruptRunningTurn(), event.hasCrashed);
      case 'toolCall':
      case 'goal':
      case 'prompt':
      case 'promptClosed':
        return;
    }
  }
}
