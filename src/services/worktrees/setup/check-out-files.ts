import { join } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { lstatIfExists } from '../../platform/files/if-exists';
import { nulSeparated, type Git } from '../../platform/git/git';
import { copyGitCryptKeys, unlockGitCrypt } from '../../platform/git/git-crypt';
import { isAbsent, isGitlinkChange } from '../../platform/git/raw-diff';
import { isCheckedOut, listSubmodules } from '../../platform/git/submodules';
import { diffTrees, listSparseFiles, readCheckoutFiles } from '../../platform/git/trees';

/** An LFS file that cannot be downloaded stays a pointer, as in a clone that skipped it. */
const LENIENT_LFS = ['-c', 'lfs.skipdownloaderrors=true'];

/** `main` is the checkout that the worktree was made from. Returns a sentence for each submodule left out. */
export async function checkOutFiles(git: Git, main: string, root: string): Promise<string[]> {
  await copyGitCryptKeys(git, main, root);
  await git.text(root, [...LENIENT_LFS, 'reset', '--hard', '--quiet', '--no-recurse-submodules']);
  return checkOutSubmodules(git, main, root);
}

/** Gives the worktree the current files of another checkout, committed or not. Returns their tree. */
export async function copyWorkingFiles(git: Git, from: string, root: string): Promise<string> {
  const { tree } = await readCheckoutFiles(git, from);
  await git.text(root, [...LENIENT_LFS, 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
  const sparse = await listSparseFiles(git, root);
  const outside = [...(await diffTrees(git, root, 'HEAD', tree))]
    .filter(([path, change]) => sparse.has(path) && !isAbsent(change.after) && !isGitlinkChange(change))
    .map(([path]) => path);
  if (outside.length > 0) {
    await git.text(root, ['update-index', '--no-skip-worktree', '-z', '--stdin'], nulSeparated(outside));
    await git.text(root, ['checkout-index', '--force', '-z', '--stdin'], nulSeparated(outside));
  }
  return tree;
}

/** Clones the submodules that `main` has checked out directly from `main`, so that no server is contacted. */
async function checkOutSubmodules(git: Git, main: string, root: string): Promise<string[]> {
  const notes: string[] = [];
  const paths = await listSubmodules(git, root);
  if (paths.size === 0) return notes;
  const declared = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  for (const entry of await git.list(root, declared).catch(() => [])) {
    const [, section = '', path = ''] = /^(.*)\.path\n(.*)$/s.exec(entry) ?? [];
    const [source, folder] = [join(main, path), join(root, path)];
    if (!paths.has(path) || !lstatIfExists(folder) || !(await isCheckedOut(git, source))) continue;
    const settings = ['protocol.file.allow=always', `${section}.url=${source}`, `${section}.active=true`];
    const update = ['--literal-pathspecs', 'submodule', 'update', '--checkout', '--no-fetch', '--', path];
    try {
      await git.text(root, [...LENIENT_LFS, ...settings.flatMap((setting) => ['-c', setting]), ...update]);
      const url = await git.tryText(source, ['remote', 'get-url', 'origin']);
      if (url) await git.text(folder, ['config', 'remote.origin.url', url]);
      await unlockGitCrypt(git, source, folder);
      notes.push(...(await checkOutSubmodules(git, source, folder)));
    } catch (error) {
      notes.push(`The submodule ${path} was not checked out: ${messageOf(error)}`);
    }
  }
  return notes;
}
