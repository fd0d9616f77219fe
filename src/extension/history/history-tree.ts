import * as vscode from 'vscode';
import type { HistoryFilter } from '../../services/conversations';
import type { TrashEntry } from '../../services/trash';
import { messageOf } from '../../shared/errors';
import { groupByProject, NO_PROJECT, type HistoryEntry, type HistoryList } from '../../shared/history';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { workspaceFolders } from '../ui/current-editor';
import { icon } from '../ui/icons';
import { deletedItem, entryItem, TRASH_ITEM } from './entry-item';

interface ProjectNode {
  readonly kind: 'project';
  readonly entries: readonly HistoryEntry[];
  readonly folder?: string;
  readonly isOpen: boolean;
}

export type HistoryNode =
  | { readonly kind: 'entry'; readonly entry: HistoryEntry; readonly showsProject: boolean }
  | { readonly kind: 'pinned'; readonly entries: readonly HistoryEntry[] }
  | ProjectNode
  | { readonly kind: 'archive' }
  | { readonly kind: 'bin' }
  | { readonly kind: 'deleted'; readonly deleted: TrashEntry }
  | { readonly kind: 'more'; readonly filter: HistoryFilter }
  | { readonly kind: 'note'; readonly text: string };

/** Refreshes are debounced, because typing a first message changes the draft's title with every key. */
const REFRESH_DELAY_MS = 200;
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export class HistoryTree implements vscode.TreeDataProvider<HistoryNode> {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly listed = new vscode.EventEmitter<void>();
  /** A counter in each row's id, because changing its id is the only way to deselect a row. */
  private readonly generations = new Map<string, number>();
  private groups: readonly HistoryNode[] = [];
  private timer?: NodeJS.Timeout;

  readonly onDidChangeTreeData = this.changed.event;
  readonly onDidList = this.listed.event;

  constructor(private readonly runtime: EditorRuntime) {}

  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.changed.fire(), REFRESH_DELAY_MS);
  }

  async getChildren(node?: HistoryNode): Promise<HistoryNode[]> {
    if (!node) {
      const roots = await this.roots().catch((error: unknown) => [errorNode(messageOf(error))]);
      this.groups = roots;
      this.listed.fire();
      return roots;
    }
    if (node.kind === 'bin')
      return this.runtime.services.trash.list().map((deleted) => ({ kind: 'deleted', deleted }));
    if (node.kind === 'pinned' || node.kind === 'project')
      return entryNodes(node.entries, node.kind === 'pinned');
    if (node.kind === 'entry') return this.versionNodes(node.entry);
    if (node.kind !== 'archive') return [];
    const list = await this.runtime.services.history.list('archived');
    const nodes = [...entryNodes(list.entries, true), ...footerNodes(list, 'archived')];
    return nodes.length > 0 ? nodes : [{ kind: 'note', text: 'Nothing is archived.' }];
  }

  getParent(node: HistoryNode): HistoryNode | undefined {
    if (node.kind !== 'entry') return undefined;
    return this.groups.find((group) => entriesOf(group).some(({ id }) => id === node.entry.id));
  }

  /** Undefined for a conversation that is archived, blank or too old to be listed. */
  findNode(conversationId: string): HistoryNode | undefined {
    const entry = this.groups.flatMap(entriesOf).find(({ id }) => id === conversationId);
    return entry && { kind: 'entry', entry, showsProject: entry.pinned };
  }

  deselect({ id }: HistoryEntry): void {
    this.generations.set(id, (this.generations.get(id) ?? 0) + 1);
    this.refresh();
  }

  getTreeItem(node: HistoryNode): vscode.TreeItem {
    switch (node.kind) {
      case 'entry':
        return entryItem(node.entry, node.showsProject, this.generations.get(node.entry.id) ?? 0);
      case 'bin':
        return TRASH_ITEM;
      case 'deleted':
        return deletedItem(node.deleted);
      case 'pinned':
        return { id: 'pinned', label: 'Pinned', iconPath: icon('pinned'), collapsibleState: Expanded };
      case 'project':
        return projectItem(node);
      case 'archive':
        return { id: 'archive', label: 'Archived', iconPath: icon('archive'), collapsibleState: Collapsed };
      case 'more':
        return {
          label: 'Show older conversations',
          iconPath: icon('ellipsis'),
          command: { title: 'Show Older', command: 'wheelhouse.history.showMore', arguments: [node.filter] },
        };
      case 'note':
        return { label: '', description: node.text, tooltip: node.text };
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.changed.dispose();
    this.listed.dispose();
  }

  private async versionNodes(entry: HistoryEntry): Promise<HistoryNode[]> {
    try {
      const versions = await this.runtime.services.history.versions(entry);
      if (versions.length > 0) return entryNodes(versions, false);
      return [{ kind: 'note', text: 'Codex no longer has its earlier versions.' }];
    } catch (error) {
      return [errorNode(messageOf(error))];
    }
  }

  /** Empty when there is nothing at all, so that the view shows its welcome text. */
  private async roots(): Promise<HistoryNode[]> {
    const { history, trash } = this.runtime.services;
    const list = await history.list('active');
    const isEmpty = list.entries.length === 0 && !list.error;
    const trashNodes = trash.list().length > 0 ? [{ kind: 'bin' } as const] : [];
    if (isEmpty && (await history.list('archived')).entries.length === 0) return trashNodes;

    const pinned = list.entries.filter((entry) => entry.pinned);
    const unpinned = list.entries.filter((entry) => !entry.pinned);
    const projects = groupByProject(unpinned, workspaceFolders());
    return [
      ...(pinned.length > 0 ? [{ kind: 'pinned', entries: pinned } as const] : []),
      ...projects.map((project) => ({ kind: 'project', ...project }) as const),
      ...footerNodes(list, 'active'),
      ...(list.error ? [] : [{ kind: 'archive' } as const]),
      ...trashNodes,
    ];
  }
}

function entriesOf(node: HistoryNode): readonly HistoryEntry[] {
  return 'entries' in node ? node.entries : [];
}

function entryNodes(entries: readonly HistoryEntry[], showsProject: boolean): HistoryNode[] {
  return entries.map((entry) => ({ kind: 'entry', entry, showsProject }));
}

function errorNode(cause: string): HistoryNode {
  return { kind: 'note', text: `History is not available. ${cause}` };
}

function footerNodes({ hasMore, error }: HistoryList, filter: HistoryFilter): HistoryNode[] {
  if (error) return [errorNode(error)];
  return hasMore ? [{ kind: 'more', filter }] : [];
}

function projectItem({ entries, folder, isOpen }: ProjectNode): vscode.TreeItem {
  const waiting = entries.filter(({ activity }) => activity === 'waiting').length;
  const label = entries[0]?.project ?? NO_PROJECT;
  const description = waiting > 0 ? `${waiting} waiting for you` : undefined;
  return {
    id: `project:${folder ?? ''}`,
    label,
    description,
    // Without this label, a screen reader would read out the tooltip.
    accessibilityInformation: { label: description ? `${label}, ${description}` : label },
    tooltip: folder ?? 'Conversations that were started with no folder open',
    iconPath: icon(folder ? 'root-folder' : 'circle-slash'),
    collapsibleState: isOpen ? Expanded : Collapsed,
  };
}
