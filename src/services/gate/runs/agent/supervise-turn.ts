import type { TurnSettings } from '../../../../shared/conversation';
import { failureText } from '../../../../shared/failure-text';
import type { TurnFailure } from '../../../../shared/transcript';
import {
  remainingOutage,
  type AutomatedMessage,
  type Conversation,
  type Conversations,
} from '../../../conversations';
import type { Disposable } from '../../../platform/events';
import { timeLimitError } from '../state/run-limits';
import { asSentence, RunStoppedError } from '../state/stop-reasons';
import { WorkClock } from '../state/work-clock';
import { BLOCKER_TOOL } from './blocker-tool';
import { onWaitChange } from './track-waits';

const TRY_AGAIN = 'Resume the run to try again.';
const ANSWER = 'Resume the run in the editor or with --on-approval wait, to answer it.';
const SIGN_IN = 'Resume the run once the login or key works.';

export interface TurnSupervision {
  /** Its abort reason is a `RunStoppedError`. */
  readonly signal: AbortSignal;
  readonly turnSeconds?: number;
  readonly lastOutage?: string;
}

/** The turn failed or was interrupted, and the run did not ask for that. */
export class TurnAbortedError extends RunStoppedError {}

/** Codex ended while it was trying to reach the model. */
export class TurnCutOffError extends TurnAbortedError {}

export function newRunConversation(
  conversations: Conversations,
  folder: string,
  settings: TurnSettings,
): Conversation {
  const conversation = conversations.create(folder, settings, { tools: [BLOCKER_TOOL] });
  conversation.configure(settings);
  return conversation;
}

/** Codex can name a conversation only once it has a message. Without a name, history would show our prompt. */
export function nameOnFirstMessage(conversation: Conversation, name: string): Disposable {
  const isNew = conversation.state.title === '';
  const patchListener = conversation.onPatch((patch) => {
    if (!isNew || patch.op !== 'state' || patch.state.title === '' || patch.state.pending.length > 0) return;
    patchListener.dispose();
    // A failed rename must not fail the run.
    conversation.rename(name).catch(() => undefined);
  });
  return patchListener;
}

/** Resolves with the agent's final message if the turn completes. Any other end throws a `RunStoppedError`. */
export async function superviseTurn(
  conversation: Conversation,
  message: AutomatedMessage,
  { signal: outer, turnSeconds, lastOutage }: TurnSupervision,
): Promise<string> {
  const abort = new AbortController();
  const signal = AbortSignal.any([outer, abort.signal]);
  const clock = new WorkClock(
    turnSeconds
      ? { ms: turnSeconds * 1000, onReached: () => abort.abort(timeLimitError('turn', turnSeconds)) }
      : undefined,
  );
  clock.setRunning(true);
  const subscription = onWaitChange(conversation, (wait) => clock.setRunning(!wait));
  try {
    const { status, reply, failure, unanswered } = await conversation.runAutomated(message, signal);
    if (status === 'completed' && !abort.signal.aborted) return reply;
    signal.throwIfAborted();
    if (unanswered) throw new RunStoppedError('needsPerson', `${unanswered} ${ANSWER}`);
    if (status === 'failed') throw turnFailedError(failure);
    const progress = await conversation.tracker.progressOf(message.id).catch(() => undefined);
    // The run may have been stopped meanwhile.
    signal.throwIfAborted();
    const outage = progress && remainingOutage(progress, lastOutage);
    if (outage) {
      const cause = outage === lastOutage ? outage : `${asSentence(outage)} ${TRY_AGAIN}`;
      throw new (progress.outage ? TurnCutOffError : TurnAbortedError)('failed', cause, true);
    }
    throw new TurnAbortedError('stopped', 'The agent’s turn was interrupted. Resume the run to go on.');
  } finally {
    clock.setRunning(false);
    subscription.dispose();
  }
}

function turnFailedError(failure: TurnFailure | undefined): TurnAbortedError {
  const cause = failure ? [failureText(failure)] : [];
  if (failure?.nextStep === 'signIn')
    return new TurnAbortedError('needsPerson', [...cause, SIGN_IN].join(' '));
  const next = failure?.nextStep === 'reword' ? [] : [TRY_AGAIN];
  const message = ['The agent’s turn failed.', ...cause, ...next].join(' ');
  return new TurnAbortedError('failed', message, failure?.outage);
}
