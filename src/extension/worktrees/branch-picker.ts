import * as vscode from 'vscode';
import type { Branch, Branches } from '../../services/platform/git/branches';
import { escapeIcons } from '../ui/escape';

export type BranchChoice =
  | { readonly kind: 'switch'; readonly branch: Branch }
  | { readonly kind: 'create'; readonly name: string }
  | { readonly kind: 'worktree' };

type Item = vscode.QuickPickItem & { readonly choice?: BranchChoice | { readonly kind: 'name' } };

const ACTIONS: readonly Item[] = [
  {
    label: '$(worktree) Start in a new worktree',
    description: 'from the current commit, without uncommitted changes',
    choice: { kind: 'worktree' },
  },
  { label: '$(add) Create a branch…', choice: { kind: 'name' } },
];

/** Lets the user search the branches. Text that is no branch's name is offered as a new branch. */
export async function pickBranch(branches: Branches, folder: string): Promise<BranchChoice | undefined> {
  const all = await branches.list(folder);
  const listed = [...section('branches', all, false), ...section('remote branches', all, true)];
  const picker = vscode.window.createQuickPick<Item>();
  picker.placeholder = 'Search for a branch, or type the name of a new one';
  picker.items = [...ACTIONS, ...listed];
  picker.onDidChangeValue((value) => {
    const name = value.trim();
    const isNew = name !== '' && !all.some((branch) => branch.name === name);
    // The name is left out of the label, so that this matches nothing and sorts after the branches that do.
    const create: Item = {
      label: '$(add) Create a branch',
      description: escapeIcons(name),
      alwaysShow: true,
      choice: { kind: 'create', name },
    };
    picker.items = isNew ? [...ACTIONS.slice(0, 1), ...listed, create] : [...ACTIONS, ...listed];
  });

  const choice = await new Promise<Item['choice']>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.choice));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  if (choice?.kind === 'name') return askName(branches, folder, all, '');
  if (choice?.kind === 'create' && !(await branches.isValidName(folder, choice.name)))
    return askName(branches, folder, all, choice.name);
  return choice;
}

async function askName(
  branches: Branches,
  folder: string,
  all: readonly Branch[],
  value: string,
): Promise<BranchChoice | undefined> {
  const name = await vscode.window.showInputBox({
    title: 'Create a Branch',
    prompt: 'It starts at the current commit, and uncommitted changes come along.',
    value,
    async validateInput(text) {
      if (all.some((branch) => branch.name === text.trim())) return 'That branch exists already.';
      if (text === '' || (await branches.isValidName(folder, text.trim()))) return undefined;
      return 'Git does not allow that name. Avoid spaces, a leading dash, and .. ~ ^ : ? * [ \\';
    },
  });
  return name ? { kind: 'create', name: name.trim() } : undefined;
}

function section(label: string, all: readonly Branch[], remote: boolean): Item[] {
  const items = all.filter((branch) => branch.remote === remote).map(toItem);
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

function toItem(branch: Branch): Item {
  const { name, remote, current, checkedOutIn, subject } = branch;
  const icon = current ? 'check' : checkedOutIn ? 'lock' : remote ? 'cloud' : 'git-branch';
  const inUse = checkedOutIn && `in use in another worktree: ${checkedOutIn}`;
  const description = current ? 'current' : inUse || subject;
  return {
    label: `$(${icon}) ${escapeIcons(name)}`,
    description: escapeIcons(description),
    choice: { kind: 'switch', branch },
  };
}
