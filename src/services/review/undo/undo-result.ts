import { doubtNotes } from '../changes/card-notes';
import { diffPaths, toFileDiffs } from '../changes/file-diffs';
import type { TurnChange } from '../store/turn-store';
import type { WriteConflict } from '../write/plan-changes';

export type UndoResult =
  /** `files` were written and `skipped` could not be; both are relative. An undo has `undoId`, a redo `redoId`. */
  | {
      readonly status: 'done';
      readonly undoId?: string;
      readonly redoId?: string;
      readonly files: readonly string[];
      readonly skipped: readonly string[];
      /** Not removed, because they hold other files, such as ignored ones. */
      readonly keptFolders?: readonly string[];
    }
  /** Nothing was changed. Ask again with `overwrite`, if every conflict allows it. Paths are absolute. */
  | { readonly status: 'conflict'; readonly conflicts: readonly WriteConflict[] }
  /** Nothing was changed, since `files` may not be Codex's work. Retry with `confirmed` or `skipDoubtful`. */
  | {
      readonly status: 'doubt';
      readonly reason: string;
      readonly files: readonly string[];
      /** Whether there are other files, which are certainly Codex's work. */
      readonly hasOthers: boolean;
    };

export interface Consent {
  /** Also undoes the files that are in doubt. */
  readonly confirmed?: boolean;
  /** Leaves the files that are in doubt as they are. */
  readonly skipDoubtful?: boolean;
  readonly overwrite?: boolean;
}

/** Returns a question if the user must confirm doubtful files first, and otherwise the changes to undo. */
export function checkDoubts(
  changes: readonly TurnChange[],
  { confirmed, skipDoubtful }: Consent,
): { question?: UndoResult; changes: readonly TurnChange[] } {
  if (confirmed || !changes.some(({ doubt }) => doubt)) return { changes };
  const files = toFileDiffs(changes);
  const doubtful = files.filter(({ doubt }) => doubt);
  const paths = new Set(doubtful.flatMap(diffPaths));
  if (skipDoubtful || paths.size === 0) return { changes: changes.filter(({ path }) => !paths.has(path)) };
  const hasOthers = files.some(({ path }) => !paths.has(path));
  const reason = doubtNotes(doubtful).join('\n');
  const listed = doubtful.map(({ path }) => path);
  return { changes, question: { status: 'doubt', reason, files: listed, hasOthers } };
}
