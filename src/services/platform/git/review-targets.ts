// Lists what Codex can be asked to review: uncommitted changes, branches and commits.
import { messageOf } from '../../../shared/errors';
import type { Git } from './git';

const MAX_COMMITS = 200;

export async function requireReviewable(git: Git, folder: string): Promise<void> {
  await git.text(folder, ['rev-parse', '--git-dir']).catch((error: unknown) => {
    const message = messageOf(error);
    const reason = /not a git repository/i.test(message) ? `${folder} is not in one.` : message;
    throw new Error(`Codex’s review needs a Git repository. ${reason}`);
  });
}

export async function hasUncommittedChanges(git: Git, folder: string): Promise<boolean> {
  const args = ['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=dirty'];
  return (await git.text(folder, args)) !== '';
}

/** Local and remote-tracking branches except the current one, newest first. */
export async function otherBranches(git: Git, folder: string): Promise<{ branch: string; age: string }[]> {
  const format = '--format=%(HEAD)%00%(symref)%00%(refname:short)%00%(committerdate:relative)';
  const args = ['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes'];
  return parseRecords(await git.text(folder, args))
    .filter(([head, alias]) => head !== '*' && !alias)
    .map(([, , branch = '', age = '']) => ({ branch, age }));
}

export async function recentCommits(
  git: Git,
  folder: string,
): Promise<{ sha: string; title: string; about: string }[]> {
  const format = '--format=%H%x00%s%x00%h · %an · %cr';
  // Git fails where nothing is committed yet.
  const log = await git.tryText(folder, ['log', '--no-show-signature', `-${MAX_COMMITS}`, format]);
  return parseRecords(log ?? '').map(([sha = '', title = '', about = '']) => ({ sha, title, about }));
}

function parseRecords(output: string): string[][] {
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\0'));
}
