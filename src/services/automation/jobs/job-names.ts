import { createHash } from 'node:crypto';
import { firstLine } from '../../../shared/format';
import { parseEvents } from '../../../shared/monitors';
import { formatDateTime } from '../../../shared/recurrence-text';
import type { MessageOrigin } from '../../../shared/transcript';

const MAX_TITLE_CHARS = 70;

type Titled = MessageOrigin & { readonly name?: string };

/** For a monitor's job it quotes the event, so it is only shown, and never put in a prompt, path or branch. */
export function jobTitle({ label, name = label, event, untrusted }: Titled): string {
  const subject = event && untrusted ? parseEvents(untrusted)[0]?.title : undefined;
  if (!subject) return label;
  return firstLine(`${firstLine(name, MAX_TITLE_CHARS / 2)}: ${subject}`, MAX_TITLE_CHARS);
}

/** Unique, so that the run is found again after a kill, and supersedes no other. */
export function jobRunName(title: string, jobId: string): string {
  return `${title} (${shortId(jobId)})`;
}

export function jobBranchName(prefix: string, jobId: string, startedAt: number): string {
  const separator = /[/_-]$/.test(prefix) ? '' : '-';
  return `${prefix}${separator}${formatDateTime(startedAt).slice(0, 10)}-${shortId(jobId)}`;
}

function shortId(id: string): string {
  return createHash('sha256').update(id).digest('hex').slice(0, 6);
}
