import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { messageOf } from '../../../../shared/errors';
import { count } from '../../../../shared/format';
import type { PlannedTask } from '../../../../shared/runs';
import type { Conversations } from '../../../conversations';
import { requireFolder } from '../../../platform/files/require-folder';
import { isFileError } from '../../../platform/input-error';
import type { DriveOptions, PlanRequest } from '../../api';
import { parsePlan } from '../../profiles';
import { DEFAULT_RUN_LIMITS, mergeLimits } from '../state/run-limits';
import { asSentence, RunStoppedError } from '../state/stop-reasons';
import { validateRequestText } from '../state/validate-request-text';
import { planPrompt } from './prompts';
import { superviseTurn } from './supervise-turn';

/** The model's API wants every key required, and no others allowed. */
const plan = z.strictObject({
  tasks: z.array(
    z.strictObject({
      id: z.string().regex(/^[a-z0-9-]+$/),
      title: z.string(),
      description: z.string(),
      required: z.boolean(),
      depends_on: z.array(z.string()),
      parallel_group: z.string().nullable(),
      modules: z.array(z.string()),
    }),
  ),
});

export const PLANNING_TURN = { access: 'read-only', outputSchema: z.toJSONSchema(plan) } as const;

const NO_TASKS = /^\s*\{\s*"tasks"\s*:\s*\[\s*\]\s*\}\s*$/;
/** The planner may be wrong that nothing is to do, so a turn and the checks still follow. */
const WHOLE_OBJECTIVE = JSON.stringify({
  tasks: [
    { id: 'objective', title: 'Meet the objective', description: 'If it is already met, change nothing.' },
  ],
});

/** Codex does not enforce the schema, so the reply is validated like any template. */
export function readPlan(reply: string): PlannedTask[] {
  try {
    return parsePlan(NO_TASKS.test(reply) ? WHOLE_OBJECTIVE : reply, 'The plan');
  } catch (error) {
    const cause = asSentence(isFileError(error) ? error.fault : messageOf(error));
    const message = `The agent’s plan is not valid. ${cause} Try again, or give a task template.`;
    throw new RunStoppedError('failed', message);
  }
}

export function summarizePlan(reply: string): string {
  try {
    const titles = readPlan(reply).map(({ title }) => title);
    return `The plan has ${count(titles.length, 'task')}: ${titles.join('; ')}`;
  } catch {
    // A turn that reports a blocker need not end with a plan.
    return reply;
  }
}

export async function planWithoutRun(
  conversations: Conversations,
  request: PlanRequest,
  { signal, onApproval }: DriveOptions = {},
): Promise<PlannedTask[]> {
  const { folder, objective, prompt = '' } = request;
  validateRequestText(request);
  const { turnSeconds } = mergeLimits(DEFAULT_RUN_LIMITS, request.limits);
  await requireFolder(folder);
  const message = { id: randomUUID(), ...planPrompt({ objective, prompt }), ...PLANNING_TURN, onApproval };
  const supervision = { signal: signal ?? new AbortController().signal, turnSeconds };
  try {
    return readPlan(await superviseTurn(conversations.create(folder, request), message, supervision));
  } catch (error) {
    if (signal?.aborted) throw new RunStoppedError('stopped', 'The planning was stopped.');
    if (error instanceof RunStoppedError)
      throw new RunStoppedError(error.kind, dropResumeHint(error.message));
    throw error;
  }
}

/** Stop messages end with advice on resuming, but here there is no run to resume. */
function dropResumeHint(message: string): string {
  return message.replace(/(, then resume the run| Resume the run [^.]*)\.$/, (next) =>
    next.startsWith(',') ? ', then try again.' : '',
  );
}
