import type { Database } from '../../platform/database/database';
import type { SnapshotLimits } from '../limits';
import type { BlobId, GcRoots, Snapshot } from '../types';
import { objectKey, type ObjectStore } from './object-store';
import { ReachableSet } from './reachable-set';
import { repack } from './repack';
import { bytesInUse } from './snapshot-database';

/** A folder that has had no snapshot for this long loses its latest one. */
const RECENT_MS = 30 * 24 * 60 * 60_000;
/** Roughly what an object costs in the index and the stat cache. */
const OVERHEAD_BYTES = 120;

export function collectGarbage(
  database: Database,
  objects: ObjectStore,
  roots: GcRoots,
  limits: SnapshotLimits,
): void {
  // Take the write lock, so that no snapshot can commit between the marking and the sweep.
  database.atomically(() => {
    const graceStart = Date.now() - limits.graceMs;
    const live = markRoots(database, objects, roots, graceStart);
    markLatest(database, objects, live, limits.storeBytes);
    sweep(database, live, graceStart);
  });
  repack(database, objects);
  database.exec('PRAGMA incremental_vacuum');
  database.pragma('wal_checkpoint(TRUNCATE)');
}

function markRoots(database: Database, objects: ObjectStore, roots: GcRoots, since: number): ReachableSet {
  const taken = database.prepare<[number], Snapshot>('SELECT tree, rules FROM snapshots WHERE taken_at > ?');
  const written = database.prepare<[number], BlobId>('SELECT blob FROM writes WHERE written_at > ?').pluck();
  const live = new ReachableSet(objects);
  for (const snapshot of [...roots.snapshots, ...taken.all(since)]) live.addSnapshot(snapshot);
  for (const blob of [...roots.blobs, ...written.all(since)]) live.addBlob(blob);
  return live;
}

/** Keeping a folder's latest snapshot keeps its next one fast. The most recently used get the room first. */
function markLatest(database: Database, objects: ObjectStore, live: ReachableSet, storeBytes: number): void {
  const latest = database.prepare<[number], Snapshot>(
    `SELECT tree, rules FROM snapshots
     WHERE id IN (SELECT max(id) FROM snapshots GROUP BY folder) AND taken_at > ? ORDER BY id DESC`,
  );
  const packedSize = database
    .prepare<[Buffer], number>(
      `SELECT 1.0 * objects.size * length(data) / max(packs.size, 1)
       FROM objects JOIN packs ON packs.id = pack WHERE objects.id = ?`,
    )
    .pluck();
  // Measuring is slow, and needless while everything fits.
  const isFull = bytesInUse(database) > storeBytes;
  const measure = ({ all }: ReachableSet): number =>
    isFull ? [...all].reduce((sum, id) => sum + (packedSize.get(objectKey(id)) ?? 0) + OVERHEAD_BYTES, 0) : 0;

  let freeBytes = storeBytes - measure(live);
  for (const snapshot of latest.all(Date.now() - RECENT_MS)) {
    const extra = new ReachableSet(objects, live).addSnapshot(snapshot);
    const bytes = measure(extra);
    if (bytes > freeBytes) continue;
    freeBytes -= bytes;
    live.merge(extra);
  }
}

function sweep(database: Database, live: ReachableSet, graceStart: number): void {
  database.defineFunction('is_live', (id) => Number(live.all.has(id)));
  database.defineFunction('is_live_tree', (id) => Number(live.trees.has(id)));
  // Spare recent packs: they may belong to a snapshot that is still being taken.
  const dropped = database
    .prepare(
      `DELETE FROM objects
       WHERE NOT is_live(lower(hex(id))) AND pack IN (SELECT id FROM packs WHERE stored_at <= ?)`,
    )
    .run(graceStart);
  database.prepare('DELETE FROM writes WHERE written_at <= ?').run(graceStart);
  database.exec(`
    DELETE FROM stat_cache WHERE NOT is_live_tree(tree);
    DELETE FROM stat_cache WHERE folder NOT IN (SELECT folder FROM snapshots WHERE is_live_tree(tree));
    DELETE FROM snapshots WHERE NOT is_live_tree(tree) OR NOT is_live(rules);`);
  // The new count makes running scans verify the content that they have reused.
  if (dropped.changes > 0) database.exec('UPDATE collections SET count = count + 1');
  // Free the memory: SQLite keeps the functions registered above, and they keep these sets alive.
  live.all.clear();
  live.trees.clear();
  live.fileLists.clear();
}
