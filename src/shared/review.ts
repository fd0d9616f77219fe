/** What has become of a turn's change to a file. `absent` is unreviewed, and not in the file now, as during a stash. */
export type FileReview = 'unreviewed' | 'kept' | 'undone' | 'partly' | 'absent';

export interface ChangedFile {
  /** Relative to the conversation's folder, with `/`. */
  readonly path: string;
  /** `mode` means that only its permissions changed. */
  readonly change: 'added' | 'deleted' | 'modified' | 'renamed' | 'mode';
  /** The old path of a renamed file. */
  readonly from?: string;
  /** Lines. Both are zero for a binary file. */
  readonly added: number;
  readonly removed: number;
  readonly binary: boolean;
  /** Someone else may have made some of the change. A note says why. */
  readonly uncertain?: boolean;
  readonly review?: FileReview;
}

/** What a turn did to the files, by whatever means. A turn with nothing to show has none. */
export interface TurnChanges {
  /** `live` while the turn runs. An `expired` turn's content was collected, so it cannot be opened or undone. */
  readonly state: 'live' | 'done' | 'undone' | 'expired';
  /** The first 1,000 of `fileCount`. */
  readonly files: readonly ChangedFile[];
  readonly fileCount: number;
  /** What the list leaves out, or what undo cannot promise. Plain text, a sentence each. */
  readonly notes: readonly string[];
  /** How many of all its files are in each state. */
  readonly reviews?: Readonly<Partial<Record<FileReview, number>>>;
  /** The receipt of an undone turn, in epoch milliseconds. */
  readonly undoneAt?: number;
}

/** What a view asks about a turn's changes. Paths are those of `ChangedFile`. */
export type ReviewRequest =
  | { readonly type: 'openTurnFile'; readonly turnId: string; readonly path: string }
  | { readonly type: 'reviewTurn'; readonly turnId: string }
  | { readonly type: 'reviewConversation' }
  /** With a path, for that file alone. */
  | { readonly type: 'keepTurn'; readonly turnId: string; readonly path?: string }
  | { readonly type: 'undoTurn'; readonly turnId: string; readonly path?: string }
  | { readonly type: 'redoTurn'; readonly turnId: string }
  /** Goes back to before the message that began the turn. */
  | { readonly type: 'restoreBefore'; readonly turnId: string; readonly scope: RestoreScope }
  | { readonly type: 'revealFile'; readonly turnId: string; readonly path: string }
  | { readonly type: 'copyPath'; readonly turnId: string; readonly path: string };

export const RESTORE_SCOPES = ['files', 'conversation', 'both'] as const;
export type RestoreScope = (typeof RESTORE_SCOPES)[number];

/** What Codex's own reviewer looks at. */
export type ReviewTarget =
  | { readonly kind: 'uncommitted' }
  | { readonly kind: 'branch'; readonly branch: string }
  | { readonly kind: 'commit'; readonly sha: string; readonly title: string };
