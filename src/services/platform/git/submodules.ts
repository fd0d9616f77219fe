import { join } from 'node:path';
import { isInside } from '../files/paths';
import type { Git } from './git';
import { findRepository, type Repository } from './repository';

const GITLINK = /^160000 (\w+) \d\t(.*)$/s;

/** The commit that the index has for each submodule, by path. */
export async function listSubmodules(git: Git, root: string): Promise<Map<string, string>> {
  const entries = await git.list(root, ['ls-files', '--stage', '-z']);
  const links = entries.map((entry) => GITLINK.exec(entry)).filter((match) => match !== null);
  return new Map(links.map(([, commit = '', path = '']) => [path, commit]));
}

/** Whether a submodule's folder holds a checkout. */
export async function isCheckedOut(git: Git, folder: string): Promise<boolean> {
  return (await findRepository(git, folder))?.prefix === '';
}

/** Whether Git checked it out, with its configuration in the parent's Git folder. An agent could write any other. */
export async function isManagedSubmodule(git: Git, parent: Repository, path: string): Promise<boolean> {
  const folder = join(parent.root, path);
  const found = await findRepository(git, folder);
  return found?.root === folder && isInside(join(parent.gitFolder, 'modules'), found.gitFolder);
}
