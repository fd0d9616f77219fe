import { basename } from 'node:path';
import { checkImageLimits, describeAttachment, MAX_REFERENCES } from '../../../shared/attachments';
import { MAX_MESSAGE_CHARS } from '../../../shared/conversation';
import { typedText, type FormDraft } from '../../../shared/form-drafts';
import { formatNumber } from '../../../shared/format';
import type { MessagePayload } from './outbox';

const MAX_TITLE_CHARS = 80;

export const UNTITLED = 'Untitled';

/** What Codex gets: the user's words first, then each attachment. */
export function messageTexts({ text, attachments }: MessagePayload): string[] {
  // Codex joins the parts with nothing between them for its preview of a thread.
  const described = attachments.map((attachment) => `\n\n${describeAttachment(attachment)}`);
  return text.trim() === '' ? described : [text, ...described];
}

/** Throws if the message cannot be sent. */
export function checkMessage(payload: MessagePayload): void {
  const length = messageTexts(payload).reduce((sum, text) => sum + text.length, 0);
  if (length === 0) throw new Error('The message is empty.');
  const { image = [], conversation = [] } = Object.groupBy(payload.attachments, ({ kind }) => kind);
  checkImageLimits([], image.length);
  if (conversation.length > MAX_REFERENCES)
    throw new Error(`A message takes at most ${MAX_REFERENCES} conversations.`);
  if (length > MAX_MESSAGE_CHARS) {
    const [size, limit] = [length, MAX_MESSAGE_CHARS].map(formatNumber);
    throw new Error(`The message has ${size} characters with its attachments, and the limit is ${limit}.`);
  }
}

/** The first line that has any text. */
export function titleFromText(text: string): string {
  const line = /\S.*/.exec(text)?.[0].trimEnd() ?? '';
  return line.length > MAX_TITLE_CHARS ? `${line.slice(0, MAX_TITLE_CHARS - 1).toWellFormed()}…` : line;
}

/** For a conversation that has only an unsent message, or a goal that is not set yet. */
export function titleFromDraft(message: MessagePayload, goal: FormDraft | undefined): string {
  return titleFromMessage(message) || titleFromText(goal ? typedText(goal) : '');
}

export function titleFromMessage({ text, attachments, origin }: MessagePayload): string {
  return (
    titleFromText(origin?.label ?? text) ||
    attachments.map((one) => ('name' in one ? one.name : basename(one.path))).join(', ')
  );
}
