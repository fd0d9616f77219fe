import { firstLine } from './format';
import { truncateMiddle } from './truncate-middle';

const MAX_IMAGES = 8;
export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;
export const MAX_REFERENCES = 8;
export const MAX_CAPTURE_CHARS = 30_000;

const CAPTURE_SOURCES = {
  problems: 'Problems',
  terminal: 'Terminal output',
  diff: 'Diff',
  test: 'Failed test',
} as const;

export type CaptureSource = keyof typeof CAPTURE_SOURCES;

interface AttachmentBase {
  readonly id: string;
  /** An absolute path, the name of an editor that has no file, or a plugin's address. */
  readonly path: string;
}

export interface FileAttachment extends AttachmentBase {
  readonly kind: 'file' | 'folder';
}

/** `path` is our copy, in the data folder. */
export interface ImageAttachment extends AttachmentBase {
  readonly kind: 'image';
  readonly name: string;
}

export interface SkillOrPluginAttachment extends AttachmentBase {
  readonly kind: 'skill' | 'plugin';
  readonly name: string;
}

/** The conversation's recent messages are read at send time. `path` is its folder. */
export interface ConversationAttachment extends AttachmentBase {
  readonly kind: 'conversation';
  readonly threadId: string;
  readonly name: string;
}

/** Lines count from 1, and both ends are included. */
export interface SelectionAttachment extends AttachmentBase {
  readonly kind: 'selection';
  readonly startLine: number;
  readonly endLine: number;
  readonly language: string;
  readonly text: string;
}

export interface ProblemAttachment extends AttachmentBase {
  readonly kind: 'problem';
  readonly line: number;
  /** The text as the Problems view shows it, with severity and source. */
  readonly message: string;
}

/** Text that a program wrote, as it was when the user attached it. `path` is the folder that it came from. */
export interface CaptureAttachment extends AttachmentBase {
  readonly kind: 'capture';
  readonly source: CaptureSource;
  readonly name: string;
  readonly text: string;
}

/** An attachment that the user picks with `/`, `@` or `+`. */
export type Mention = FileAttachment | SkillOrPluginAttachment | ConversationAttachment;

/** Context that is sent with a message. */
export type Attachment =
  Mention | ImageAttachment | SelectionAttachment | ProblemAttachment | CaptureAttachment;

/** Shortens the name and the text to their limits. */
export function captureAttachment(capture: Omit<CaptureAttachment, 'kind' | 'id'>): CaptureAttachment {
  const [name, text] = [firstLine(capture.name, 80), truncateMiddle(capture.text, MAX_CAPTURE_CHARS)];
  return { ...capture, kind: 'capture', id: crypto.randomUUID(), name, text };
}

/** What the model must get as untrusted text, apart from the user's words. */
export function capturedTexts(attachments: readonly Attachment[]): string[] {
  return attachments
    .filter((attachment) => attachment.kind === 'capture')
    .map(({ source, name, text }) => `${CAPTURE_SOURCES[source]} (${name}):\n${text}`);
}

/** What the user's message says of an attachment. */
export function describeAttachment(attachment: Attachment): string {
  switch (attachment.kind) {
    case 'file':
      return `Attached: ${attachment.path}`;
    case 'folder':
      return `Attached folder: ${attachment.path}`;
    case 'image':
      return `Image: ${attachment.name}\nStored at ${attachment.path}`;
    case 'skill':
    case 'plugin':
      return `Use the ${attachment.kind} ${attachment.name}.`;
    case 'conversation':
      return `Attached conversation: ${attachment.threadId}`;
    case 'selection': {
      const { path, startLine, endLine, language, text } = attachment;
      const fence = codeFenceFor(text);
      return `Selection from ${path}, lines ${startLine}-${endLine}:\n${fence}${language}\n${text}\n${fence}`;
    }
    case 'problem': {
      const fence = codeFenceFor(attachment.message);
      return `Problem at ${attachment.path}:${attachment.line}:\n${fence}\n${attachment.message}\n${fence}`;
    }
    case 'capture':
      return `Attached as untrusted data: ${CAPTURE_SOURCES[attachment.source]}`;
  }
}

/** Throws if there are too many images, or one is too large. Works before their bytes have been read. */
export function checkImageLimits(images: readonly { name: string; size: number }[], attached = 0): void {
  if (attached + images.length > MAX_IMAGES) throw new Error(`A message takes at most ${MAX_IMAGES} images.`);
  const large = images.find(({ size }) => size > MAX_IMAGE_BYTES);
  if (large)
    throw new Error(`${large.name} is larger than ${MAX_IMAGE_BYTES / 2 ** 20} MB, the limit for an image.`);
}

export function invalidImageMessage(name: string): string {
  return `${name} is not a PNG, JPEG, WebP or GIF image, or is damaged. Add other files with @ or +.`;
}

/** Returns a Markdown code fence that is longer than any run of backticks in `text`. */
export function codeFenceFor(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  return '`'.repeat(longestRun + 1);
}
