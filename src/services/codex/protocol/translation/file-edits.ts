import { applyPatch, parsePatch, reversePatch } from 'diff';
import type { FileEdit } from '../../../../shared/transcript';
import type { v2 } from '../generated';

const MAX_DIFF_LINES = 2000;

/** Codex's untruncated record of an applied patch. `diff` is hunks for an update and the content for a deletion. */
export type AppliedPatch = Pick<FileEdit, 'path' | 'change' | 'movedTo' | 'diff'>;

export function toAppliedPatch({ path, kind, diff }: v2.FileUpdateChange): AppliedPatch {
  const movedTo = (kind.type === 'update' && kind.move_path) || undefined;
  return { path, change: kind.type, movedTo, diff: kind.type === 'add' ? '' : withoutTrailer(diff, movedTo) };
}

/** The text before an update. Undefined if `patched` no longer has the lines that the update wrote. */
export function revertPatch({ diff }: AppliedPatch, patched: string): string | undefined {
  const [patch] = parsePatch(diff);
  if (!patch) return patched;
  const original = applyPatch(patched, reversePatch(patch), { autoConvertLineEndings: false });
  return original === false ? undefined : original;
}

export function toFileEdit(change: v2.FileUpdateChange): FileEdit {
  return toTruncatedEdit(change, MAX_DIFF_LINES);
}

/** Truncates only deletions: whoever approves an edit must be able to read every line that it would write. */
export function toProposedEdit(change: v2.FileUpdateChange): FileEdit {
  return toTruncatedEdit(change, change.kind.type === 'delete' ? MAX_DIFF_LINES : Infinity);
}

function toTruncatedEdit({ path, kind, diff }: v2.FileUpdateChange, maxLines: number): FileEdit {
  const movedTo = (kind.type === 'update' && kind.move_path) || undefined;
  const lines =
    kind.type === 'update' ? splitLines(withoutTrailer(diff, movedTo)) : wholeFileHunk(diff, kind.type);
  return {
    path,
    change: kind.type,
    movedTo,
    diff: lines.slice(0, maxLines).join('\n'),
    omittedLines: Math.max(0, lines.length - maxLines),
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
  };
}

function withoutTrailer(diff: string, movedTo: string | undefined): string {
  const trailer = `\n\nMoved to: ${movedTo}`;
  return diff.endsWith(trailer) ? diff.slice(0, -trailer.length) : diff;
}

/** For an added or deleted file Codex sends the content, not a diff. */
function wholeFileHunk(content: string, change: 'add' | 'delete'): string[] {
  const lines = splitLines(content);
  if (lines.length === 0) return [];
  return change === 'add'
    ? [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)]
    : [`@@ -1,${lines.length} +0,0 @@`, ...lines.map((line) => `-${line}`)];
}

function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}
