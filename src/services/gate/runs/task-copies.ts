import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../shared/errors';
import type { Git } from '../../git/git';
import { findRepository, requireRepository } from '../../git/repository';
import type { Log } from '../../log';
import type { Worktree } from '../../store/worktree-store';
import { readTree } from '../../worktrees/work';
import type { Worktrees } from '../../worktrees/worktrees';
import { MAX_PATCH_CHARS } from './briefs';
import type { Conflict } from './conflicts';
import type { RunRecord } from './record';

/** The worktrees in which tasks run apart, from copying a run's folder to merging back. */
export class TaskCopies {
  constructor(
    private readonly git: Git,
    private readonly worktrees: Worktrees,
    private readonly logs: string,
    private readonly log: Log,
  ) {}

  /** A folder that its repository ignores would be missing from a worktree. */
  async arePossible(folder: string): Promise<boolean> {
    const repository = await findRepository(this.git, folder);
    if (!repository?.prefix) return repository !== undefined;
    return (await this.git.textOrNothing(folder, ['check-ignore', '--quiet', '.'])) === undefined;
  }

  create(folder: string): Promise<Worktree> {
    return this.worktrees.create(folder);
  }

  /** Nothing if it is gone. */
  find(path: string): Worktree | undefined {
    const worktree = this.worktrees.containing(path);
    return worktree?.state === 'gone' ? undefined : worktree;
  }

  /**
   * Gives it the folder's present files. A setup command runs only if the user has agreed to it before, and on the
   * committed files: it is outside the sandbox, and an agent may have written the others.
   */
  async makeReady(worktree: Worktree, folder: string, signal: AbortSignal): Promise<void> {
    const { problem } =
      worktree.state === 'ready' ? worktree : await this.worktrees.prepare(worktree, { signal });
    signal.throwIfAborted();
    if (problem) throw new Error(problem);
    if (worktree.applied === undefined)
      await this.worktrees.fillFrom(worktree, (await requireRepository(this.git, folder)).root);
  }

  /** Merges three-way. Conflicting files stay as they are, once `onConflict` has put them on record. */
  async merge(
    worktree: Worktree,
    run: Pick<RunRecord, 'id' | 'folder'>,
    onConflict: (conflict: Omit<Conflict, 'taskId'>) => Promise<void>,
  ): Promise<void> {
    const { root: into } = await requireRepository(this.git, run.folder);
    const applied = await this.worktrees.apply(worktree, { into });
    if (applied.status === 'done') return;
    const { files } = applied;
    const patch = await this.patchOf(worktree, files);
    const saved = join(this.logs, run.id, `${worktree.name}.patch`);
    await mkdir(join(this.logs, run.id), { recursive: true, mode: 0o700 });
    await writeFile(saved, patch);
    const shown = patch.toString('utf8', 0, MAX_PATCH_CHARS);
    const details = `The task’s changes that were not merged, saved whole in ${saved}:\n${shown}`;
    await onConflict({ files, details, paths: files.map((file) => join(into, file)) });
    const rest = await this.worktrees.apply(worktree, { into, except: files });
    if (rest.status === 'conflict')
      throw new Error(`${rest.files.join(', ')} changed during a task’s merge.`);
  }

  /** One that holds what could not be merged, such as a nested repository, is left for the user. */
  async remove(worktree: Worktree): Promise<void> {
    try {
      const { status } = await this.worktrees.remove(worktree);
      if (status !== 'removed') this.log.warn(`${worktree.path} is kept, because it holds unmerged work.`);
    } catch (error) {
      this.log.warn(`Could not remove ${worktree.path}: ${messageOf(error)}`);
    }
  }

  /** For one in which no turn has run. */
  async discard(path: string): Promise<void> {
    const worktree = this.find(path);
    if (worktree) await this.worktrees.remove(worktree, { discard: true });
  }

  private async patchOf({ path, applied, base }: Worktree, files: readonly string[]): Promise<Buffer> {
    const trees = [applied ?? base, await readTree(this.git, path)];
    const diff = ['diff-tree', '--patch', '--binary', '--no-renames', ...trees];
    return this.git.bytes(path, ['--literal-pathspecs', ...diff, '--', ...files]);
  }
}
