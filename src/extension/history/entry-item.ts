import * as vscode from 'vscode';
import type { TrashEntry } from '../../services/trash';
import type { Activity } from '../../shared/conversation';
import { formatAge, NO_PROJECT, type HistoryEntry } from '../../shared/history';

interface EntryStyle {
  readonly icon: string;
  readonly color?: string;
  readonly status?: string;
}

const ACTIVE_STYLES: Readonly<Record<Exclude<Activity, 'idle'>, EntryStyle>> = {
  running: { icon: 'loading~spin', status: 'running' },
  waiting: { icon: 'bell-dot', color: 'list.warningForeground', status: 'waiting for you' },
  retrying: { icon: 'history', color: 'list.warningForeground', status: 'retrying' },
  failed: { icon: 'error', color: 'list.errorForeground', status: 'failed' },
};

export const TRASH_ITEM: vscode.TreeItem = {
  id: 'bin',
  label: 'Recycle Bin',
  accessibilityInformation: { label: 'Recycle Bin' },
  iconPath: new vscode.ThemeIcon('trash'),
  contextValue: 'bin',
  collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
};

export function deletedItem(entry: TrashEntry): vscode.TreeItem {
  const { id, title, project = NO_PROJECT, deletedAt, isDraft } = entry;
  const description = `${formatAge(deletedAt, Date.now())} · ${project}`;
  return {
    id: `deleted:${id}`,
    label: title,
    description,
    tooltip: `${title}\nDeleted ${new Date(deletedAt).toLocaleString()}`,
    accessibilityInformation: { label: `${title}, deleted, ${description}` },
    iconPath: new vscode.ThemeIcon(isDraft ? 'edit' : 'comment-discussion'),
    contextValue: isDraft ? 'deleted.draft' : 'deleted.recorded',
  };
}

export function entryItem(entry: HistoryEntry, showsProject: boolean, generation: number): vscode.TreeItem {
  const { icon, color, status = formatAge(entry.updatedAt, Date.now()) } = entryStyle(entry);
  const project = entry.project ?? NO_PROJECT;
  const updated = new Date(entry.updatedAt).toLocaleString();
  const place = entry.worktree && (entry.worktree.gone ? 'worktree removed' : 'worktree');
  const description = [status, showsProject && project, place].filter(Boolean).join(' · ');
  return {
    id: `${entry.archived ? 'archived' : 'entry'}:${entry.id}:${generation}`,
    label: entry.title,
    description,
    tooltip: [entry.title, entry.project ? entry.folder : project, updated].join('\n'),
    accessibilityInformation: { label: `${entry.title}, ${description}` },
    iconPath: new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
    contextValue: contextValueOf(entry),
    command: { title: 'Open', command: 'wheelhouse.history.open', arguments: [{ entry }] },
  };
}

function entryStyle({ activity, unsent, threadId, worktree }: HistoryEntry): EntryStyle {
  if (activity !== 'idle') return ACTIVE_STYLES[activity];
  if (unsent > 0) return { icon: 'debug-pause', color: 'list.warningForeground', status: `${unsent} unsent` };
  if (!threadId) return { icon: 'edit', status: 'draft' };
  return { icon: worktree ? 'worktree' : 'comment-discussion' };
}

/** The menus in package.json match on these values. */
function contextValueOf({ threadId, archived, pinned }: HistoryEntry): string {
  if (!threadId) return 'conversation.draft';
  if (archived) return 'conversation.archived';
  return pinned ? 'conversation.pinned' : 'conversation.unpinned';
}
