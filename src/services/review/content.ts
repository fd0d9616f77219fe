import type { Snapshots } from '../snapshots/snapshots';
import type { Entry } from '../snapshots/types';
import { mergeLines, toBytes, toLines, type Lines } from './lines';

/** A larger file is compared as a whole, because splitting it into lines would stall the editor. */
const MAX_TEXT_BYTES = 2 * 1024 * 1024;

export interface FileContent {
  readonly kind: 'file';
  readonly bytes: Buffer;
  readonly mode: number;
}

/** An `Entry` with its bytes in hand. `undefined` stands for "nothing there" throughout. */
export type Content =
  | FileContent
  | { readonly kind: 'symlink'; readonly bytes: Buffer }
  | { readonly kind: 'folder'; readonly mode: number }
  | undefined;

export interface Merged {
  readonly content: Content;
  readonly conflict: boolean;
}

/** Returns nothing for what has no lines: a binary or very large file, a link, a folder, or nothing. */
export function linesOf(content: Content): Lines | undefined {
  if (content?.kind !== 'file' || content.bytes.length > MAX_TEXT_BYTES || content.bytes.includes(0))
    return undefined;
  return toLines(content.bytes);
}

export function sameContent(a: Content, b: Content): boolean {
  if (!a || !b) return a === b;
  return a.kind === b.kind && modeOf(a) === modeOf(b) && bytesOf(a).equals(bytesOf(b));
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  return a.kind === b.kind && modeOf(a) === modeOf(b) && blobOf(a) === blobOf(b);
}

export function blobOf(entry: Entry | undefined): string | undefined {
  return entry && 'blob' in entry ? entry.blob : undefined;
}

/** Takes the change from `base` to `target` and makes it to `current`. In a conflict, `target` wins. */
export function mergeContent(base: Content, current: Content, target: Content): Merged {
  if (sameContent(base, current) || sameContent(current, target)) return { content: target, conflict: false };
  if (sameContent(base, target)) return { content: current, conflict: false };
  if (current?.kind === 'folder' && (target ?? base)?.kind === 'folder') {
    // A folder's permissions are not worth a conflict.
    return { content: target && current, conflict: false };
  }
  if (base?.kind !== 'file' || current?.kind !== 'file' || target?.kind !== 'file')
    return { content: target, conflict: true };

  const { bytes, conflict } = mergeBytes(base, current, target);
  return {
    content: { kind: 'file', bytes, mode: current.mode === base.mode ? target.mode : current.mode },
    conflict,
  };
}

function mergeBytes(
  base: FileContent,
  current: FileContent,
  target: FileContent,
): { bytes: Buffer; conflict: boolean } {
  if (base.bytes.equals(target.bytes)) return { bytes: current.bytes, conflict: false };
  if (base.bytes.equals(current.bytes) || current.bytes.equals(target.bytes))
    return { bytes: target.bytes, conflict: false };
  const [baseLines, currentLines, targetLines] = [base, current, target].map(linesOf);
  if (!baseLines || !currentLines || !targetLines) return { bytes: target.bytes, conflict: true };
  const { lines, conflict } = mergeLines(baseLines, currentLines, targetLines);
  return { bytes: toBytes(lines), conflict };
}

function modeOf(thing: NonNullable<Content | Entry>): number | undefined {
  return 'mode' in thing ? thing.mode : undefined;
}

function bytesOf(content: NonNullable<Content>): Buffer {
  return 'bytes' in content ? content.bytes : Buffer.alloc(0);
}

/** Moves between content and the entries that name it in the snapshot store. */
export class Contents {
  constructor(private readonly snapshots: Snapshots) {}

  /** The largest file that can be stored, in bytes. */
  get maxBytes(): number {
    return this.snapshots.limits.fileBytes;
  }

  async load(entry: Entry | undefined): Promise<Content> {
    if (!entry || entry.kind === 'folder') return entry;
    const bytes = await this.snapshots.read(entry.blob);
    return entry.kind === 'file' ? { kind: 'file', bytes, mode: entry.mode } : { kind: 'symlink', bytes };
  }

  async store(content: Content): Promise<Entry | undefined> {
    if (!content || content.kind === 'folder') return content;
    const blob = await this.snapshots.write(content.bytes);
    return content.kind === 'file' ? { kind: 'file', blob, mode: content.mode } : { kind: 'symlink', blob };
  }
}
