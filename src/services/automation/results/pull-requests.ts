import { messageOf } from '../../../shared/errors';
import type { Git } from '../../platform/git/git';
import { isAncestor, requireRepository } from '../../platform/git/repository';
import { InputError } from '../../platform/input-error';
import { withoutHostVariables, withoutRepositoryVariables } from '../../platform/process/environment';
import { findProgram, startProgram } from '../../platform/process/programs';

const NO_GH =
  'A pull request needs the GitHub CLI, `gh`, which is not on PATH. Install it from https://cli.github.com.';
const GH_NOT_SIGNED_IN = 4;
/** GitHub takes 65,536. */
const MAX_BODY_CHARS = 65_000;
const PULL_URL = /https?:\/\/\S+\/pull\/\d+/;

/** Where a branch is pushed. */
export interface PushTarget {
  readonly remote: string;
  /** Set if the remote is a fork of the repository that gets the pull request. */
  readonly forkOwner?: string;
}

export interface PullRequestDraft {
  readonly branch: string;
  readonly commit: string;
  readonly baseBranch?: string;
  readonly title: string;
  readonly body: string;
}

interface GhResult {
  readonly exitCode?: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Pushes with the user's Git, and opens pull requests with the user's `gh`. */
export class PullRequests {
  constructor(
    private readonly git: Git,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Throws if a pull request is known to be impossible. Changes nothing. */
  async findTarget(root: string, baseBranch: string | undefined, signal: AbortSignal): Promise<PushTarget> {
    const remote = await this.findRemote(root, baseBranch);
    const { exitCode, stdout, stderr } = await this.gh(
      root,
      ['repo', 'view', '--json', 'owner', '--jq', '.owner.login'],
      signal,
    );
    if (
      exitCode === GH_NOT_SIGNED_IN ||
      /known GitHub host|HTTP 401|Could not resolve to a Repository/.test(stderr)
    )
      throw new InputError(`gh cannot open a pull request here. ${stderr.trim()}`);
    const url = await this.git.text(root, ['remote', 'get-url', '--push', '--', remote]);
    const owner = /^(?:https?:\/\/[^/]+\/|ssh:\/\/[^/]+\/|[^/:]{2,}:)([\w-]+)\/[^/]+\/?$/.exec(url)?.[1];
    const isFork = exitCode === 0 && /^[\w-]+$/.test(stdout) && stdout.toLowerCase() !== owner?.toLowerCase();
    return { remote, forkOwner: isFork ? owner : undefined };
  }

  /** Undefined if the remote has no such branch. */
  async remoteTip(
    root: string,
    remote: string,
    branch: string,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`;
    const listed = await this.git
      .until(signal)
      .text(root, ['ls-remote', '--', remote, ref])
      .catch((error: unknown) => {
        signal.throwIfAborted();
        throw new InputError(`The remote ${remote} cannot be reached. ${messageOf(error)}`);
      });
    const rows = listed.split(/\r?\n/).map((line) => line.split('\t'));
    return rows.find(([, name]) => name === ref)?.[0];
  }

  /** `ours` are the commits that this work has had. A branch of the remote that is at any other is never moved. */
  async open(
    root: string,
    draft: PullRequestDraft,
    ours: readonly string[],
    signal: AbortSignal,
  ): Promise<string> {
    const { branch, commit, baseBranch, title } = draft;
    const { remote, forkOwner } = await this.findTarget(root, baseBranch, signal);
    const tip = await this.remoteTip(root, remote, branch, signal);
    if (tip && !ours.includes(tip) && !(await isAncestor(this.git, root, commit, tip)))
      throw new InputError(`${remote} has another branch named ${branch}. Create one with a new name first.`);
    const pushes = !tip || (tip !== commit && ours.includes(tip));
    if (pushes) await this.push(root, remote, draft, signal);

    const hasBase = baseBranch && !forkOwner && (await this.remoteTip(root, remote, baseBranch, signal));
    const head = forkOwner ? `${forkOwner}:${branch}` : branch;
    const body = draft.body.slice(0, MAX_BODY_CHARS).toWellFormed();
    const args = ['pr', 'create', '--draft', '--head', head, ...(hasBase ? ['--base', baseBranch] : [])];
    const { exitCode, stdout, stderr } = await this.gh(
      root,
      [...args, '--title', title, '--body-file', '-'],
      signal,
      body,
    );
    const created = exitCode === 0 && /https?:\/\/\S+/.exec(stdout)?.[0];
    if (created) return created;
    const existing = /already exists/.test(stderr) && PULL_URL.exec(stderr)?.[0];
    if (!existing) throw new Error(`The branch was pushed, but gh opened no pull request. ${stderr.trim()}`);
    // Its description is about the earlier commit, and a person may have edited it.
    if (pushes) await this.gh(root, ['pr', 'comment', existing, '--body-file', '-'], signal, body);
    return existing;
  }

  private async push(
    root: string,
    remote: string,
    { branch, commit }: PullRequestDraft,
    signal: AbortSignal,
  ): Promise<void> {
    const git = this.git.until(signal);
    // Git LFS uploads from a hook, and we run none.
    const usesLfs = await git.tryText(root, ['grep', '-l', 'filter=lfs', commit, '--', '*.gitattributes']);
    if (usesLfs && (await git.tryText(root, ['lfs', 'version'])))
      await git.text(root, ['lfs', 'push', remote, commit]);
    const options = ['--no-follow-tags', '--recurse-submodules=no', '--quiet'];
    await git.text(root, ['push', ...options, '--', remote, `${commit}:refs/heads/${branch}`]);
  }

  private async findRemote(root: string, baseBranch = ''): Promise<string> {
    const remotes = (await this.git.text(root, ['remote'])).split(/\r?\n/).filter(Boolean);
    const config = (key: string): Promise<string | undefined> => this.git.tryText(root, ['config', key]);
    const preferred = [
      await config(`branch.${baseBranch}.pushRemote`),
      await config('remote.pushDefault'),
      'origin',
      await config(`branch.${baseBranch}.remote`),
      ...(remotes.length === 1 ? remotes : []),
    ];
    const remote = preferred.find((name) => name !== undefined && remotes.includes(name));
    if (remote) return remote;
    throw new InputError(
      remotes.length === 0
        ? 'The repository has no remote to push to. Add one with `git remote add`.'
        : 'The repository has several remotes. Name the one to push to with `git config remote.pushDefault`.',
    );
  }

  /** Runs in the Git folder, where gh finds the remotes but its `git status` can run no filter of the checkout. */
  private async gh(
    root: string,
    args: readonly string[],
    signal: AbortSignal,
    input = '',
  ): Promise<GhResult> {
    if (!findProgram('gh', this.env)) throw new InputError(NO_GH);
    const {
      exitCode,
      stdout = '',
      stderr,
      shortMessage = '',
    } = await startProgram('gh', args, {
      cwd: (await requireRepository(this.git, root)).gitFolder,
      env: {
        ...withoutRepositoryVariables(withoutHostVariables(this.env)),
        GH_PROMPT_DISABLED: '1',
        NO_COLOR: '1',
      },
      extendEnv: false,
      input,
      cancelSignal: signal,
      reject: false,
    });
    signal.throwIfAborted();
    return { exitCode, stdout, stderr: stderr || shortMessage };
  }
}
