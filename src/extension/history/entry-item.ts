import * as vscode from 'vscode';
import type { TrashEntry } from '../../services/trash';
import { describeVersion, formatAge, NO_PROJECT, type HistoryEntry } from '../../shared/history';
import { entryStyle } from '../../shared/recent';

const TONE_COLORS = { warning: 'list.warningForeground', error: 'list.errorForeground' };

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
  const id = `${entry.archived ? 'archived' : 'entry'}:${entry.id}:${generation}`;
  const command = { title: 'Open', command: 'wheelhouse.history.open', arguments: [{ entry }] };
  return { id, command, ...(entry.version ? versionItem(entry) : conversationItem(entry, showsProject)) };
}

function versionItem({ version, updatedAt }: HistoryEntry): vscode.TreeItem {
  const [label, description] = [describeVersion(version?.cause), formatAge(updatedAt, Date.now())];
  return {
    label,
    description,
    tooltip: `${label}\n${new Date(updatedAt).toLocaleString()}`,
    accessibilityInformation: { label: `${label}, ${description}` },
    iconPath: new vscode.ThemeIcon('versions'),
    contextValue: 'version',
  };
}

function conversationItem(entry: HistoryEntry, showsProject: boolean): vscode.TreeItem {
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;
  const { icon, tone, status } = entryStyle(entry, Date.now());
  const project = entry.project ?? NO_PROJECT;
  const updated = new Date(entry.updatedAt).toLocaleString();
  const place = entry.worktree && (entry.worktree.gone ? 'worktree removed' : 'worktree');
  const description = [status, showsProject && project, place].filter(Boolean).join(' · ');
  return {
    label: entry.title,
    description,
    tooltip: [entry.title, entry.project ? entry.folder : project, updated].join('\n'),
    accessibilityInformation: { label: `${entry.title}, ${description}` },
    iconPath: new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(TONE_COLORS[tone])),
    contextValue: contextValueOf(entry),
    collapsibleState: entry.versionCount ? Collapsed : None,
  };
}

/** The menus in package.json match on these values. */
function contextValueOf({ threadId, archived, pinned, versionCount }: HistoryEntry): string {
  if (!threadId && !versionCount) return 'conversation.draft';
  if (archived) return 'conversation.archived';
  return pinned ? 'conversation.pinned' : 'conversation.unpinned';
}
