import { existsSync } from 'node:fs';
import { readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { join, posix, relative, resolve } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { removePath } from '../../platform/files/file-locks';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths, isSameFolder, realPathOrSelf } from '../../platform/files/paths';
import type { Git } from '../../platform/git/git';
import { requireRepository } from '../../platform/git/repository';
import type { Worktree, WorktreeStore } from '../worktree-store';
import { copyInstalled } from './copy-installed';
import { findInstalled, type InstalledEntry } from './find-installed';
import { movedVariables, type Move } from './path-moves';
import { pythonHookVariables, writePythonHook } from './python-hook';
import { relocateYarnMap } from './relocate';
import type { SpareCopies } from './spare-copies';

const PYTHON_PROJECTS = [':(glob)**/pyproject.toml', ':(glob)**/setup.py'];

/** Gives a worktree its own copy of the packages that are installed in the checkout that it was made from. */
export class WorktreeDependencies {
  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly spares: SpareCopies,
  ) {}

  /** Adds only what is missing, and nothing of a kind that a setup command has installed there. */
  async provide(worktree: Worktree, logLine?: (line: string) => void, signal?: AbortSignal): Promise<void> {
    const { name, repository, parent = repository } = worktree;
    const from = existsSync(parent) ? parent : repository;
    const installed = await findInstalled(this.git, from);
    if (installed.length === 0) return;
    const provided = new Set(this.store.containing(worktree.path)?.dependencies);
    const made = (await findInstalled(this.git, worktree.path)).filter(({ path }) => !provided.has(path));
    const madeNames = made.map(({ path }) => posix.basename(path));
    const to = await realpath(worktree.path);
    for (const entry of installed) {
      const { path, kind } = entry;
      if (madeNames.includes(posix.basename(path)) || !(await this.hasPlaceFor(to, entry))) continue;
      logLine?.(`Copying ${path}`);
      if (kind !== 'lockFile') this.store.update(name, { dependencies: [...provided.add(path)] });
      await this.copy(worktree, entry, [realPathOrSelf(from), to], signal).catch((cause: unknown) => {
        throw new Error(`${path} could not be copied: ${messageOf(cause)}`, { cause });
      });
    }
  }

  /** For an environment outside the project, whose editable install would import the main checkout's code. */
  async redirectPython({ name, path }: Worktree): Promise<void> {
    if ((await this.git.list(path, ['ls-files', '-z', '--', ...PYTHON_PROJECTS])).length === 0) return;
    // In its Git folder, which the sandbox lets an agent read but not write.
    const pythonHook = await writePythonHook((await requireRepository(this.git, path)).gitFolder);
    this.store.update(name, { pythonHook });
  }

  /** Deletes these entries from a removed worktree's files, now at `root`, or keeps them for the next worktree. */
  async discard(worktree: Worktree, root: string, entries: readonly string[]): Promise<void> {
    const removals = entries.map(async (entry) => {
      const path = entry.replace(/\/$/, '');
      if (worktree.dependencies?.includes(path) && lstatIfExists(join(root, path))?.isDirectory())
        await this.spares.keep(worktree, path, join(root, path));
      await removePath(join(root, path));
    });
    await Promise.allSettled(removals);
    await this.spares.forget(worktree).catch(() => undefined);
  }

  /** Nothing is written through a link, and a file only where Git ignores it. */
  private async hasPlaceFor(root: string, { path, kind }: InstalledEntry): Promise<boolean> {
    const isReal = ancestorPaths(path).every((folder) => lstatIfExists(join(root, folder))?.isDirectory());
    if (!isReal || lstatIfExists(join(root, path))) return false;
    if (kind === 'folder') return true;
    return (await this.git.tryText(root, ['check-ignore', '--quiet', '--', `./${path}`])) !== undefined;
  }

  private async copy(
    worktree: Worktree,
    { path, kind }: InstalledEntry,
    [fromRoot, toRoot]: Move,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const [from, to] = [join(fromRoot, path), join(toRoot, path)];
    const moves = [fromRoot, ...mainCheckoutPaths(worktree)].map((root): Move => [root, toRoot]);
    if (kind !== 'folder') {
      if (!lstatIfExists(from)?.isFile()) return;
      const content = await readFile(from);
      const isYarnMap = posix.basename(path).startsWith('.pnp.');
      const moved = isYarnMap ? relocateYarnMap(moves, [from, to], content.toString()) : content;
      return writeFile(to, moved, { flag: 'wx' });
    }
    await this.spares.install(worktree, path, to, async (staging, stamps) => {
      const copied = await copyInstalled({ from: await realpath(from), to, staging, stamps, moves, signal });
      // Whatever becomes of the project's own ignore rules, no apply and no commit may take these files.
      await rm(join(staging, '.gitignore'), { force: true });
      await writeFile(join(staging, '.gitignore'), '*\n');
      return copied;
    });
  }
}

/** The variables that must differ from `env` for commands in a worktree to use its code and its packages. */
export function worktreeVariables(
  worktree: Worktree | undefined,
  env: NodeJS.ProcessEnv,
): Record<string, string> {
  if (!worktree) return {};
  const move: Move = [realPathOrSelf(worktree.repository), realPathOrSelf(worktree.path)];
  const moved = movedVariables(move, env);
  const { pythonHook } = worktree;
  return { ...moved, ...(pythonHook && pythonHookVariables(pythonHook, move, { ...env, ...moved })) };
}

/** A tool writes the path as the user typed it, which may be through a link. */
function mainCheckoutPaths({ repository, origin, folder, path }: Worktree): string[] {
  const opened = resolve(origin, relative(folder, path));
  return isSameFolder(opened, repository) ? [repository, opened] : [repository];
}
