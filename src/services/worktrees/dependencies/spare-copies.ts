import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Worktree } from '../worktree-store';
import type { CopyStamps } from './copy-installed';

const RECURSIVE = { recursive: true, force: true } as const;

/**
 * Passes a removed worktree's installed packages on to the repository's next one, which then copies only the files
 * that differ. One is kept for each installed folder, and no two worktrees ever have the same.
 */
export class SpareCopies {
  constructor(private readonly root: string) {}

  /** Has `copy` fill a staging folder, which is the spare if there is one, and then moves that to `to`. */
  async install(
    worktree: Worktree,
    path: string,
    to: string,
    copy: (staging: string, stamps?: CopyStamps) => Promise<CopyStamps>,
  ): Promise<void> {
    const { spare, own, files, stampsFile } = this.locate(worktree, path);
    await rm(own, RECURSIVE);
    await mkdir(dirname(own), { recursive: true, mode: 0o700 });
    await rename(spare, own).catch(() => mkdir(own));
    try {
      const earlier = await readFile(stampsFile, 'utf8')
        .then((text) => JSON.parse(text) as CopyStamps)
        .catch(() => undefined);
      await writeFile(stampsFile, JSON.stringify(await copy(files, earlier)));
      await rename(files, to);
    } catch (error) {
      await rm(own, RECURSIVE).catch(() => undefined);
      throw error;
    }
  }

  /** Takes `folder`, a real folder that was installed at `path`. It stays where it is if there is a spare already. */
  async keep(worktree: Worktree, path: string, folder: string): Promise<void> {
    const { spare, own, files } = this.locate(worktree, path);
    await mkdir(dirname(spare), { recursive: true, mode: 0o700 });
    await rename(folder, files)
      .then(() => rename(own, spare))
      .catch(() => undefined);
  }

  forget({ name }: Worktree): Promise<void> {
    return rm(join(this.root, 'in-use', name), RECURSIVE);
  }

  async deleteOlderThan(time: number): Promise<void> {
    for (const name of await readdir(join(this.root, 'spare')).catch(() => [])) {
      const spare = join(this.root, 'spare', name);
      const keptAt = (await stat(spare).catch(() => undefined))?.mtimeMs ?? Infinity;
      if (keptAt >= time) continue;
      // Renamed first, so that no worktree takes one that is being deleted.
      const old = `${spare.replace(/\.old$/, '')}.old`;
      await rename(spare, old).catch(() => undefined);
      await rm(old, RECURSIVE);
    }
  }

  private locate(
    { name, repository }: Worktree,
    path: string,
  ): Record<'spare' | 'own' | 'files' | 'stampsFile', string> {
    const key = createHash('sha256').update(join(repository, path)).digest('hex').slice(0, 12);
    const own = join(this.root, 'in-use', name, key);
    const spare = join(this.root, 'spare', key);
    return { spare, own, files: join(own, 'files'), stampsFile: join(own, 'stamps.json') };
  }
}
