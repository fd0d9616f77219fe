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
