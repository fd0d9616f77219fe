import type { Run } from '../../shared/runs';
import { Storage } from '../platform/database/storage';
import type { DataFolder } from '../platform/files/data-folder';
import { isSameFolder } from '../platform/files/paths';
import type { Log } from '../platform/log';
import { snapshotDatabaseFile } from '../snapshots';
import type { RunRecord } from './runs/state/run-record';
import { RunStore, type StoredRunRow } from './runs/state/run-store';

export type CurrentRun = Pick<Run, 'id' | 'status' | 'folder' | 'profile'>;

/**
 * Of the runs that worked in the folder itself, and not in a worktree: a person's open one, else their newest, else
 * the newest of all. This is a bundle of its own, far smaller than the services.
 */
export function currentRunIn(folder: string, data: DataFolder, log: Log): CurrentRun | undefined {
  const storage = new Storage(data, snapshotDatabaseFile(data.snapshots), log);
  try {
    const store = new RunStore(storage.database);
    const rows = store.all();
    const roots = [...new Set(rows.map(({ root }) => root))].filter((root) => isSameFolder(root, folder));
    function first(among: StoredRunRow[], fits: (run: RunRecord) => boolean): RunRecord | undefined {
      for (const { id, root } of among) {
        const run = roots.includes(root) && store.read(id, 'record');
        if (run && fits(run)) return run;
      }
      return undefined;
    }
    const isByPerson = ({ startedBy }: RunRecord): boolean => startedBy === undefined;
    return first(store.open(), isByPerson) ?? first(rows, isByPerson) ?? first(rows, () => true);
  } finally {
    storage.dispose();
  }
}
