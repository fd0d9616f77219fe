import { hash } from 'node:crypto';
import type { Snapshots } from '../snapshots/snapshots';
import type { Entry } from '../snapshots/types';
import { toBytes, toLines, type Lines } from './lines';
import { mergeLines, type Winner } from './merge';

/** A larger file is compared as a whole, because splitting it into lines would stall the editor. */
const MAX_TEXT_BYTES = 2 * 1024 * 1024;

export interface FileContent {
  readonly kind: 'file';
  readonly bytes: Buffer;
  readonly mode: number;
}

/** An `Entry` with its bytes loaded. `undefined` means that nothing exists at the path. */
export type Content =
  | FileContent
  | { readonly kind: 'symlink'; readonly bytes: Buffer }
  | { readonly kind: 'folder'; readonly mode: number }
  | undefined;

export interface Merged {
  readonly content: Content;
  readonly conflict: boolean;
}

/** Undefined for anything but text: a binary or very large file, a link, a folder or a missing file. */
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

/** The entry that `ContentStore.store` would return, without storing anything. */
export function entryOf(content: Content): Entry | undefined {
  if (!content || content.kind === 'folder') return content;
  return withBlob(content, hash('sha256', content.bytes, 'hex'));
}

/** Three-way merge: applies the change from `base` to `target` to `current`. `winner` decides conflicts. */
export function mergeContent(
  base: Content,
  current: Content,
  target: Content,
  winner: Winner = 'target',
): Merged {
  if (sameContent(base, current) || sameContent(current, target)) return { content: target, conflict: false };
  if (sameContent(base, target)) return { content: current, conflict: false };
  if (current?.kind === 'folder' && (target ?? base)?.kind === 'folder') {
    // A folder's permissions are not worth a conflict.
    return { content: target && current, conflict: false };
  }
  const whole = { content: winner === 'target' ? target : current, conflict: true };
  if (base?.kind !== 'file' || current?.kind !== 'file') return whole;
  if (!target) {
    // Removing a file removes only the lines that it had.
    const left = mergeBytes(base, current, { ...base, bytes: Buffer.alloc(0) }, winner)?.bytes;
    return left
      ? { content: left.length > 0 ? { ...current, bytes: left } : undefined, conflict: true }
      : whole;
  }
  const merged = target.kind === 'file' && mergeBytes(base, current, target, winner);
  if (!merged) return whole;
  const mode = current.mode === base.mode ? target.mode : current.mode;
  return { content: { kind: 'file', bytes: merged.bytes, mode }, conflict: merged.conflict };
}

/** Returns undefined if both sides changed a file that is not text. */
function mergeBytes(
  base: FileContent,
  current: FileContent,
  target: FileContent,
  winner: Winner,
): { bytes: Buffer; conflict: boolean } | undefined {
  if (base.bytes.equals(target.bytes)) return { bytes: current.bytes, conflict: false };
  if (base.bytes.equals(current.bytes) || current.bytes.equals(target.bytes))
    return { bytes: target.bytes, conflict: false };
  const [baseLines, currentLines, targetLines] = [base, current, target].map(linesOf);
  if (!baseLines || !currentLines || !targetLines) return undefined;
  const { lines, conflict } = mergeLines(baseLines, currentLines, targetLines, winner);
  return { bytes: toBytes(lines), conflict };
}

function withBlob(content: Extract<Content, { bytes: Buffer }>, blob: string): Entry {
  return content.kind === 'file' ? { kind: 'file', blob, mode: content.mode } : { kind: 'symlink', blob };
}

function withBytes(entry: Extract<Entry, { blob: string }>, bytes: Buffer): Content {
  return entry.kind === 'file' ? { kind: 'file', bytes, mode: entry.mode } : { kind: 'symlink', bytes };
}

function modeOf(thing: NonNullable<Content | Entry>): number | undefined {
  return 'mode' in thing ? thing.mode : undefined;
}

function bytesOf(content: NonNullable<Content>): Buffer {
  return 'bytes' in content ? content.bytes : Buffer.alloc(0);
}

export class Contents {
  constructor(private readonly snapshots: Snapshots) {}

  get maxBytes(): number {
    return this.snapshots.limits.fileBytes;
  }

  async load(entry: Entry | undefined): Promise<Content> {
    if (!entry || entry.kind === 'folder') return entry;
    return withBytes(entry, await this.snapshots.read(entry.blob));
  }

  /** Each item with the content of its entry, in order. Far faster for many than `load` is. */
  async *loadEach<T>(
    items: readonly T[],
    entryOf: (item: T) => Entry | undefined,
  ): AsyncGenerator<[T, Content], void> {
    const blobs = this.snapshots.readEach(items.flatMap((item) => blobOf(entryOf(item)) ?? []));
    for (const item of items) {
      const entry = entryOf(item);
      yield [item, entry && 'blob' in entry ? withBytes(entry, (await blobs.next()).value as Buffer) : entry];
    }
  }

  /** `stored` lists entries that are already in the store. Content that matches one is not written again. */
  async store(content: Content, ...stored: readonly (Entry | undefined)[]): Promise<Entry | undefined> {
    if (!content || content.kind === 'folder') return content;
    const entry = stored.length > 0 ? entryOf(content) : undefined;
    if (entry && stored.some((other) => blobOf(other) === blobOf(entry))) return entry;
    return withBlob(content, await this.snapshots.write(content.bytes));
  }
}
