import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import { KEPT_DAYS, type Worktree, type Worktrees } from '../../services/worktrees';
import { formatAge } from '../../shared/history';
import { TONE_ICONS } from '../../shared/status-label';
import { inform } from '../ui/dialogs';
import { escapeIcons } from '../ui/escape';

type WorktreeItem = vscode.QuickPickItem & { readonly worktree: Worktree };

export async function pickWorktree({
  checkouts,
  runs,
}: Pick<Services, 'checkouts' | 'runs'>): Promise<Worktree | undefined> {
  const all = checkouts.worktrees.list();
  if (all.length === 0) return void inform('There is no worktree. “New Conversation in Worktree” makes one.');
  const items = checkouts.summaries.read(all, runs).then((summaries) =>
    summaries.map(({ worktree, title, status }) => ({
      ...itemFor({ ...worktree, title }, status.label, worktree.createdAt),
      iconPath: new vscode.ThemeIcon(TONE_ICONS[status.tone]),
    })),
  );
  return pick(items, 'Which worktree?');
}

export async function pickRemoved(worktrees: Worktrees): Promise<Worktree | undefined> {
  const items = worktrees.listRemoved().map((worktree) => itemFor(worktree, 'Removed', worktree.removal?.at));
  if (items.length === 0)
    return void inform(`No worktree with changes was removed in the last ${KEPT_DAYS} days.`);
  return pick(Promise.resolve(items), 'Restore which worktree?');
}

function itemFor(worktree: Worktree, state: string, at: number | undefined): WorktreeItem {
  const line = (...parts: (string | undefined)[]): string => escapeIcons(parts.filter(Boolean).join(' · '));
  return {
    label: escapeIcons(worktree.name),
    description: line(state, at === undefined ? undefined : formatAge(at, Date.now())),
    detail: line(basename(worktree.repository), worktree.title),
    worktree,
  };
}

async function pick(items: Promise<WorktreeItem[]>, placeHolder: string): Promise<Worktree | undefined> {
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.worktree;
}
