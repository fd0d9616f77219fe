import { messageOf } from '../../../shared/errors';
import { formatNumber } from '../../../shared/format';
import { formatDateTime } from '../../../shared/recurrence-text';
import {
  MAX_NAME_CHARS,
  MAX_PROMPT_CHARS,
  type Recurrence,
  type ScheduleConfig,
} from '../../../shared/schedules';
import type { Conversations } from '../../conversations';
import { requireFolder } from '../../platform/files/require-folder';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';
import { checkJob } from '../jobs';
import { nextSlot } from './slots';

/** Rejects now a schedule that would otherwise fail later, while it runs unattended. */
export async function checkSchedule(
  { name, prompt, folder, target }: ScheduleConfig,
  git: Git,
  conversations: Conversations,
): Promise<void> {
  checkText('name', name, MAX_NAME_CHARS);
  checkText('prompt', prompt, MAX_PROMPT_CHARS);
  await requireFolder(folder);
  if (target.kind === 'conversation' && !conversations.get(target.conversationId)?.state.title)
    throw new InputError('A heartbeat needs a conversation that has begun. Send it a message first.');
  if (target.kind === 'work') await checkJob(target.work, folder, git);
}

/** Throws if the schedule would never run. */
export function firstSlot(when: Recurrence, now: number): number {
  const slot = when.kind === 'cron' ? firstCronSlot(when.expression, now) : nextSlot(when, now);
  if (slot !== undefined) return slot;
  throw new InputError(
    when.kind === 'once' ? `${formatDateTime(when.at)} has passed.` : 'That date never comes.',
  );
}

function firstCronSlot(expression: string, now: number): number | undefined {
  const advice = 'It needs five fields, as in “0 9 * * 1-5”: minute, hour, day, month and weekday.';
  // Croner would take anything with a colon for a date.
  if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4})$/.test(expression))
    throw new InputError(`That is not a cron expression. ${advice}`);
  try {
    return nextSlot({ kind: 'cron', expression }, now);
  } catch (error) {
    throw new InputError(`That is not a cron expression. ${messageOf(error).replace(/^CronPattern: /, '')}`);
  }
}

function checkText(field: string, text: string, maxChars: number): void {
  if (text.trim() === '') throw new InputError(`The schedule’s ${field} is empty.`);
  if (text.length <= maxChars) return;
  const [size, limit] = [text.length, maxChars].map(formatNumber);
  throw new InputError(`The schedule’s ${field} has ${size} characters, and the limit is ${limit}.`);
}
