// What became of a message, as the turns from its own onwards show it.
import { failureText } from '../../../shared/failure-text';
import type { Item, Turn, TurnFailure } from '../../../shared/transcript';

/** How far the work for a message of ours has come. */
export interface TurnProgress {
  /** `dismissed` is a gated run that a person has abandoned. */
  readonly status: 'running' | 'handled' | 'failed' | 'stopped' | 'needsPerson' | 'dismissed';
  /** What went wrong. */
  readonly message?: string;
  /** The model is down or out of quota. While the status is `running`, the turn is still being tried. */
  readonly outage?: boolean;
  /** The outage is a quota that resets, and the turn then goes on by itself. */
  readonly waitsForQuota?: boolean;
  /** It is `running`, but does nothing until a person answers a prompt. */
  readonly waitsForPerson?: boolean;
  /** The model has answered in the latest try. */
  readonly hasOutput?: boolean;
  /** Its turn ended with the process that ran it, before the model had answered. */
  readonly isCutOff?: boolean;
  /** Its failed turn ends the thread, so a turn with no message goes on with it. */
  readonly canContinue?: boolean;
  /** Only sending the message again could change the outcome. */
  readonly isFinal?: boolean;
  /** Absent until it has run a command, a patch or a tool. `mark` changes with each one. */
  readonly actions?: { readonly mark: string; readonly isRunning: boolean };
}

export const TURN_INTERRUPTED = 'The turn was stopped, or ended with the process that ran it.';
const ACTIONS: readonly Item['kind'][] = ['command', 'fileChange', 'tool', 'subagent'];

/** What history does not say of the turns of a conversation of ours. */
interface TurnNotes {
  /** By turn id, what a turn that lost the model last waited for. */
  readonly reconnecting?: Readonly<Record<string, string>>;
  /** When a person last stopped one. Absent if that cannot be known. */
  readonly stoppedAt?: number;
  /** Failed turns that we know the next turn to continue, even if a message was steered into it. */
  readonly retriedTurnIds?: ReadonlySet<string>;
}

/** `turns` begin with the one that contains the message. */
export function progressOf(
  turns: readonly Turn[],
  messageId: string,
  { reconnecting = {}, stoppedAt = Infinity, retriedTurnIds }: TurnNotes = {},
): TurnProgress {
  const turn = latestAttempt(turns, retriedTurnIds);
  if (!turn)
    return { status: 'stopped', message: 'Its message is no longer in the conversation.', isFinal: true };
  const items = turn.items.slice(
    turn.items.findIndex((item) => item.kind === 'user' && item.clientId === messageId) + 1,
  );
  const actions = items.filter(({ kind }) => ACTIONS.includes(kind));
  const isRunning =
    turn.status === 'running' && actions.some((item) => 'status' in item && item.status === 'running');
  const done = {
    hasOutput: hasOutput(items),
    actions: actions.length > 0 ? { mark: `${turn.id}:${actions.length}`, isRunning } : undefined,
  };
  if (turn.status === 'completed') return { ...done, status: 'handled' };
  const lost = reconnecting[turn.id];
  const outage = lost === undefined ? undefined : { outage: true, message: lost };
  if (turn.status === 'running') return { ...done, status: 'running', ...outage };
  if (turn.status === 'interrupted') {
    const isCutOff = !done.hasOutput && stoppedAt <= (turn.startedAt ?? 0);
    const isFinal = turn !== turns.at(-1);
    return { ...done, status: 'stopped', message: TURN_INTERRUPTED, isCutOff, isFinal, ...outage };
  }
  const later = turns.slice(turns.indexOf(turn));
  const canContinue = later.every(({ status }) => status === 'failed');
  const isFinal = !canContinue && later.every(({ status }) => status !== 'running');
  return { ...done, ...failureProgress(turn.failure), canContinue, isFinal };
}

/** A retry is a turn that begins with no message. It continues all the failed turns just before it. */
export function latestAttempt(
  [first, ...later]: readonly Turn[],
  retriedTurnIds?: ReadonlySet<string>,
): Turn | undefined {
  let [last, previous] = [first, first];
  for (const turn of later) {
    if (previous?.status !== 'failed') break;
    const hasNoMessage =
      turn.items.find(({ kind }) => kind !== 'notice' && kind !== 'divider')?.kind !== 'user';
    // One that completes with no output was a compaction.
    const isRetry = hasNoMessage && (turn.status !== 'completed' || hasOutput(turn.items));
    if (isRetry || retriedTurnIds?.has(previous.id)) last = turn;
    previous = turn;
  }
  return last;
}

/** Why an interrupted turn still waits for the model. A try that ended with its process has not shown that `lastOutage` is over. */
export function remainingOutage(
  { outage, message, isCutOff }: TurnProgress,
  lastOutage?: string,
): string | undefined {
  if (outage) return message;
  return isCutOff ? lastOutage : undefined;
}

export function failureProgress(failure: TurnFailure | undefined): {
  readonly status: 'failed' | 'needsPerson';
  readonly message: string;
  readonly outage?: boolean;
} {
  return {
    status: failure?.nextStep === 'signIn' ? 'needsPerson' : 'failed',
    message: failure ? failureText(failure) : '',
    outage: failure?.outage,
  };
}

function hasOutput(items: readonly Item[]): boolean {
  return items.some(({ kind }) => kind !== 'user' && kind !== 'notice' && kind !== 'divider');
}
