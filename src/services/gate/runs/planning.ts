import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors';
import type { PlannedTask } from '../../../shared/gate';
import type { Conversations } from '../../conversations/conversations';
import { isFileError } from '../../platform/input-error';
import { requireFolder } from '../../platform/files/require-folder';
import type { DriveOptions, PlanRequest } from '../api';
import { parsePlan } from '../profiles';
import { superviseTurn } from './agent';
import { planBrief } from './briefs';
import { Halted, sentence } from './halts';
import { DEFAULT_LIMITS, mergeLimits } from './limits';
import { checkWording } from './request';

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

/** Codex does not enforce the schema, so the reply is validated like any template. */
export function readPlan(reply: string): PlannedTask[] {
  try {
    return parsePlan(reply, 'The plan');
  } catch (error) {
    const cause = sentence(isFileError(error) ? error.fault : messageOf(error));
    throw new Halted('failed', `The agent’s plan is not valid. ${cause} Try again, or give a task template.`);
  }
}

export async function planAlone(
  conversations: Conversations,
  request: PlanRequest,
  { signal, unattended = false }: DriveOptions = {},
): Promise<PlannedTask[]> {
  const { folder, objective, prompt = '' } = request;
  checkWording(request);
  const { turnSeconds } = mergeLimits(DEFAULT_LIMITS, request.limits);
  await requireFolder(folder);
  const errand = { id: randomUUID(), ...planBrief({ objective, prompt }), ...PLANNING_TURN };
  const supervision = { signal: signal ?? new AbortController().signal, unattended, turnSeconds };
  try {
    return readPlan(await superviseTurn(conversations.create(folder, request), errand, supervision));
  } catch (error) {
    if (signal?.aborted) throw new Halted('stopped', 'The planning was stopped.');
    throw error instanceof Halted ? new Halted(error.kind, withoutRun(error.message)) : error;
  }
}

/** Stop messages end with advice on resuming, but here there is no run to resume. */
function withoutRun(message: string): string {
  return message.replace(/(, then resume the run| Resume the run [^.]*)\.$/, (next) =>
    next.startsWith(',') ? ', then try again.' : '',
  );
}
