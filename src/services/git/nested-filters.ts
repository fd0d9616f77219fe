import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../paths';
import type { Git } from './git';

const GITLINK = /^160000 \w+ \d\t(.*)$/s;
const FILTER_COMMANDS = ['config', '-z', '--get-regexp', '^filter\\..*\\.(clean|process)$'];

/**
 * To see whether a nested repository has changed, Git runs the filter commands of that repository's own
 * configuration. An agent can write such a configuration, so this throws if one names a command of its own.
 */
export async function refuseNestedFilters(git: Git, root: string, within = root): Promise<void> {
  const entries = (await git.text(within, ['ls-files', '--stage', '-z'])).split('\0');
  const plain = git.with({ GIT_INDEX_FILE: undefined });
  const filtersOf = async (folder: string): Promise<string[]> =>
    ((await plain.textOrNothing(folder, FILTER_COMMANDS)) ?? '').split('\0').filter(Boolean);

  for (const path of entries.flatMap((entry) => GITLINK.exec(entry)?.[1] ?? [])) {
    const folder = join(within, path);
    const gitFolder =
      existsSync(join(folder, '.git')) &&
      (await plain.textOrNothing(folder, ['rev-parse', '--path-format=absolute', '--git-common-dir']));
    if (!gitFolder) continue;
    const [known, own] = await Promise.all([filtersOf(root), filtersOf(folder)]);
    const rootGitFolder = await plain.text(root, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
    if (!isInside(rootGitFolder, gitFolder) && own.some((filter) => !known.includes(filter)))
      throw new Error(
        `The nested repository ${folder} has a Git filter of its own, which would run outside the sandbox. Remove that from its configuration.`,
      );
    if ((await plain.textOrNothing(folder, ['rev-parse', '--show-prefix'])) === '')
      await refuseNestedFilters(plain, root, folder);
  }
}
