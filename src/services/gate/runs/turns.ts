import { randomUUID } from 'node:crypto';
import { firstLine } from '../../../shared/format';
import type { AgentOutput, RunTask } from '../../../shared/gate';
import type { Conversation } from '../../conversations/conversation';
import type { Errand } from '../../conversations/errands';
import { CutShort, nameOnFirstMessage, superviseTurn } from './agent';
import { outOfTokens } from './limits';
import { variablesOf, withProgress, type OpenTurn, type RunRecord } from './record';
import type { Shift } from './shift';

const MAX_OUTPUT_CHARS = 20_000;
const MAIN_AGENT = 'main-agent';

export interface TurnOrder {
  /** The same for every attempt at the same piece of work. */
  readonly purpose: string;
  readonly conversation: Conversation;
  readonly errand: Omit<Errand, 'id'>;
  readonly task?: RunTask;
  /** Applies the completed turn to the record, in the same transaction that stores the turn's end. */
  readonly complete: (record: RunRecord, reply: string) => RunRecord;
}

/** Runs one agent turn and records it in the run. After a kill, the stored turn is picked up and not sent again. */
export async function takeTurn(shift: Shift, order: TurnOrder): Promise<void> {
  const { purpose, conversation } = order;
  const earlier = shift.record.progress.turns.find(
    (turn) => turn.purpose === purpose && turn.conversationId === conversation.id,
  );
  try {
    if (earlier) return await attempt(shift, order, earlier);
  } catch (error) {
    // The stored turn died with the process that began it, so start a new one.
    if (!(error instanceof CutShort)) throw error;
  }
  if (shift.record.status === 'BLOCKED_EXTERNAL') return;
  shift.signal.throwIfAborted();
  const spent = outOfTokens(shift.record);
  if (spent) throw spent;
  const turn = {
    purpose,
    id: randomUUID(),
    conversationId: conversation.id,
    wording: shift.record.progress.wording,
  };
  shift.update((record) => begin(record, turn));
  await attempt(shift, order, turn);
}

async function attempt(shift: Shift, order: TurnOrder, { id }: OpenTurn): Promise<void> {
  const { conversation, errand, purpose, task } = order;
  const { name, conversationId } = shift.record;
  const suffix = task && conversation.id !== conversationId ? `: ${task.title}` : '';
  const naming = nameOnFirstMessage(conversation, firstLine(name) + suffix);
  const counting = conversation.onTokens((tokens) => {
    if (tokens > 0) shift.lastOutage = undefined;
    const spent = outOfTokens(
      shift.update((record) => ({
        ...record,
        used: { ...record.used, tokens: record.used.tokens + tokens },
      })),
    );
    if (spent) shift.claim.halt(spent);
  });
  try {
    const { signal, unattended, lastOutage } = shift;
    const { turnSeconds } = shift.record.limits;
    const untrusted = [shift.record.progress.context, errand.untrusted].filter(Boolean).join('\n\n');
    const reply = await superviseTurn(
      conversation,
      { ...errand, id, untrusted: untrusted || undefined, variables: variablesOf(shift.record) },
      { signal, unattended, turnSeconds, lastOutage },
    );
    shift.update((record) => end(record, order, reply));
  } catch (error) {
    shift.update((record) => withoutTurn(record, purpose));
    throw error;
  } finally {
    counting.dispose();
    naming.dispose();
  }
}

/** Resets `verified`, because this turn may change any verified work. */
function begin(record: RunRecord, turn: OpenTurn): RunRecord {
  const tasks = record.tasks.map((task) => ({ ...task, verified: false }));
  const { turns } = withoutTurn(record, turn.purpose).progress;
  return withProgress({ ...record, tasks }, { turns: [...turns, turn] });
}

function end(record: RunRecord, { purpose, task, complete }: TurnOrder, reply: string): RunRecord {
  const turn = record.progress.turns.find((open) => open.purpose === purpose);
  const output: AgentOutput = {
    id: `output-${record.outputs.length + 1}`,
    taskId: task?.id,
    agent: task?.owner ?? MAIN_AGENT,
    summary: purpose === 'plan' ? 'The plan' : firstLine(reply) || 'No reply',
    content: reply.slice(0, MAX_OUTPUT_CHARS).toWellFormed(),
    createdAt: Date.now(),
  };
  const ended = withoutTurn({ ...record, outputs: [...record.outputs, output] }, purpose);
  if (!turn || turn.blocked) return ended;
  const wordingTold = Math.max(turn.wording, record.progress.wordingTold);
  return complete(withProgress(ended, { wordingTold }), reply);
}

export function withoutTurn(record: RunRecord, purpose: string): RunRecord {
  return withProgress(record, { turns: record.progress.turns.filter((turn) => turn.purpose !== purpose) });
}
