import * as z from 'zod';
import { addBlocker, MAX_BLOCKER_CHARS } from '../state/blockers';
import { setProgress, type RunRecord } from '../state/run-record';
import type { RunRepository } from '../state/run-repository';
import { asIdle } from '../state/stop-reasons';

export const BLOCKER_TOOL = 'report_blocker';

const blockerText = z.string().trim().max(MAX_BLOCKER_CHARS);
const report = z.object({
  kind: z.enum(['external', 'wrong_test']),
  reason: blockerText.min(1).describe('What stops the work, in one sentence.'),
  evidence: blockerText.nullish().describe('What shows it, such as a command and its output.'),
  next_action: blockerText.nullish().describe('What a person should do about it.'),
});

export const BLOCKER_TOOL_SPEC = {
  name: BLOCKER_TOOL,
  description:
    'Stops the gated run until a person has looked. Use "external" for what you cannot put right yourself, ' +
    'such as missing credentials or a service that is down. Use "wrong_test" when an existing test or ' +
    'check demands the wrong thing, instead of changing it.',
  inputSchema: z.toJSONSchema(report, { io: 'input' }),
};

/** Returns the tool's reply to the agent. */
export function reportBlocker(repository: RunRepository, input: unknown, conversationId: string): string {
  const { data, error } = report.safeParse(input);
  if (!data) return `Nothing was reported. Correct this and call again:\n${z.prettifyError(error)}`;
  const run = repository.open().find((record) => usesConversation(record, conversationId));
  if (!run) return 'Nothing was reported, because this conversation has no open run. Tell the user instead.';
  repository.update(run.id, (record) => {
    const blocked = addBlocker(record, {
      kind: data.kind === 'wrong_test' ? 'wrongTest' : 'external',
      raisedBy: 'agent',
      reason: data.reason,
      evidence: data.evidence || undefined,
      nextAction: data.next_action || undefined,
    });
    if (!record.progress.driven) return asIdle(blocked);
    const turns = record.progress.turns.map((turn) =>
      turn.conversationId === conversationId ? { ...turn, blocked: true } : turn,
    );
    return setProgress(blocked, { turns });
  });
  return 'Reported. The run now waits for a person. Change nothing more, and end your turn.';
}

function usesConversation(record: RunRecord, conversationId: string): boolean {
  return [record, ...record.tasks].some((holder) => holder.conversationId === conversationId);
}
