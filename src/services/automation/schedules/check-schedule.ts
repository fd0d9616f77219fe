import { formatNumber } from '../../../shared/format';
import {
  MAX_NAME_CHARS,
  MAX_PROMPT_CHARS,
  type ScheduleConfig,
  type ScheduleTarget,
} from '../../../shared/schedules';
import type { Conversations } from '../../conversations';
import { requireFolder } from '../../platform/files/require-folder';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';
import { checkJob, withFetchedBranch } from '../jobs';

/** Rejects now a schedule that would otherwise fail later, while it runs unattended. Resolves with the target to store. */
export async function checkSchedule(
  { name, prompt, folder, target }: ScheduleConfig,
  git: Git,
  conversations: Conversations,
): Promise<ScheduleTarget> {
  checkText('name', name, MAX_NAME_CHARS);
  checkText('prompt', prompt, MAX_PROMPT_CHARS);
  await requireFolder(folder);
  if (target.kind === 'conversation' && !conversations.get(target.conversationId)?.state.title)
    throw new InputError('A heartbeat needs a conversation that has begun. Send it a message first.');
  if (target.kind !== 'work') return target;
  await checkJob(target.work, folder, git);
  return { ...target, work: await withFetchedBranch(target.work, folder, git) };
}

function checkText(field: string, text: string, maxChars: number): void {
  if (text.trim() === '') throw new InputError(`The schedule’s ${field} is empty.`);
  if (text.length <= maxChars) return;
  const [size, limit] = [text.length, maxChars].map(formatNumber);
  throw new InputError(`The schedule’s ${field} has ${size} characters, and the limit is ${limit}.`);
}
