import * as vscode from 'vscode';
import type { Git } from '../../services/platform/git/git';
import {
  hasUncommittedChanges,
  otherBranches,
  recentCommits,
  requireReviewable,
} from '../../services/platform/git/review-targets';
import type { ReviewTarget } from '../../shared/review';
import { inform } from '../ui/dialogs';
import { escapeIcons } from '../ui/escape';

type Picked = Promise<ReviewTarget | undefined>;

interface TargetItem extends vscode.QuickPickItem {
  readonly target: ReviewTarget;
}

/** Asks what Codex should review. Resolves with undefined if the user cancels. */
export async function pickReviewTarget(git: Git, folder: string): Picked {
  await requireReviewable(git, folder);
  const kinds = [
    { label: '$(diff) Uncommitted Changes', description: 'staged, unstaged and new', pick: uncommitted },
    { label: '$(git-branch) Against a Branch…', description: 'as in a pull request', pick: pickBranch },
    { label: '$(git-commit) A Commit…', pick: pickCommit },
  ];
  const kind = await vscode.window.showQuickPick(kinds, { placeHolder: 'What should Codex review?' });
  return kind?.pick(git, folder);
}

async function uncommitted(git: Git, folder: string): Picked {
  if (await hasUncommittedChanges(git, folder)) return { kind: 'uncommitted' };
  return void inform('There are no uncommitted changes to review.');
}

async function pickBranch(git: Git, folder: string): Picked {
  const branches = await otherBranches(git, folder);
  const items = branches.map(({ branch, age }): TargetItem => ({
    label: escapeIcons(branch),
    description: age,
    target: { kind: 'branch', branch },
  }));
  return pick(items, 'Which branch is the base?', 'There is no other branch to review against.');
}

async function pickCommit(git: Git, folder: string): Picked {
  const commits = await recentCommits(git, folder);
  const items = commits.map(({ sha, title, about }): TargetItem => ({
    label: escapeIcons(title),
    description: escapeIcons(about),
    target: { kind: 'commit', sha, title },
  }));
  return pick(items, 'Which commit should Codex review?', 'There are no commits to review yet.');
}

async function pick(items: readonly TargetItem[], placeHolder: string, ifNone: string): Picked {
  if (items.length === 0) return void inform(ifNone);
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.target;
}
