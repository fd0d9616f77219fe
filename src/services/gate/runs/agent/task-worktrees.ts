import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../../shared/errors';
import { pathWithin } from '../../../platform/files/paths';
import type { Git } from '../../../platform/git/git';
import { findRepository, requireRepository } from '../../../platform/git/repository';
import { readCheckoutFiles } from '../../../platform/git/trees';
import type { Log } from '../../../platform/log';
import type { Worktree, Worktrees } from '../../../worktrees';
import type { Baseline } from '../../guard/baseline';
import { reportPaths } from '../../guard/project-paths';
import type { RunRecord } from '../state/run-record';
import { MAX_PATCH_CHARS } from './prompts';
import type { TaskConflict } from './task-conflicts';

/** Manages the worktrees of parallel tasks, from copying the run's folder to merging back. */
export class TaskWorktrees {
  constructor(
    private readonly git: Git,
    private readonly worktrees: Worktrees,
    private readonly logs: string,
    private readonly log: Log,
  ) {}

  /** A folder that its repository ignores would be missing from a worktree. */
  async canCreate(folder: string): Promise<boolean> {
    const repository = await findRepository(this.git, folder);
    if (!repository?.prefix) return repository !== undefined;
    return (await this.git.tryText(folder, ['check-ignore', '--quiet', '.'])) === undefined;
  }

  create(folder: string, title: string): Promise<Worktree> {
    return this.worktrees.create(folder, { title });
  }

  find(path: string): Worktree | undefined {
    const worktree = this.worktrees.containing(path);
    return worktree?.state === 'gone' ? undefined : worktree;
  }

  /**
   * Copies the folder's current files in. A setup command runs first, on the committed files, and only if the user has
   * agreed to it before: it runs outside the sandbox, and an agent may have written the uncommitted files.
   */
  async prepare(worktree: Worktree, folder: string, signal: AbortSignal): Promise<void> {
    const { problem } =
      worktree.state === 'ready' ? worktree : await this.worktrees.prepare(worktree, { signal });
    signal.throwIfAborted();
    if (problem) throw new Error(problem);
    if (worktree.applied === undefined)
      await this.worktrees.copyFilesFrom(worktree, (await requireRepository(this.git, folder)).root);
  }

  /** Does a three-way merge. Conflicting files are left unchanged, after `onConflict` has recorded them. */
  async merge(
    worktree: Worktree,
    run: Pick<RunRecord, 'id' | 'folder'>,
    { folder, profile, outputs }: Baseline,
    onConflict: (conflict: Omit<TaskConflict, 'taskId'>) => Promise<void>,
  ): Promise<void> {
    const { root: into } = await requireRepository(this.git, run.folder);
    this.worktrees.outputs.addReports(worktree.folder, reportPaths(folder, profile));
    const applied = await this.worktrees.apply(worktree, { into });
    if (applied.status === 'done') return;
    // Ignore conflicts in the checks' outputs: every task that ran the checks has written those files.
    const written = new Set(outputs.map((output) => pathWithin(into, join(folder, output))));
    const files = applied.files.filter((file) => !written.has(file));
    if (files.length > 0) await onConflict(await this.describeConflict(worktree, run.id, into, files));
    const rest = await this.worktrees.apply(worktree, { into, except: applied.files });
    if (rest.status !== 'done') throw new Error(`${rest.files.join(', ')} changed during a task’s merge.`);
  }

  /** Keeps a worktree that has something unmerged, such as a nested repository, for the user. */
  async remove(worktree: Worktree, folder: string): Promise<void> {
    try {
      const left = await this.worktrees.unapplied(worktree, (await requireRepository(this.git, folder)).root);
      if (left.length === 0) await this.worktrees.remove(worktree, { restorable: false });
      else this.log.warn(`${worktree.path} is kept, because it holds unmerged work.`);
    } catch (error) {
      this.log.warn(`Could not remove ${worktree.path}: ${messageOf(error)}`);
    }
  }

  /** Removes a worktree without looking for unmerged work. Use it only if no turn has run there. */
  async discard(path: string): Promise<void> {
    const worktree = this.find(path);
    if (worktree) await this.worktrees.remove(worktree, { restorable: false });
  }

  private async describeConflict(
    worktree: Worktree,
    runId: string,
    into: string,
    files: readonly string[],
  ): Promise<Omit<TaskConflict, 'taskId'>> {
    const patch = await this.patchOf(worktree, files);
    const saved = join(this.logs, runId, `${worktree.name}.patch`);
    await mkdir(join(this.logs, runId), { recursive: true, mode: 0o700 });
    await writeFile(saved, patch);
    const shown = patch.toString('utf8', 0, MAX_PATCH_CHARS);
    const details = `The task’s changes that were not merged, saved whole in ${saved}:\n${shown}`;
    return { files, details, paths: files.map((file) => join(into, file)) };
  }

  private async patchOf({ path, applied = [], base }: Worktree, files: readonly string[]): Promise<Buffer> {
    const trees = [applied[0]?.tree ?? base, (await readCheckoutFiles(this.git, path)).tree];
    const diff = ['diff-tree', '--patch', '--binary', '--no-renames', ...trees];
    return this.git.bytes(path, ['--literal-pathspecs', ...diff, '--', ...files]);
  }
}
