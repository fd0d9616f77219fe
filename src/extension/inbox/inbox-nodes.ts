import type * as vscode from 'vscode';
import { firstLine } from '../../shared/format';
import { INBOX_KINDS, type InboxAction, type InboxItem, type InboxKind } from '../../shared/inbox';
import { formatShortTime } from '../../shared/monitor-text';
import { icon, toneIcon } from '../ui/icons';
import { joinFacts, rowNode, type RowNode } from '../ui/row-tree';
import { EDITOR_ACTIONS } from './inbox-actions';

/** Later items start collapsed, so that a long list can be scanned. */
const EXPANDED_ITEMS = 3;

/** The argument that a row passes to its command. */
export interface InboxArgs {
  readonly itemId: string;
  readonly action?: InboxAction;
}

const WARNING = 'editorWarning.foreground';
const ICONS: Readonly<Record<InboxKind, vscode.ThemeIcon>> = {
  approval: icon('shield', WARNING),
  question: icon('question', WARNING),
  held: toneIcon('waiting'),
  blocked: icon('lock', WARNING),
  needs_person: toneIcon('waiting'),
  planned: icon('checklist'),
  result: toneIcon('good'),
  attempts: icon('versions'),
  worktree: icon('diff-multiple'),
  interrupted: icon('debug-disconnect', WARNING),
  failed: toneIcon('bad'),
  monitor: icon('pulse', WARNING),
  schedule: icon('calendar', WARNING),
};

/** A row for each item. Below it are where it is, why it waits, and a row for each action. */
export function inboxNodes(items: readonly InboxItem[]): RowNode<InboxArgs>[] {
  return items.map((item, index) =>
    rowNode<InboxArgs>(
      { itemId: item.id, action: item.actions[0] },
      {
        id: item.id,
        title: `${INBOX_KINDS[item.kind]}: ${firstLine(item.title)}`,
        description: joinFacts(item.project, item.at !== undefined && formatShortTime(item.at)),
        detail: `${item.folder}\n${item.reason}`,
        icon: ICONS[item.kind],
        opens: 'inbox.act',
        isExpanded: index < EXPANDED_ITEMS,
        children: () => childNodes(item),
      },
    ),
  );
}

function childNodes({ id: itemId, reason, folder, project, actions }: InboxItem): RowNode<InboxArgs>[] {
  const why = { id: `${itemId}/why`, title: reason, icon: icon('info'), opens: 'inbox.act' };
  const where = { id: `${itemId}/where`, title: project ?? '', description: folder, icon: icon('folder') };
  return [
    rowNode<InboxArgs>({ itemId, action: actions[0] }, why),
    ...(project === undefined ? [] : [rowNode<InboxArgs>({ itemId }, where)]),
    ...actions.flatMap((action) => {
      const { label, icon: name } = EDITOR_ACTIONS[action] ?? {};
      if (!label || !name) return [];
      const row = { id: `${itemId}/${action}`, title: label, icon: icon(name, 'textLink.foreground') };
      return rowNode<InboxArgs>({ itemId, action }, { ...row, opens: 'inbox.act' });
    }),
  ];
}
