import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/tooling/paths';
import { writeFiles } from './codex-fixture';
import { git, initRepository } from './git';

/** The demo's sample as a repository with uncommitted work. Returns a function that describes the checkout. */
export function writeDemoRepository(folder: string): () => string[] {
  cpSync(join(ROOT, 'scripts', 'demo', 'sample'), folder, { recursive: true });
  initRepository(folder);
  git(folder, 'config', 'user.name', 'A User');
  git(folder, 'config', 'user.email', 'user@example.com');
  writeFiles(folder, { 'TODO.txt': 'Half a thought\n', 'staged.txt': 'Staged\n' });
  git(folder, 'add', 'staged.txt');
  const views = [
    ['status', '--porcelain', '--branch', '--ignored'],
    ['rev-parse', 'HEAD'],
    ['diff', 'HEAD'],
  ];
  return () => views.map((args) => git(folder, ...args));
}

/** The changed lines of the branch's last commit. */
export function changedLines(folder: string, branch: string): string[] {
  return git(folder, 'diff', `${branch}~`, branch).match(/^[-+] .*/gm) ?? [];
}

export const SMALL_FIX = [
  '-  const discount = quantity > BULK_QUANTITY ? BULK_DISCOUNT : 0;',
  '+  const discount = quantity >= BULK_QUANTITY ? BULK_DISCOUNT : 0;',
];
