import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../files/paths';
import type { Git } from './git';
import { listSubmodules } from './submodules';

const FILTER_COMMANDS = ['config', '-z', '--get-regexp', '^filter\\..*\\.(clean|process)$'];

/**
 * To see whether a nested repository has changed, Git runs the filter commands of that repository's own
 * configuration. An agent can write such a configuration, so this throws if one names a command of its own.
 * `nested` lists the nested repositories, relative to `within`.
 */
export async function refuseNestedFilters(
  git: Git,
  root: string,
  nested: readonly string[],
  within = root,
): Promise<void> {
  const readFilters = async (folder: string): Promise<string[]> =>
    ((await git.tryText(folder, FILTER_COMMANDS)) ?? '').split('\0').filter(Boolean);

  for (const path of nested) {
    const folder = join(within, path);
    const gitFolder =
      existsSync(join(folder, '.git')) &&
      (await git.tryText(folder, ['rev-parse', '--path-format=absolute', '--git-common-dir']));
    if (!gitFolder) continue;
    const [rootFilters, nestedFilters] = await Promise.all([readFilters(root), readFilters(folder)]);
    const rootGitFolder = await git.text(root, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
    if (!isInside(rootGitFolder, gitFolder) && nestedFilters.some((filter) => !rootFilters.includes(filter)))
      throw new Error(
        `The nested repository ${folder} has a Git filter of its own, which would run outside the sandbox. Remove that from its configuration.`,
      );
    if ((await git.tryText(folder, ['rev-parse', '--show-prefix'])) === '')
      await refuseNestedFilters(git, root, [...(await listSubmodules(git, folder)).keys()], folder);
  }
}
