import { resolve } from 'node:path';
import type { Git } from './git';
import { requireRepository } from './repository';

const FIELDS = ['refname', 'symref', 'HEAD', 'worktreepath', 'upstream', 'contents:subject'];
const LOCAL = 'refs/heads/';
const REMOTE = 'refs/remotes/';
/** By default Git replaces an ignored file, such as `.env`, that the other branch tracks. */
const SWITCH = ['switch', '--no-guess', '--no-overwrite-ignore'];

export interface Branch {
  /** Such as `main` or `origin/main`. */
  readonly name: string;
  readonly remote: boolean;
  readonly current: boolean;
  /** The other worktree that has it checked out. */
  readonly checkedOutIn?: string;
  /** The remote-tracking branch that it follows. */
  readonly upstream?: string;
  /** The subject of its last commit. */
  readonly subject: string;
}

/** Lists, switches and creates branches. Nothing is forced, so Git's refusals come through as errors. */
export class Branches {
  constructor(
    private readonly git: Git,
    private readonly isTurnRunning: (root: string) => Promise<boolean>,
  ) {}

  /** Lists local and remote-tracking branches, the most recently committed first. */
  async list(folder: string): Promise<Branch[]> {
    const format = `--format=${FIELDS.map((field) => `%(${field})`).join('%00')}`;
    const args = ['for-each-ref', '--sort=-committerdate', format, LOCAL, REMOTE];
    const output = await this.git.text(folder, args);
    return output.split('\n').flatMap((line) => {
      const [ref, alias, head, worktree, upstream, subject = ''] = line.split('\0');
      if (!ref || alias) return [];
      const remote = ref.startsWith(REMOTE);
      const current = head === '*';
      return {
        remote,
        current,
        subject,
        name: ref.slice((remote ? REMOTE : LOCAL).length),
        checkedOutIn: worktree && !current ? resolve(worktree) : undefined,
        upstream: upstream?.startsWith(REMOTE) ? upstream.slice(REMOTE.length) : undefined,
      };
    });
  }

  /** Git refuses a name that starts with a dash, and rewrites one such as `@{-1}`. */
  async isValidName(folder: string, name: string): Promise<boolean> {
    return (await this.git.tryText(folder, ['check-ref-format', '--branch', name])) === name;
  }

  /** For a remote-tracking branch, switches to the local branch that tracks it, creating that if needed. */
  async switchTo(folder: string, { name, remote }: Pick<Branch, 'name' | 'remote'>): Promise<void> {
    if (!remote) return this.runSwitch(folder, name, [name]);
    const branches = await this.list(folder);
    const tracking = branches.find((local) => local.upstream === name && name.endsWith(`/${local.name}`));
    if (tracking) return this.switchTo(folder, tracking);
    return this.runSwitch(folder, name, ['--track', `${REMOTE}${name}`]);
  }

  /** Creates a branch at the current commit and switches to it. Uncommitted changes are kept. */
  create(folder: string, name: string): Promise<void> {
    return this.runSwitch(folder, name, [`--create=${name}`]);
  }

  private async runSwitch(folder: string, name: string, args: readonly string[]): Promise<void> {
    const { root } = await requireRepository(this.git, folder);
    if (!(await this.isValidName(root, name))) throw new Error(`“${name}” is not a valid branch name.`);
    if (await this.isTurnRunning(root))
      throw new Error('A turn is running in this folder. Wait for it or stop it, then switch the branch.');
    await this.git.text(root, [...SWITCH, ...args]);
  }
}
