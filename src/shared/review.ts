/** A file's review status. `absent` means unreviewed, but not in the file right now, as during a stash. */
export type FileReview = 'unreviewed' | 'kept' | 'undone' | 'partly' | 'absent';

export interface ChangedFile {
  /** Relative to the conversation's folder, with `/`. */
  readonly path: string;
  /** `mode` means that only its permissions changed. */
  readonly change: 'added' | 'deleted' | 'modified' | 'renamed' | 'mode';
  /** The old path of a renamed file. */
  readonly from?: string;
  /** Line counts. Both are zero for a binary file. */
  readonly added: number;
  readonly removed: number;
  readonly binary: boolean;
  /** Someone other than Codex may have made part of the change. `TurnChanges.notes` says why. */
  readonly uncertain?: boolean;
  readonly review?: FileReview;
}

/** The files that a turn changed, by patch or by command. Absent from a turn that has nothing to show. */
export interface TurnChanges {
  /** `live` while the turn runs. An `expired` turn's snapshots were deleted, so it cannot be opened or undone. */
  readonly state: 'live' | 'done' | 'undone' | 'expired';
  /** The first 1,000 files. `fileCount` is the total. */
  readonly files: readonly ChangedFile[];
  readonly fileCount: number;
  /** What the list omits, or what undo cannot guarantee. Plain text, one sentence each. */
  readonly notes: readonly string[];
  /** The number of files in each review state, including files beyond the first 1,000. */
  readonly reviews?: Readonly<Partial<Record<FileReview, number>>>;
  /** When the turn was undone, in epoch milliseconds. */
  readonly undoneAt?: number;
}

/** Requests from a view about a turn's changes. Paths are those of `ChangedFile`. */
export type ReviewRequest =
  | { readonly type: 'openTurnFile'; readonly turnId: string; readonly path: string }
  | { readonly type: 'reviewTurn'; readonly turnId: string }
  | { readonly type: 'reviewConversation' }
  /** With a path, applies to that file only. */
  | { readonly type: 'keepTurn'; readonly turnId: string; readonly path?: string }
  | { readonly type: 'undoTurn'; readonly turnId: string; readonly path?: string }
  | { readonly type: 'redoTurn'; readonly turnId: string }
  /** Restores the state from before the message that began the turn. */
  | { readonly type: 'restoreBefore'; readonly turnId: string; readonly scope: RestoreScope }
  | { readonly type: 'revealFile'; readonly turnId: string; readonly path: string }
  | { readonly type: 'copyPath'; readonly turnId: string; readonly path: string };

export const RESTORE_SCOPES = ['files', 'conversation', 'both'] as const;
export type RestoreScope = (typeof RESTORE_SCOPES)[number];

/** The changes that Codex's built-in code review examines. */
export type ReviewTarget =
  | { readonly kind: 'uncommitted' }
  | { readonly kind: 'branch'; readonly branch: string }
  | { readonly kind: 'commit'; readonly sha: string; readonly title: string }
  | { readonly kind: 'custom'; readonly instructions: string };
