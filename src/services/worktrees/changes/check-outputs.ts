import { join } from 'node:path';
import { lstatIfExists } from '../../platform/files/if-exists';
import { pathWithin } from '../../platform/files/paths';
import type { Git } from '../../platform/git/git';
import { listUntracked } from '../../platform/git/trees';
import type { CheckOutput, Worktree, WorktreeStore } from '../worktree-store';

/** Returns the paths of the test reports that a folder's profiles name, relative to that folder. */
export type FindReports = (folder: string) => Promise<readonly string[]>;

/** Tracks the files in a worktree that checks wrote, which are never applied. */
export class CheckOutputs {
  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly findReports: FindReports,
  ) {}

  /** Returns paths relative to the worktree's root. */
  async list({ path: root, folder, origin, outputs = [] }: Worktree): Promise<Set<string>> {
    const reports = [...(await this.findReports(folder)), ...(await this.findReports(origin))];
    const found = new Set(reports.flatMap((report) => pathWithin(root, join(folder, report)) ?? []));
    for (const { path, stamp } of outputs) if (!stamp || stamp === fileStamp(root, path)) found.add(path);
    return found;
  }

  /** Registers the reports of a profile that may be stored elsewhere. The paths are relative to `folder`. */
  addReports(folder: string, reports: readonly string[]): void {
    const root = this.store.containing(folder)?.path;
    if (!root) return;
    const paths = reports.flatMap((report) => pathWithin(root, join(folder, report)) ?? []);
    const outputs = paths.map((path) => ({ path }));
    this.add(root, outputs);
  }

  /** Records the files that the checks create. An existing file is no output, even if a formatter rewrites it. */
  async recordDuring<T>(folder: string, runChecks: () => Promise<T>): Promise<T> {
    const worktree = this.store.containing(folder);
    const untracked = worktree && (await listUntracked(this.git, worktree.path).catch(() => undefined));
    if (!worktree || !untracked) return runChecks();
    const { path: root, outputs = [] } = worktree;
    const existing = new Set(untracked);
    const before = new Map<string, string | undefined>();
    for (const { path, stamp } of outputs) if (stamp) before.set(path, fileStamp(root, path));
    try {
      return await runChecks();
    } finally {
      const untrackedNow = await listUntracked(this.git, root).catch(() => []);
      const created = untrackedNow.filter((path) => !existing.has(path));
      const written: CheckOutput[] = [];
      for (const path of new Set([...created, ...before.keys()])) {
        const stamp = fileStamp(root, path);
        if (stamp && stamp !== before.get(path)) written.push({ path, stamp });
      }
      this.add(root, written);
    }
  }

  private add(root: string, added: readonly CheckOutput[]): void {
    const worktree = this.store.containing(root);
    if (!worktree || added.length === 0) return;
    const outputs = new Map(worktree.outputs?.map((output) => [output.path, output]));
    for (const output of added)
      if (!outputs.has(output.path) || outputs.get(output.path)?.stamp) outputs.set(output.path, output);
    this.store.update(worktree.name, { outputs: [...outputs.values()] });
  }
}

function fileStamp(root: string, path: string): string | undefined {
  const stats = lstatIfExists(join(root, path));
  return stats && `${stats.size} ${stats.mtimeMs}`;
}
