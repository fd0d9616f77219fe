import type { Runs } from '../../gate';
import type { FromPlatform } from '../../platform/platform';
import type { Checkouts } from '../../worktrees';
import { PullRequests } from './pull-requests';
import { ResultBranches } from './result-branches';
import { ResultPublisher } from './result-publisher';
import { Results } from './results';
import { WorktreeStart } from './worktree-start';

export interface ResultsParts extends FromPlatform<'git' | 'env' | 'leases' | 'log'> {
  readonly runs: Runs;
  readonly checkouts: Checkouts;
}

export function createResults({ git, env, leases, log, runs, checkouts }: ResultsParts): Results {
  const { worktrees } = checkouts;
  const branches = new ResultBranches(git, checkouts.branches, env);
  const pullRequests = new PullRequests(git, env);
  const start = new WorktreeStart(git, runs, branches, pullRequests);
  const publisher = new ResultPublisher(git, runs, worktrees, branches, pullRequests);
  return new Results(runs, worktrees, start, publisher, leases, log);
}
