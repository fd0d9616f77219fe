import { isAbsolute } from 'node:path';
import type { Services } from '../../services/create-services';
import { isSameFolder } from '../../services/platform/files/paths';
import { InputError } from '../../services/platform/input-error';
import type { Worktree } from '../../services/worktrees';
import { truncateList } from '../../shared/format';

const MAX_NAMED = 10;

type LookupServices = Pick<Services, 'checkouts' | 'runs'>;

/** Those of the repository that holds the folder, or all of them outside any repository. */
export async function worktreesOf(
  { checkouts }: LookupServices,
  folder: string,
  all: readonly Worktree[],
): Promise<Worktree[]> {
  const root = await checkouts.worktrees.repositoryRoot(folder).catch(() => undefined);
  return all.filter(({ repository }) => root === undefined || isSameFolder(repository, root));
}

/** One of `candidates`, by its name or path, by its run's name or id, or by the start of its name. Never guesses. */
export async function findWorktree(
  services: LookupServices,
  folder: string,
  typed: string,
  candidates: readonly Worktree[],
  /** Such as "removed worktree". */
  noun = 'worktree',
): Promise<Worktree> {
  const fold = (text = ''): string => text.trim().normalize().toLowerCase();
  const wanted = fold(typed);
  const own = await worktreesOf(services, folder, candidates);
  const runs = await services.runs.list(own.map(({ path }) => path));
  const ofRuns = runs
    .filter(({ id, name }) => id === wanted || fold(name) === wanted)
    .map((run) => run.worktree?.name);
  const tiers = [
    candidates.filter(({ path }) => isAbsolute(typed) && isSameFolder(path, typed)),
    own.filter(({ name }) => fold(name) === wanted || ofRuns.includes(name)),
    own.filter(({ name }) => fold(name).startsWith(wanted)),
  ];
  const [found, ...others] = tiers.find((tier) => tier.length > 0) ?? [];
  if (found && others.length === 0) return found;
  if (found) {
    const paths = truncateList(
      [found, ...others].map(({ path }) => path),
      MAX_NAMED,
    );
    throw new InputError(
      [`“${typed}” could mean several worktrees. Give the path of one:`, ...paths].join('\n  '),
    );
  }
  const elsewhere = candidates.find(({ name }) => fold(name) === wanted);
  if (elsewhere)
    throw new InputError(
      `${elsewhere.name} belongs to ${elsewhere.repository}. Run this there, or give its path: ${elsewhere.path}`,
    );
  const known =
    own.length > 0
      ? ` There are: ${truncateList(
          own.map(({ name }) => name),
          MAX_NAMED,
        ).join(', ')}.`
      : '';
  throw new InputError(`There is no ${noun} named “${typed}” here.${known}`);
}
