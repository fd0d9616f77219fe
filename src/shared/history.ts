import type { Activity } from './conversation';

/** A conversation as a list shows it. */
export interface HistoryEntry {
  /** The conversation's id, or a placeholder id for a thread that Wheelhouse has never opened. */
  readonly id: string;
  /** Absent while there is only a draft or an unsent message. */
  readonly threadId?: string;
  readonly title: string;
  readonly folder: string;
  /** The folder's name; absent for a scratch folder. */
  readonly project?: string;
  /** Set for a conversation in a Wheelhouse worktree. `origin` is the project folder that it is listed under. */
  readonly worktree?: { readonly origin: string; readonly gone: boolean };
  /** Epoch milliseconds. */
  readonly updatedAt: number;
  readonly activity: Activity;
  /** How many of its messages Codex has not recorded. */
  readonly unsent: number;
  readonly pinned: boolean;
  readonly archived: boolean;
  readonly model?: string;
  readonly effort?: string;
  /** The text around a search's match. */
  readonly snippet?: string;
  /** Set if a search matched only text that this earlier version has. */
  readonly matchedVersion?: HistoryEntry;
  /** How many earlier versions it has, if any. */
  readonly versionCount?: number;
  /** Set if this is itself an earlier version, of the conversation with the id `of`. */
  readonly version?: { readonly of: string; readonly cause?: VersionCause };
}

/** Why a conversation left a thread. `message` is the first line of the one that was edited or taken back. */
export type VersionCause =
  { readonly kind: 'edit' | 'restore'; readonly message: string } | { readonly kind: 'return' | 'provider' };

const VERSION_PREFIX = 'version:';

/** An earlier version opens as a read-only conversation with this id. */
export function versionId(threadId: string): string {
  return VERSION_PREFIX + threadId;
}

export function isVersionId(conversationId: string): boolean {
  return conversationId.startsWith(VERSION_PREFIX);
}

export function threadOfVersion(id: string): string {
  return id.slice(VERSION_PREFIX.length);
}

export function describeVersion(cause: VersionCause | undefined): string {
  switch (cause?.kind) {
    case 'edit':
      return `Before editing “${cause.message}”`;
    case 'restore':
      return `Before taking back “${cause.message}”`;
    case 'return':
      return 'Before another version was restored';
    case 'provider':
      return 'Before the provider changed';
    case undefined:
      return 'Earlier version';
  }
}

/** Equal for texts that differ only in letter case or Unicode form, such as "Straße" and "STRASSE". */
export function foldForSearch(text: string): string {
  const folded = text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase();
  // Lowering depends on the end of a word for sigma, and leaves the dot of a Turkish İ.
  return folded.replaceAll('ς', 'σ').replaceAll('i\u0307', 'i').normalize('NFKC');
}

export interface HistoryList {
  /** Newest first. */
  readonly entries: readonly HistoryEntry[];
  readonly hasMore: boolean;
  /** Why Codex's threads could not be listed. They are then missing from `entries`. */
  readonly error?: string;
}

export const NO_PROJECT = 'No project';

export interface ProjectGroup {
  /** Absent for the conversations that have no project. */
  readonly folder?: string;
  /** Whether the project is open in this window. In a window without a folder, "No project" counts as open. */
  readonly isOpen: boolean;
  readonly entries: readonly HistoryEntry[];
}

/** The window's own projects come first. Otherwise groups, and entries within them, keep the order given. */
export function groupByProject(
  entries: readonly HistoryEntry[],
  openFolders: readonly string[],
): ProjectGroup[] {
  const byFolder = Map.groupBy(entries, ({ project, folder, worktree }) =>
    project === undefined ? undefined : (worktree?.origin ?? folder),
  );
  const groups = [...byFolder].map(([folder, entries]) => ({
    folder,
    entries,
    isOpen:
      folder === undefined
        ? openFolders.length === 0
        : openFolders.some((open) => open === folder || entries.some((entry) => entry.folder === open)),
  }));
  return groups.sort((a, b) => Number(b.isOpen) - Number(a.isOpen));
}

/** A short age for a list entry: "now", "5 min", "3 h", "12 d". */
export function formatAge(then: number, now: number): string {
  const minutes = Math.floor((now - then) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} min`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}
