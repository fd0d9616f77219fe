// The flags for the work that a schedule or a monitor starts.
import type { Command } from 'commander';
import { InputError } from '../../services/platform/input-error';
import type { JobConfig } from '../../shared/monitors';
import { ON_APPROVAL } from '../../shared/prompts';
import { accessFlag, nonEmpty, oneOf } from './common-flags';
import { addEvidenceFlags } from './run-flags';

export interface JobFlags extends Partial<Omit<JobConfig, 'profile' | 'branch' | 'pullRequest'>> {
  /** False after `--no-profile`, as `branch` is after `--no-branch`. */
  readonly profile?: string | false;
  readonly branch?: string | false;
  readonly pr?: boolean;
}

export const JOB_FLAGS = [
  'model',
  'effort',
  'access',
  'profile',
  'worktree',
  'fetch',
  'onApproval',
  'branch',
  'pr',
  'allowExistingFailures',
  'requireProof',
  'review',
] as const satisfies readonly (keyof JobFlags)[];

export function addJobFlags(command: Command, defaultAccess: string): Command {
  const profileHelp = 'start gated runs with these checks: a path, or a name in .codex/wheelhouse/profiles';
  command
    .option('--profile <file>', profileHelp, nonEmpty)
    .option('--worktree', 'work in a new worktree each time')
    .option('--fetch', 'start that worktree from the remote’s newest commit of the current branch')
    .option('--branch <prefix>', 'commit each run that passes to a new branch that begins so', nonEmpty)
    .option('--pr', 'push each run that passes, and open a draft pull request')
    .addOption(accessFlag(defaultAccess))
    .option('--model <name>', 'instead of the one in Codex’s configuration', nonEmpty)
    .option('--effort <level>', 'the model’s reasoning effort, such as low or high', nonEmpty)
    .option('--on-approval <action>', 'stop, wait (default) or decline, when Codex asks', oneOf(ON_APPROVAL));
  // With both forms declared, `review` has no value unless one is given.
  return addEvidenceFlags(command)
    .option('--review', 'have a reviewer compare the diff with the objective (default)')
    .option('--no-review', 'do without the reviewer');
}

/** For a command that edits. Add these after the flags that they undo. */
export function addJobResetFlags(command: Command): Command {
  return command
    .option('--no-profile', 'start plain conversations')
    .option('--no-worktree', 'work in the folder itself')
    .option('--no-fetch', 'start from the checkout’s last commit')
    .option('--no-branch', 'make no branch')
    .option('--no-pr', 'push nothing')
    .option('--no-allow-existing-failures', 'pass only if every required check does')
    .option('--no-require-proof', 'pass without proof');
}

export function hasJobFlags(flags: JobFlags): boolean {
  return JOB_FLAGS.some((name) => flags[name] !== undefined);
}

/** What the flags leave out is taken from `old`, as far as it still applies. */
export async function jobConfig(
  flags: JobFlags,
  old: JobConfig,
  findProfile: (name: string) => Promise<string>,
): Promise<JobConfig> {
  const profile =
    flags.profile === undefined ? old.profile : flags.profile && (await findProfile(flags.profile));
  const worktree = flags.worktree ?? (flags.branch || flags.pr || flags.fetch ? true : old.worktree);
  const plain = {
    model: flags.model ?? old.model,
    effort: flags.effort ?? old.effort,
    access: flags.access ?? old.access,
    onApproval: flags.onApproval ?? old.onApproval,
    worktree,
    fetch: worktree ? (flags.fetch ?? old.fetch) : undefined,
  };
  if (!profile) {
    refuseGateFlags(flags);
    return plain;
  }
  const oldEnding = worktree ? old : undefined;
  return {
    ...plain,
    profile,
    branch: (flags.branch ?? oldEnding?.branch) || undefined,
    pullRequest: flags.pr ?? (flags.branch === false ? undefined : oldEnding?.pullRequest),
    allowExistingFailures: flags.allowExistingFailures ?? old.allowExistingFailures,
    requireProof: flags.requireProof ?? old.requireProof,
    review: flags.review ?? old.review,
  };
}

function refuseGateFlags({ branch, pr, allowExistingFailures, requireProof, review }: JobFlags): void {
  const given = {
    '--branch': branch,
    '--pr': pr,
    '--allow-existing-failures': allowExistingFailures,
    '--require-proof': requireProof,
    '--review': review,
    '--no-review': review === false,
  };
  const [flag] = Object.entries(given).find(([, value]) => value) ?? [];
  if (flag) throw new InputError(`${flag} is for gated runs. Add --profile.`);
}
