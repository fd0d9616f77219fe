import { relative, sep } from 'node:path';
import { isInside } from '../../../services/platform/files/paths';
import { codeFenceFor } from '../../../shared/attachments';

/** A comment that has not been sent. Plain JSON, because it is stored. */
export interface LineComment {
  /** The document that the comment is on, which may be a stored version of the file. */
  readonly uri: string;
  readonly path: string;
  readonly side: 'current' | 'before' | 'after';
  /** Zero-based, and inclusive at both ends. */
  readonly firstLine: number;
  readonly lastLine: number;
  readonly quote: string;
  readonly body: string;
  /** The conversation that made the edit, if known. */
  readonly conversationId?: string;
}

const SIDES: Readonly<Record<LineComment['side'], string>> = {
  current: 'in the current file',
  before: 'before your change',
  after: 'after your change; the file has changed since',
};

export function describeLines({ firstLine, lastLine }: LineComment): string {
  return firstLine === lastLine ? `line ${firstLine + 1}` : `lines ${firstLine + 1}-${lastLine + 1}`;
}

/** Paths are relative to `folder` where they lie within it. */
export function commentMessage(comments: readonly LineComment[], folder: string): string {
  const sorted = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.firstLine - b.firstLine);
  const parts = sorted.map((comment) => {
    const { path, side, quote, body } = comment;
    const name = isInside(folder, path) ? relative(folder, path).split(sep).join('/') : path;
    const fence = codeFenceFor(quote);
    return `${name}, ${describeLines(comment)} (${SIDES[side]}):\n${fence}\n${quote}\n${fence}\n${body}`;
  });
  return [`Please address my review ${parts.length === 1 ? 'comment' : 'comments'}.`, ...parts].join('\n\n');
}
