import { constants, existsSync } from 'node:fs';
import { cp, lstat, mkdir, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pathWithin } from '../../platform/files/paths';
import { CACHE_PREFIX } from '../checks/check-sandbox';

const MAX_GB = 4;
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|c|cc|cpp|h|rb|sh|css|md|txt|json|ya?ml|toml)$/;
/** Folders of dependencies, caches and build output, in which a check may rewrite what it likes. */
const GENERATED = /(^|\/)(\.[^/]+|node_modules|venv|target|build|dist|out|coverage|[^/]+\.egg-info)\//;

/** A temporary copy of a project, ignored files included, for checks that write. */
export class ProjectCopy {
  /** The source files that no check has rewritten so far, relative to the project. */
  private readonly unchanged = new Set<string>();

  private constructor(
    private readonly original: string,
    readonly path: string,
  ) {}

  /** It is named like a cache of checks, so that it is removed with those if this process is killed. */
  static async create(original: string, dataFolder: string, signal: AbortSignal): Promise<ProjectCopy> {
    const scratch = join(await realpath(dataFolder), 'scratch');
    await mkdir(scratch, { recursive: true, mode: 0o700 });
    const parent = await mkdtemp(join(scratch, `${CACHE_PREFIX}init-`));
    const copy = new ProjectCopy(original, join(parent, basename(original)));
    try {
      await copy.fill(signal);
      return copy;
    } catch (error) {
      await copy.remove();
      throw error;
    }
  }

  /** The source files that were changed or deleted in the copy since the last call. */
  async takeRewritten(): Promise<string[]> {
    const rewritten: string[] = [];
    for (const path of this.unchanged) {
      const read = (root: string): Promise<Buffer | undefined> =>
        readFile(join(root, path)).catch(() => undefined);
      const [before, after] = await Promise.all([read(this.original), read(this.path)]);
      if (before && !after?.equals(before)) rewritten.push(path);
    }
    for (const path of rewritten) this.unchanged.delete(path);
    return rewritten.sort();
  }

  /** What cannot be removed now, such as a read-only folder, must not fail the command. */
  async remove(): Promise<void> {
    await rm(dirname(this.path), { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }

  private async fill(signal: AbortSignal): Promise<void> {
    let bytes = 0;
    const filter = async (source: string): Promise<boolean> => {
      signal.throwIfAborted();
      // Cargo's output is large, and it builds the project again at a new path anyway.
      if (basename(source) === 'target' && existsSync(join(source, '.rustc_info.json'))) return false;
      const stats = await lstat(source);
      if (!stats.isFile()) return stats.isDirectory() || stats.isSymbolicLink();
      bytes += stats.size;
      if (bytes > MAX_GB * 1024 ** 3) throw new Error(`it is larger than ${MAX_GB} GB`);
      const path = pathWithin(this.original, source) ?? '';
      if (SOURCE_FILE.test(path) && !GENERATED.test(path)) this.unchanged.add(path);
      return true;
    };
    const exact = { preserveTimestamps: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    await cp(this.original, this.path, { ...exact, recursive: true, filter });
  }
}
