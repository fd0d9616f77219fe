// A worktree's submodules are clones, so their branches, tags and stashes are removed with it.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Git } from '../../platform/git/git';
import { findRepository, requireRepository } from '../../platform/git/repository';
import { switchedFromCommits } from '../changes/own-commits';
import { readReflog } from '../changes/worktree-history';
import type { Worktree } from '../worktree-store';

const LOG = ['log', '-z', '--no-show-signature', '--format=%H %h %s'];

/** The commits and stashes that neither a remote nor the main checkout's submodule has, as "name: id subject". */
export async function findSubmoduleCommits(git: Git, { path, repository }: Worktree): Promise<string[]> {
  const modules = join((await requireRepository(git, path)).gitFolder, 'modules');
  const main = await findRepository(git, repository);
  const found: string[] = [];
  for (const name of await listGitFolders(modules)) {
    const entries = await listUnpushed(git, join(modules, name));
    const ids = entries.map((entry) => entry.slice(0, entry.indexOf(' ')));
    const kept = main ? await findReachable(git, join(main.gitFolder, 'modules', name), ids) : [];
    const label = name.replaceAll('/modules/', '/');
    for (const [id = '', ...words] of entries.map((entry) => entry.split(' ')))
      if (!kept.includes(id)) found.push(`${label}: ${words.join(' ')}`);
  }
  return found;
}

/** Lists Git folders rather than checkouts, because a removed or deinitialized submodule keeps its commits. */
async function listGitFolders(modules: string, name = ''): Promise<string[]> {
  const folder = join(modules, name);
  if (existsSync(join(folder, 'HEAD')))
    return [name, ...(await listGitFolders(modules, posix.join(name, 'modules')))];
  const children = await readdir(folder).catch(() => []);
  const found = await Promise.all(children.map((child) => listGitFolders(modules, posix.join(name, child))));
  return found.flat();
}

async function listUnpushed(git: Git, folder: string): Promise<string[]> {
  const inside = inGitFolder(git, folder);
  const list = (...args: string[]): Promise<string[]> =>
    inside.list(folder, [...LOG, '--ignore-missing', ...args, '--']);
  const stashes = await list('--walk-reflogs', 'refs/stash');
  const switchedFrom = switchedFromCommits(await readReflog(inside, folder));
  return [...(await list('HEAD', ...switchedFrom, '--branches', '--tags', '--not', '--remotes')), ...stashes];
}

async function findReachable(git: Git, folder: string, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0 || !existsSync(folder)) return [];
  const list = async (...args: string[]): Promise<string[]> => {
    const command = ['rev-list', '--ignore-missing', '--stdin', ...args];
    return (await inGitFolder(git, folder).text(folder, command, `${ids.join('\n')}\n`)).split('\n');
  };
  const unreachable = new Set(await list('--not', '--all'));
  return (await list('--no-walk')).filter((id) => !unreachable.has(id));
}

/** Uses the Git folder as the work tree too, because Git would fail to enter a checkout that is gone. */
function inGitFolder(git: Git, folder: string): Git {
  return git.with({ GIT_DIR: folder, GIT_WORK_TREE: folder });
}
