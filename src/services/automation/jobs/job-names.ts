import { createHash } from 'node:crypto';
import { firstLine } from '../../../shared/format';
import { parseEvents } from '../../../shared/monitors';
import { formatDateTime } from '../../../shared/recurrence-text';
import type { JobRecord, JobSpec } from './job-store';

const MAX_TITLE_CHARS = 70;

/** For a monitor's job it quotes the event, so it is only shown, and never put in a prompt, path or branch. */
export function jobTitle({ label, name = label, event, untrusted }: JobSpec): string {
  const subject = event && untrusted ? parseEvents(untrusted)[0]?.title : undefined;
  if (!subject) return label;
  return firstLine(`${firstLine(name, MAX_TITLE_CHARS / 2)}: ${subject}`, MAX_TITLE_CHARS);
}

/** Unique, so that the run is found again after a kill, and supersedes no other. */
export function jobRunName(job: JobSpec): string {
  return `${jobTitle(job)} (${shortId(job.id)})`;
}

export function jobBranchName(
  prefix: string,
  { id, startedAt }: Pick<JobRecord, 'id' | 'startedAt'>,
): string {
  const separator = /[/_-]$/.test(prefix) ? '' : '-';
  return `${prefix}${separator}${formatDateTime(startedAt).slice(0, 10)}-${shortId(id)}`;
}

function shortId(id: string): string {
  return createHash('sha256').update(id).digest('hex').slice(0, 6);
}
