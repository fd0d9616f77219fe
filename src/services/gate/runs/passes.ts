import { existsSync } from 'node:fs';
import type { Run } from '../../../shared/gate';
import { pathWithin } from '../../platform/files/paths';
import { Serial } from '../../platform/serial';
import type { Trees } from '../guard/trees';
import { ChangeBatches, type WatchFolder } from './change-batches';
import type { Records } from './records';
import type { Rounds } from './rounds';
import { compared, hasStoredPass, uncompared } from './since-pass';

interface Comparison {
  readonly updatedAt: number;
  readonly result: Promise<Run>;
}

interface WatchedFolder {
  readonly batches: ChangeBatches;
  /** By the id of the run. */
  readonly comparisons: Map<string, Comparison>;
}

/**
 * Compares runs whose checks passed with the current files. In a watched folder, a result is cached until a file
 * changes. It is then invalidated but not recomputed, so a run that nobody asks about again costs no further scan.
 */
export class Passes {
  private readonly folders = new Map<string, WatchedFolder>();
  private readonly scans = new Serial();
  private disposed = false;

  constructor(
    private readonly records: Records,
    private readonly rounds: Rounds,
    private readonly trees: Trees,
    private readonly onDropped: (runId: string) => void,
    private readonly watch?: WatchFolder,
  ) {}

  async compare(run: Run, { fresh = false } = {}): Promise<Run> {
    if (run.status === 'SUPERSEDED' || !hasStoredPass(run)) return run;
    const watched = this.watched(run.folder);
    const kept = watched?.comparisons.get(run.id);
    if (kept?.updatedAt === run.updatedAt && !fresh) return kept.result;

    const result = this.scans.run(() => this.scan(run, watched?.batches));
    watched?.comparisons.set(run.id, { updatedAt: run.updatedAt, result });
    // A fresh scan may find a change that no watcher reported, so notify the users of the cached result.
    if (kept && fresh) this.onDropped(run.id);
    return result;
  }

  compareNewest(runs: readonly Run[], limit: number): Promise<Run[]> {
    const older = new Set(runs.filter(({ status }) => status === 'FINISHED').slice(limit));
    return Promise.all(runs.map(async (run) => (older.has(run) ? run : this.compare(run))));
  }

  dispose(): void {
    this.disposed = true;
    for (const { batches } of this.folders.values()) batches.dispose();
    this.folders.clear();
  }

  private async scan(run: Run, batches?: ChangeBatches): Promise<Run> {
    const record = this.records.find(run.id);
    if (!record) return uncompared(run);
    if (!existsSync(run.folder)) return uncompared(run, 'Its folder no longer exists.');
    const start = performance.now();
    const inspection = await this.rounds.inspect(record);
    batches?.noteScan(performance.now() - start);
    return compared({ ...run, gate: record.gate }, inspection);
  }

  private watched(folder: string): WatchedFolder | undefined {
    if (!this.watch || this.disposed) return undefined;
    const watched = this.folders.get(folder) ?? {
      batches: new ChangeBatches(folder, this.watch, (paths) => this.dropAffected(folder, paths)),
      comparisons: new Map<string, Comparison>(),
    };
    this.folders.set(folder, watched);
    return watched;
  }

  private async dropAffected(folder: string, paths: readonly string[]): Promise<void> {
    const watched = this.folders.get(folder);
    if (!watched) return;
    const { batches, comparisons } = watched;
    if (comparisons.size === 0) {
      this.folders.delete(folder);
      return batches.dispose();
    }
    const affected: string[] = [];
    for (const [runId, { result }] of [...comparisons]) {
      // Wait for the run's pending scan first, so that scans never pile up.
      if (await result.then(() => this.affects(runId, paths)).catch(() => true)) affected.push(runId);
    }
    for (const runId of affected) comparisons.delete(runId);
    for (const runId of affected) this.onDropped(runId);
  }

  /** A file that the run ignores, such as a log that grows all day, must not cause a scan. */
  private async affects(runId: string, paths: readonly string[]): Promise<boolean> {
    const baseline = this.records.store.read(runId, 'baseline');
    if (!baseline) return false;
    const { folder, files, profilePath, tree } = baseline;
    const protectedFiles = new Map(files);
    for (const absolute of paths) {
      const path = pathWithin(folder, absolute);
      if (!path || absolute === profilePath || protectedFiles.has(path)) return true;
      if (await this.trees.covers(tree, path)) return true;
    }
    return false;
  }
}
