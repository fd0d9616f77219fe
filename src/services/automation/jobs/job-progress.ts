import type { Run, StopReason } from '../../../shared/gate';
import type { Conversation, Conversations, TurnProgress } from '../../conversations';
import type { Runs } from '../../gate';
import type { JobOutcome, JobRecord } from './job-store';

export type JobResult = Omit<JobOutcome, 'at'>;

const STATUS_BY_STOP_REASON: Readonly<Partial<Record<StopReason['kind'], JobResult['status']>>> = {
  passed: 'done',
  noChange: 'done',
  failed: 'failed',
  stopped: 'stopped',
};

export function toRunResult({ kind, message, outage }: StopReason): JobResult {
  return { status: STATUS_BY_STOP_REASON[kind] ?? 'needsPerson', message, outage };
}

/** Combines the job's stored outcome with whatever a person has since done in its conversation or run. */
export async function getJobProgress(
  record: JobRecord,
  conversations: Conversations,
  runs: Runs,
): Promise<TurnProgress> {
  const { id, messageId = id, conversationId = '', runId, outcome } = record;
  const conversation = conversations.get(conversationId);
  const run = runId === undefined ? undefined : await runs.get(runId);
  const live = run
    ? await runProgress(run, record.tokens, conversation)
    : await conversation?.tracker.progressOf(messageId);
  const actions = live?.actions;
  if (!outcome) return live?.status === 'running' ? live : { status: 'running', actions };
  if (outcome.status === 'done')
    return {
      status: 'handled',
      actions,
      ...(run?.halt?.kind === 'noChange' && { message: outcome.message }),
    };
  if (live?.status === 'running' || live?.status === 'handled') return live;
  const { status, message, outage } = run?.halt && run.halt.at > outcome.at ? toRunResult(run.halt) : outcome;
  return { status: status === 'done' ? 'handled' : status, message, outage, actions };
}

async function runProgress(run: Run, oldTokens: number, conversation?: Conversation): Promise<TurnProgress> {
  const { ownerLabel, halt: stopReason, used, status } = run;
  if (ownerLabel === undefined) {
    const actions = { mark: `halted:${used.tokens}`, isRunning: false };
    const isHandled = stopReason?.kind === 'noChange' || status === 'FINISHED';
    return { status: isHandled ? 'handled' : 'stopped', actions };
  }
  const turn = await conversation?.tracker.progressOf(conversation.transcript.lastMessageId ?? '');
  // While no turn is running, the run's checks are.
  const step = turn?.status === 'running' ? turn : { actions: { mark: status, isRunning: true } };
  return { ...step, status: 'running', hasOutput: used.tokens > oldTokens };
}
