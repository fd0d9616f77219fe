import { constants, type Dirent } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, realpath, stat, symlink, utimes } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isInside } from '../../platform/files/paths';
import {
  copyInstalled,
  holdsPackages,
  ignoreUnreadable,
  isVirtualEnvironment,
  PACKAGE_CACHE,
} from '../../worktrees';

/** An ignored folder that is larger is left out, and a check that needs it has to build it again. */
const MAX_IGNORED = { bytes: 2 * 1024 ** 3, files: 100_000 };
/** Caches, which may hold the original's paths, and environments that a tool would reinstall the project into. */
const LEFT_OUT = /^(\.git|\.hg|\.svn|__pycache__|\.(pytest|mypy|ruff)_cache|\.[tn]ox)$/;
/**
 * A shared ESLint configuration, also in pnpm's store. One that uses FlatCompat ignores a file if the path to it from its
 * own real folder has a dot folder, as the path into the data folder does. So it is copied, not linked.
 */
const ESLINT_CONFIG = /(^|\+)eslint-config/;
/** The folders in `node_modules` that hold packages or links to them. */
const PACKAGE_GROUP = /^(@[^+]*|\.bin|\.pnpm)$/;

export interface CopyPlan {
  /** The outermost folder, which is the repository's root if there is one. */
  readonly from: string;
  readonly to: string;
  /** The project: `from`, or a folder below it. What lies beside the way there may be linked. */
  readonly project: string;
  /** Whether a folder in the project is ignored. */
  readonly isIgnored: (folder: string) => Promise<boolean>;
  /** Absolute paths that must not be copied. */
  readonly hidden: ReadonlySet<string>;
  /** The sandbox keeps the checks from writing to the original, so a link is as safe as a copy. */
  readonly mayLink: boolean;
}

/**
 * Copies a project so that its checks work there. Installed packages are linked where that is safe. Source files get the
 * present time and ignored ones keep theirs, so that a build tool rebuilds the project but not its dependencies.
 */
export async function copyProjectFolder(plan: CopyPlan): Promise<void> {
  const target = (path: string): string => join(plan.to, relative(plan.from, path));

  async function copyEntries(
    folder: string,
    copy: (path: string, entry: Dirent) => Promise<void>,
  ): Promise<void> {
    await mkdir(target(folder), { recursive: true });
    const entries = await readdir(folder, { withFileTypes: true }).catch(ignoreUnreadable);
    const copies = (entries ?? []).map(async (entry) => {
      const path = join(folder, entry.name);
      if (
        LEFT_OUT.test(entry.name) ||
        plan.hidden.has(path) ||
        (isInside(path, plan.to) && !isInside(path, plan.project))
      )
        return;
      if (!plan.mayLink && !entry.isFile() && holdsPackages(path) && !isInside(path, plan.project))
        await copyPackages(path);
      else await (entry.isSymbolicLink() ? copyLink(path) : copy(path, entry)).catch(ignoreUnreadable);
    });
    // Let every copy end first, so that none is under way when the folder is removed.
    for (const result of await Promise.allSettled(copies))
      if (result.status === 'rejected') throw result.reason;
  }

  async function copyEntry(path: string, entry: Dirent, isIgnored = false): Promise<void> {
    const isBeside = !isInside(plan.project, path) && !isInside(path, plan.project);
    // Through a link, the sandbox's rules for the original still apply.
    if (entry.isFile()) return isBeside && plan.mayLink ? linkFile(path) : copyOne(path, isIgnored);
    if (!entry.isDirectory()) return;
    if (entry.name === 'node_modules') return linkPackages(path);
    if (isInside(path, plan.project)) return copyEntries(path, copyEntry);
    if (plan.mayLink && (isBeside || isVirtualEnvironment(path))) return linkFolder(path);
    const becomesIgnored = !isIgnored && (isBeside || (await plan.isIgnored(path)));
    if (becomesIgnored && !(await isWithinLimits(path, { ...MAX_IGNORED }))) return;
    if (isIgnored && isRustCache(entry)) return;
    return copyEntries(path, (inner, each) => copyEntry(inner, each, isIgnored || becomesIgnored));
  }

  async function copyOne(path: string, keepsTime: boolean): Promise<void> {
    await copyFile(path, target(path), constants.COPYFILE_FICLONE);
    // Some systems keep the time when they copy, and some do not.
    if (!keepsTime && process.platform === 'linux') return;
    const seconds = (keepsTime ? (await stat(path)).mtimeMs : Date.now()) / 1000;
    await utimes(target(path), seconds, seconds);
  }

  /** Each package gets its own link, so that a link to a workspace can lead into the copy. */
  function linkPackages(folder: string): Promise<void> {
    return copyEntries(folder, async (path, entry) => {
      if (entry.isFile()) await copyOne(path, true);
      else if (ESLINT_CONFIG.test(entry.name)) await copyEntries(path, copyPackageEntry);
      else if (PACKAGE_GROUP.test(entry.name)) await linkPackages(path);
      else if (!PACKAGE_CACHE.test(entry.name)) await linkFolder(path);
    });
  }

  async function copyPackageEntry(path: string, entry: Dirent): Promise<void> {
    if (entry.isFile()) await copyOne(path, true);
    else if (entry.name === 'node_modules') await linkPackages(path);
    else if (entry.isDirectory()) await copyEntries(path, copyPackageEntry);
  }

  async function copyPackages(folder: string): Promise<void> {
    const { from, to, hidden } = plan;
    await copyInstalled({ from: await realpath(folder), to: target(folder), moves: [[from, to]], hidden });
  }

  /** Windows allows such a link only in developer mode. A check that needs the file then fails in the copy. */
  async function linkFile(path: string): Promise<void> {
    await symlink(path, target(path), 'file').catch(() => undefined);
  }

  function linkFolder(path: string): Promise<void> {
    return symlink(path, target(path), 'junction');
  }

  async function copyLink(path: string): Promise<void> {
    const written = await readlink(path);
    const leadsTo = resolve(dirname(path), written);
    const moved = isInside(plan.from, leadsTo) ? target(leadsTo) : leadsTo;
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    await symlink(
      moved === leadsTo || isAbsolute(written) ? moved : written,
      target(path),
      isFolder ? 'junction' : 'file',
    );
  }

  await copyEntries(plan.from, copyEntry);
}

/** Whether a copy has only a link to this folder of an installed package, or lacks it. The path has `/`. */
export function isLinkedPackage(path: string): boolean {
  const names = path.split('/');
  const start = names.lastIndexOf('node_modules');
  const name = names.slice(start + 1).find((each) => !PACKAGE_GROUP.test(each));
  return start >= 0 && name !== undefined && !ESLINT_CONFIG.test(name);
}

/** It is most of Cargo's `target`, and only saves time. */
function isRustCache({ name, parentPath }: Dirent): boolean {
  return name === 'incremental' && /[\\/](debug|release)$/.test(parentPath);
}

/** Uses up `left`, and stops as soon as that is gone. */
async function isWithinLimits(folder: string, left: { bytes: number; files: number }): Promise<boolean> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const sizes = entries.map((entry) =>
    lstat(join(folder, entry.name)).then(
      ({ size }) => size,
      () => 0,
    ),
  );
  for (const size of await Promise.all(sizes)) left.bytes -= size;
  left.files -= entries.length;
  if (left.bytes < 0 || left.files < 0) return false;
  for (const entry of entries) {
    const isCopied = entry.isDirectory() && entry.name !== 'node_modules' && !isRustCache(entry);
    if (isCopied && !(await isWithinLimits(join(folder, entry.name), left))) return false;
  }
  return true;
}
