// git-crypt looks for its keys in each checkout's own Git folder.
import { cp, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Git } from './git';
import { requireRepository } from './repository';

/** Unlocks a new worktree, which shares the filter. With a link instead, locking it would delete the only key. */
export async function copyGitCryptKeys(git: Git, from: string, to: string): Promise<void> {
  for (const key of await listKeys(git, from))
    await cp(key, join(await keyFolder(git, to), basename(key)), { force: false });
}

/** Unlocks a new clone, which has no filter configured yet. */
export async function unlockGitCrypt(git: Git, from: string, to: string): Promise<void> {
  const keys = await listKeys(git, from);
  if (keys.length > 0) await git.text(to, ['crypt', 'unlock', ...keys]);
}

/** Throws if `to` lacks a key of `from`: the decrypted files would count as changes, and be committed as plain text. */
export async function refuseLockedGitCrypt(git: Git, from: string, to: string): Promise<void> {
  const needed = await listKeys(git, from);
  const present = needed.length > 0 ? (await listKeys(git, to)).map((key) => basename(key)) : [];
  if (needed.some((key) => !present.includes(basename(key))))
    throw new Error(
      `${to} is locked with git-crypt, and the worktree is not. Run “git-crypt unlock” there first.`,
    );
}

async function listKeys(git: Git, root: string): Promise<string[]> {
  const folder = await keyFolder(git, root);
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

async function keyFolder(git: Git, root: string): Promise<string> {
  return join((await requireRepository(git, root)).gitFolder, 'git-crypt', 'keys');
}
