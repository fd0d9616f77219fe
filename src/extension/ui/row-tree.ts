// A tree view that is rebuilt from plain rows on each refresh.
import * as vscode from 'vscode';
import { firstLine } from '../../shared/format';

const MAX_TOOLTIP_CHARS = 1000;
const REFRESH_DELAY_MS = 100;
const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** The tree's menus pass a node to their commands, which read the `Target` fields from it. */
export type RowNode<Target> = Target & {
  readonly item: vscode.TreeItem;
  children(): RowNode<Target>[];
};

export interface TreeRow<Target> {
  /** Unique in the tree, and the same from one refresh to the next. */
  readonly id: string;
  readonly title: string;
  readonly description?: string;
  /** Only in the tooltip. */
  readonly detail?: string;
  readonly icon: vscode.ThemeIcon;
  /** The menus in package.json match on this. */
  readonly context?: string;
  /** A command, without `wheelhouse.`, that a click runs with the target. */
  readonly opens?: string;
  readonly children?: () => RowNode<Target>[];
  readonly isExpanded?: boolean;
}

export function rowNode<Target>(target: Target, row: TreeRow<Target>): RowNode<Target> {
  const { id, title, detail, opens, children } = row;
  const [label, description] = [firstLine(title), firstLine(row.description ?? '')];
  const item: vscode.TreeItem = {
    id,
    label,
    description,
    tooltip: [title, row.description, detail].filter(Boolean).join('\n').slice(0, MAX_TOOLTIP_CHARS),
    accessibilityInformation: { label: description ? `${label}, ${description}` : label },
    iconPath: row.icon,
    contextValue: row.context,
    command: opens ? { title: 'Open', command: `wheelhouse.${opens}`, arguments: [target] } : undefined,
    collapsibleState: children ? (row.isExpanded ? Expanded : Collapsed) : None,
  };
  return { ...target, item, children: children ?? (() => []) };
}

/** A row's description, from the facts that apply. */
export function joinFacts(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

export class RowTree<Target> {
  readonly view: vscode.TreeView<RowNode<Target>>;
  private readonly changed = new vscode.EventEmitter<void>();
  private timer?: NodeJS.Timeout;

  constructor(viewId: string, roots: () => Promise<RowNode<Target>[]>) {
    const treeDataProvider: vscode.TreeDataProvider<RowNode<Target>> = {
      onDidChangeTreeData: this.changed.event,
      getTreeItem: ({ item }) => item,
      getChildren: (node) => (node ? node.children() : roots()),
    };
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider, showCollapseAll: true });
  }

  /** A burst of calls causes one refresh. */
  refresh(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.changed.fire();
    }, REFRESH_DELAY_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.view.dispose();
    this.changed.dispose();
  }
}
