import type { Halt, Run } from '../../../shared/gate';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';
import type { Progress } from '../../conversations/progress';
import type { Runs } from '../../gate/api';
import type { WorkOutcome, WorkRecord } from './work-store';

export type Ending = Omit<WorkOutcome, 'at'>;

const HALTS: Readonly<Partial<Record<Halt['kind'], Ending['status']>>> = {
  passed: 'done',
  failed: 'failed',
  stopped: 'stopped',
};

export function endingOfRun({ kind, message, outage }: Halt): Ending {
  return { status: HALTS[kind] ?? 'needsPerson', message, outage };
}

/** Combines the job's stored outcome with whatever a person has since done in its conversation or run. */
export async function progressOfWork(
  record: WorkRecord,
  conversations: Conversations,
  runs: Runs,
): Promise<Progress> {
  const { id, messageId = id, conversationId = '', runId, outcome } = record;
  const conversation = conversations.get(conversationId);
  const run = runId === undefined ? undefined : await runs.get(runId);
  const live = run
    ? await progressOfRun(run, record.tokens, conversation)
    : await conversation?.progressOf(messageId);
  const actions = live?.actions;
  if (!outcome) return live?.status === 'running' ? live : { status: 'running', actions };
  if (outcome.status === 'done') return { status: 'handled', actions };
  if (live?.status === 'running' || live?.status === 'handled') return live;
  const { status, message, outage } = run?.halt && run.halt.at > outcome.at ? endingOfRun(run.halt) : outcome;
  return { status: status === 'done' ? 'handled' : status, message, outage, actions };
}

async function progressOfRun(run: Run, tokensBefore: number, conversation?: Conversation): Promise<Progress> {
  const { driver, halt, used, status } = run;
  if (driver === undefined) {
    const actions = { mark: `halted:${used.tokens}`, isRunning: false };
    return { status: halt?.kind === 'passed' || status === 'FINISHED' ? 'handled' : 'stopped', actions };
  }
  const turn = await conversation?.progressOf(conversation.transcript.lastMessageId ?? '');
  // While no turn is running, the run's checks are.
  const step = turn?.status === 'running' ? turn : { actions: { mark: status, isRunning: true } };
  return { ...step, status: 'running', hasOutput: used.tokens > tokensBefore };
}
