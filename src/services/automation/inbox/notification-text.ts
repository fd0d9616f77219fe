// What leaves the machine about an item, and in which format.
import { firstLine, truncateList } from '../../../shared/format';
import type { InboxItem, InboxKind } from '../../../shared/inbox';
import { redact } from '../../../shared/redact';

const MAX_TITLE_CHARS = 80;
const MAX_LINES = 10;
const ZERO_WIDTH_SPACE = '\u200b';
const SLACK_ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const HEADLINES: Readonly<Record<InboxKind, string>> = {
  approval: 'Codex asks for approval',
  question: 'Codex has a question',
  held: 'A run is held',
  blocked: 'A run is blocked',
  needs_person: 'A run needs you',
  planned: 'A plan is ready',
  result: 'A result is ready',
  attempts: 'Attempts wait for you',
  worktree: 'Changes are ready',
  interrupted: 'Work was interrupted',
  failed: 'A run failed',
  monitor: 'A monitor needs you',
  schedule: 'A schedule needs you',
};

export interface NotificationRequest {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** One line for each item. An item's reason is never sent, since it can quote code, a command or its output. */
export function notificationText(
  items: readonly Pick<InboxItem, 'kind' | 'publicTitle' | 'project'>[],
  maskSecrets: (text: string) => string,
): string {
  // Mask before cutting, or the start of a secret would no longer be recognized.
  const clean = (text: string): string => withoutCode(redact(maskSecrets(text)));
  const lines = items.map(({ kind, publicTitle, project }) => {
    const title = clean(publicTitle);
    return `${HEADLINES[kind]}${project ? ` in ${clean(project)}` : ''}${title ? `: ${title}` : ''}`;
  });
  return truncateList(lines, MAX_LINES).join('\n');
}

/** A title is often the start of a prompt, which can quote code and addresses. */
function withoutCode(text: string): string {
  const line = firstLine(text, 1000)
    .replace(/`+[^`]*(?:`+|$)/g, '…')
    .replace(/\S+:\/\/\S*/g, '…')
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, ' ');
  return firstLine(line, MAX_TITLE_CHARS).toWellFormed();
}

/** Chooses the format by the URL's path, which is the same behind a relay and on a server of one's own. */
export function notificationRequest({ pathname }: URL, text: string): NotificationRequest {
  const json = (body: object): NotificationRequest => ({
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const isDiscord = /^\/api\/(?:v\d+\/)?webhooks\//.test(pathname);
  if (isDiscord && !pathname.endsWith('/slack'))
    return json({ content: text.replace(/[\\*_~|[\]<>]/g, '\\$&'), allowed_mentions: { parse: [] } });
  // Mattermost's `/hooks/` takes Slack's format, and makes a mention of a bare `@all`.
  if (isDiscord || /^\/(?:services|hooks)\/./.test(pathname)) {
    const escaped = text.replace(/[&<>]/g, (character) => SLACK_ENTITIES[character] ?? character);
    return json({ text: escaped.replaceAll('@', `@${ZERO_WIDTH_SPACE}`), mrkdwn: false });
  }
  // ntfy shows the body as it is, and takes its options from headers, so no text of an item goes into one.
  return { headers: { 'content-type': 'text/plain; charset=utf-8', title: 'Wheelhouse' }, body: text };
}
