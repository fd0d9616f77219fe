import type { TurnSettings } from '../../../shared/conversation';
import { firstLine } from '../../../shared/format';
import type { Prompt } from '../../../shared/prompts';
import type { TurnFailure } from '../../../shared/transcript';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';
import type { Errand } from '../../conversations/errands';
import { outageOf } from '../../conversations/progress';
import type { Disposable } from '../../platform/events';
import { BLOCKER_TOOL } from './blocker-tool';
import { Halted, sentence } from './halts';
import { outOfTime } from './limits';

const TRY_AGAIN = 'Resume the run to try again.';

export interface Supervision {
  /** Its abort reason is a `RunStoppedError`. */
  readonly signal: AbortSignal;
  readonly unattended: boolean;
  readonly turnSeconds?: number;
  readonly lastOutage?: string;
}

/** The turn failed or was interrupted, and the run did not ask for that. */
export class CutShort extends Halted {}

export function createConversation(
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
  const watching = conversation.onPatch((patch) => {
    if (!isNew || patch.op !== 'state' || patch.state.title === '' || patch.state.pending.length > 0) return;
    watching.dispose();
    // A failed rename must not fail the run.
    conversation.rename(name).catch(() => undefined);
  });
  return watching;
}

/** Resolves with the agent's final message if the turn completes. Any other end throws a `RunStoppedError`. */
export async function superviseTurn(
  conversation: Conversation,
  errand: Errand,
  { signal: outer, unattended, turnSeconds, lastOutage }: Supervision,
): Promise<string> {
  const abort = new AbortController();
  const signal = AbortSignal.any([outer, abort.signal]);
  // Aborting the turn withdraws the prompt. We never answer one ourselves.
  const prompting = conversation.onPrompt((prompt) => unattended && abort.abort(unanswerable(prompt)));
  const timer =
    turnSeconds && setTimeout(() => abort.abort(outOfTime('turn', turnSeconds)), turnSeconds * 1000);
  try {
    const { status, reply, failure } = await conversation.errand(errand, signal);
    if (status === 'completed' && !abort.signal.aborted) return reply;
    signal.throwIfAborted();
    if (status === 'failed') throw turnFailed(failure);
    const progress = await conversation.progressOf(errand.id).catch(() => undefined);
    // The run may have been stopped meanwhile.
    signal.throwIfAborted();
    const outage = progress && outageOf(progress, lastOutage);
    if (outage)
      throw new CutShort('failed', outage === lastOutage ? outage : `${sentence(outage)} ${TRY_AGAIN}`, true);
    throw new CutShort('stopped', 'The agent’s turn was interrupted. Resume the run to go on.');
  } finally {
    clearTimeout(timer);
    prompting.dispose();
  }
}

function turnFailed(failure: TurnFailure | undefined): CutShort {
  const cause = [failure?.summary, failure?.detail].flatMap((part) =>
    part ? sentence(firstLine(part, 500)) : [],
  );
  if (failure?.nextStep === 'signIn')
    return new CutShort('needsPerson', [...cause, 'Resume the run once the login or key works.'].join(' '));
  return new CutShort('failed', ['The agent’s turn failed.', ...cause, TRY_AGAIN].join(' '), failure?.outage);
}

function unanswerable(prompt: Prompt): Halted {
  const next = 'Resume the run in the editor, where you can.';
  return new Halted('needsPerson', `Codex asks ${describe(prompt)}, and nobody can answer here. ${next}`);
}

function describe(prompt: Prompt): string {
  switch (prompt.kind) {
    case 'command':
      return `for approval to run “${firstLine(prompt.command)}”`;
    case 'fileChange':
      return 'for approval to change files';
    case 'permissions':
      return 'for approval of more access';
    case 'questions':
      return `“${firstLine(prompt.questions[0]?.text ?? '')}”`;
    case 'elicitation':
      return `for input to ${firstLine(prompt.server)}`;
  }
}
