// What the empty chat and the switcher list.
import type { ConversationState } from './conversation';
import { formatAge, type HistoryEntry } from './history';

const MAX_RECENT = 5;

export type RecentConversation = Pick<
  HistoryEntry,
  'id' | 'threadId' | 'title' | 'updatedAt' | 'activity' | 'unsent' | 'worktree'
>;

type Place = Pick<ConversationState, 'id' | 'folder' | 'project'>;

export interface EntryStyle {
  /** The name of a codicon. */
  readonly icon: string;
  readonly tone?: 'warning' | 'error';
  /** What the conversation is doing, or else its age. */
  readonly status: string;
}

export function entryStyle(entry: RecentConversation, now: number): EntryStyle {
  const { activity, unsent, threadId, worktree, updatedAt } = entry;
  switch (activity) {
    case 'running':
      return { icon: 'loading~spin', status: 'running' };
    case 'waiting':
      return { icon: 'bell-dot', tone: 'warning', status: 'waiting for you' };
    case 'retrying':
      return { icon: 'history', tone: 'warning', status: 'retrying' };
    case 'failed':
      return { icon: 'error', tone: 'error', status: 'failed' };
    case 'idle':
      if (unsent > 0) return { icon: 'debug-pause', tone: 'warning', status: `${unsent} unsent` };
      if (!threadId) return { icon: 'edit', status: 'draft' };
      return { icon: worktree ? 'worktree' : 'comment-discussion', status: formatAge(updatedAt, now) };
  }
}

/** A project includes its worktrees, and all conversations without a project count as one. */
export function isInProject({ project, folder, worktree }: HistoryEntry, place: Place): boolean {
  if (place.project === undefined) return project === undefined;
  return folder === place.folder || worktree?.origin === place.folder;
}

/** The other conversations of the project: those that wait for the user, then the newest. */
export function recentConversations(entries: readonly HistoryEntry[], place: Place): RecentConversation[] {
  const waits = ({ activity }: HistoryEntry): number => Number(activity === 'waiting');
  return entries
    .filter((entry) => entry.id !== place.id && isInProject(entry, place))
    .sort((a, b) => waits(b) - waits(a) || b.updatedAt - a.updatedAt)
    .slice(0, MAX_RECENT);
}
