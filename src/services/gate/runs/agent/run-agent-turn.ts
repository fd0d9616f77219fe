import { randomUUID } from 'node:crypto';
import { firstLine } from '../../../../shared/format';
import type { RunTask } from '../../../../shared/runs';
import { summarizeReply } from '../../../../shared/reply-markers';
import type { AutomatedMessage, Conversation } from '../../../conversations';
import { tokenLimitError } from '../state/run-limits';
import { addOutput, allowedVariables, setProgress, type OpenTurn, type RunRecord } from '../state/run-record';
import type { RunSession } from '../state/run-session';
import { nameOnFirstMessage, superviseTurn, TurnAbortedError, TurnCutOffError } from './supervise-turn';
import { trackWaits } from './track-waits';

const MAX_OUTPUT_CHARS = 20_000;
const MAX_DECLINED = 50;
const MAX_CUT_OFFS = 3;
const MAIN_AGENT = 'main-agent';

export interface TurnSpec {
  /** The same for every attempt at the same piece of work. */
  readonly purpose: string;
  readonly conversation: Conversation;
  readonly message: Omit<AutomatedMessage, 'id'>;
  readonly task?: RunTask;
  /** Puts a reply that is JSON into words. */
  readonly summarize?: (reply: string) => string;
  /** Applies the completed turn to the record, in the same transaction that stores the turn's end. */
  readonly complete: (record: RunRecord, reply: string) => RunRecord;
}

/** Runs one agent turn and records it in the run. After a kill, the stored turn is picked up and not sent again. */
export async function runAgentTurn(session: RunSession, spec: TurnSpec, cutOffs = 0): Promise<void> {
  const { purpose, conversation } = spec;
  const earlier = session.record.progress.turns.find(
    (turn) => turn.purpose === purpose && turn.conversationId === conversation.id,
  );
  try {
    if (earlier) return await attemptTurn(session, spec, earlier);
  } catch (error) {
    // The stored turn died with the process that began it, so start a new one.
    if (!(error instanceof TurnAbortedError)) throw error;
  }
  if (session.record.status === 'BLOCKED_EXTERNAL') return;
  session.signal.throwIfAborted();
  const limitError = tokenLimitError(session.record);
  if (limitError) throw limitError;
  const { wording } = session.record.progress;
  const turn = { purpose, id: randomUUID(), conversationId: conversation.id, wording };
  session.update((record) => withTurnStarted(record, turn));
  await attemptTurn(session, spec, turn).catch((error: unknown) => {
    // The turn was waiting for the network, and a crash of Codex must not end that wait.
    if (!(error instanceof TurnCutOffError) || cutOffs >= MAX_CUT_OFFS) throw error;
    return runAgentTurn(session, spec, cutOffs + 1);
  });
}

async function attemptTurn(session: RunSession, spec: TurnSpec, { id }: OpenTurn): Promise<void> {
  const { conversation, message, purpose, task } = spec;
  const { name, conversationId } = session.record;
  const suffix = task && conversation.id !== conversationId ? `: ${task.title}` : '';
  const nameListener = nameOnFirstMessage(conversation, firstLine(name) + suffix);
  const tokenListener = conversation.onTokens((tokens) => {
    if (tokens > 0) session.lastOutage = undefined;
    const record = session.update((now) => ({
      ...now,
      used: { ...now.used, tokens: now.used.tokens + tokens },
    }));
    const limitError = tokenLimitError(record);
    if (limitError) session.lock.abort(limitError);
  });
  try {
    const { signal, onApproval, lastOutage } = session;
    const { turnSeconds } = session.record.limits;
    const { context, captured } = session.record.progress;
    const untrusted = [context, captured, message.untrusted].filter(Boolean).join('\n\n');
    const variables = allowedVariables(session.record);
    const onDeclined = (summary: string): void => void session.update((now) => withDeclined(now, summary));
    const sent = { ...message, id, untrusted: untrusted || undefined, variables, onApproval, onDeclined };
    const reply = await trackWaits(session, conversation, () =>
      superviseTurn(conversation, sent, { signal, turnSeconds, lastOutage }),
    );
    session.update((record) => withTurnEnded(record, spec, reply));
  } catch (error) {
    session.update((record) => withoutTurn(record, purpose));
    throw error;
  } finally {
    tokenListener.dispose();
    nameListener.dispose();
  }
}

function withDeclined(record: RunRecord, summary: string): RunRecord {
  return { ...record, declined: [...new Set([...(record.declined ?? []), summary])].slice(-MAX_DECLINED) };
}

/** Resets `verified` and the evidence, because this turn may change any verified work. */
function withTurnStarted(record: RunRecord, turn: OpenTurn): RunRecord {
  const tasks = record.tasks.map((task) => ({ ...task, verified: false }));
  const { turns } = withoutTurn(record, turn.purpose).progress;
  return setProgress(
    { ...record, tasks, evidence: undefined, review: undefined },
    { turns: [...turns, turn] },
  );
}

function withTurnEnded(
  record: RunRecord,
  { purpose, task, summarize, complete }: TurnSpec,
  reply: string,
): RunRecord {
  const turn = record.progress.turns.find((open) => open.purpose === purpose);
  const { text, raw } = summarizeReply(summarize?.(reply) ?? reply);
  const output = {
    taskId: task?.id,
    agent: task?.owner ?? MAIN_AGENT,
    summary: text || 'No reply',
    ...(raw && { rawSummary: raw }),
    content: reply.slice(0, MAX_OUTPUT_CHARS).toWellFormed(),
  };
  const ended = withoutTurn(addOutput(record, output), purpose);
  if (!turn || turn.blocked) return ended;
  const promptRevision = Math.max(turn.wording, record.progress.wordingTold);
  return complete(setProgress(ended, { wordingTold: promptRevision }), reply);
}

export function withoutTurn(record: RunRecord, purpose: string): RunRecord {
  return setProgress(record, { turns: record.progress.turns.filter((turn) => turn.purpose !== purpose) });
}
