import type { Branch, Branches } from '../../platform/git/branches';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';
import type { PassedFiles } from './passed-files';

/** Makes commits and branches with Git's plumbing, which touches no index or file and runs no hook. */
export class ResultBranches {
  constructor(
    private readonly git: Git,
    private readonly branches: Branches,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Without `useConfigOnly`, Git would make up an address from the machine's name. */
  async requireIdentity(root: string): Promise<void> {
    const options = this.env.EMAIL ? [] : ['-c', 'user.useConfigOnly=true'];
    for (const role of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'])
      if ((await this.git.tryText(root, [...options, 'var', role])) === undefined)
        throw new InputError(
          'Git does not know who you are, so it cannot commit. Set `user.name` and `user.email` with `git config`.',
        );
  }

  /** Why no new branch can have the name. Undefined if one can. */
  async nameProblem(root: string, name: string): Promise<string | undefined> {
    if (name === '@' || name.startsWith('refs/') || !(await this.branches.isValidName(root, name)))
      return `“${name}” is not a valid branch name.`;
    const other = (await this.branches.list(root)).find((branch) => collides(branch, name));
    if (!other) return undefined;
    return other.name === name
      ? `The branch ${name} exists already. Choose another name.`
      : `The name ${name} collides with the branch ${other.name}. Choose another name.`;
  }

  /** A name that no branch has, here or on a remote as last fetched. */
  async freshName(root: string, stem: string): Promise<string> {
    const all = await this.branches.list(root);
    const withoutRemote = all.map((each) => ({
      name: each.remote ? each.name.replace(/^[^/]+\//, '') : each.name,
    }));
    const base = withoutRemote.some(({ name }) => name.toLowerCase() === 'wheelhouse')
      ? `wheelhouse-${stem}`
      : `wheelhouse/${stem}`;
    for (let number = 1; ; number++) {
      const name = number === 1 ? base : `${base}-${number}`;
      if (!withoutRemote.some((branch) => collides(branch, name))) return name;
    }
  }

  tipOf(root: string, name: string): Promise<string | undefined> {
    return this.git.tryText(root, ['rev-parse', '--verify', `refs/heads/${name}^{commit}`]);
  }

  /** Moving a branch that is checked out would make its files look edited. */
  async requireNotCheckedOut(root: string, name: string): Promise<void> {
    const branch = (await this.branches.list(root)).find((each) => !each.remote && each.name === name);
    if (branch?.current || branch?.checkedOutIn)
      throw new InputError(`The branch ${name} is checked out. Switch away from it, or choose another name.`);
  }

  async commit(
    root: string,
    { tree, parent }: PassedFiles,
    message: string,
    signal: AbortSignal,
  ): Promise<string> {
    await this.requireIdentity(root);
    if ((await this.git.text(root, ['rev-parse', `${parent}^{tree}`])) === tree)
      throw new InputError('The run changed no file that Git tracks, so there is nothing to commit.');
    // Unlike `git commit`, `commit-tree` does not read this setting.
    const signs = (await this.git.tryText(root, ['config', '--bool', 'commit.gpgSign'])) === 'true';
    const args = [
      '-c',
      'i18n.commitEncoding=UTF-8',
      'commit-tree',
      ...(signs ? ['-S'] : []),
      '-p',
      parent,
      tree,
    ];
    return this.git.until(signal).text(root, args, message);
  }

  /** Git refuses unless the branch is still at `from` or, without that, does not exist. */
  async point(root: string, name: string, commit: string, from = ''): Promise<void> {
    await this.git.text(root, ['update-ref', '-m', 'wheelhouse: passed', `refs/heads/${name}`, commit, from]);
  }
}

/** A ref is a file: no other can be below it, and on macOS and Windows its letter case does not count. */
function collides({ name: other }: Pick<Branch, 'name'>, name: string): boolean {
  const [a, b] = [`${other}/`.toLowerCase(), `${name}/`.toLowerCase()];
  return a.startsWith(b) || b.startsWith(a);
}
