// git-crypt looks for its keys in each checkout's own Git folder.
import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git';
import { requireRepository } from './repository';

/** A copy and no link, because locking the new checkout would delete the only key through a link. */
export async function copyGitCryptKeys(git: Git, from: string, to: string): Promise<void> {
  const keys = await keysOf(git, from);
  if (existsSync(keys)) await cp(keys, await keysOf(git, to), { recursive: true, force: false });
}

/** Without its filter, the decrypted files of `from` would count as changes, and be committed as plain text. */
export async function refuseLockedGitCrypt(git: Git, from: string, to: string): Promise<void> {
  if (existsSync(await keysOf(git, from)) && !existsSync(await keysOf(git, to)))
    throw new Error(
      `${to} is locked with git-crypt, and the worktree is not. Run “git-crypt unlock” there first.`,
    );
}

async function keysOf(git: Git, root: string): Promise<string> {
  return join((await requireRepository(git, root)).gitFolder, 'git-crypt', 'keys');
}
