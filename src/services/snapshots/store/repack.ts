import type { Database } from '../../platform/database/database';
import type { ObjectStore } from './object-store';
import { compressPack } from './packs';

interface SparsePack {
  readonly id: number;
  readonly storedAt: number;
  /** The ids of its objects in hex, joined by commas. */
  readonly members: string | null;
}

/** Rewrites each pack that holds dropped content. Each has its own transaction, so other writers are not starved. */
export function repack(database: Database, objects: ObjectStore): void {
  const sparse = database.prepare<[], SparsePack>(
    `SELECT id, stored_at AS storedAt, members FROM packs
     LEFT JOIN (SELECT pack, sum(size) AS used, group_concat(hex(id)) AS members FROM objects GROUP BY pack)
       ON pack = id
     WHERE used IS NULL OR used < size`,
  );
  const locate = database.prepare<[Buffer, number], { id: Buffer; start: number; size: number }>(
    'SELECT id, start, size FROM objects WHERE id = ? AND pack = ?',
  );
  const insert = database.prepare('INSERT INTO packs (stored_at, size, data) VALUES (?, ?, ?)');
  const move = database.prepare('UPDATE objects SET pack = ?, start = ? WHERE id = ?');
  const remove = database.prepare('DELETE FROM packs WHERE id = ?');

  const rewrite = ({ id, storedAt, members }: SparsePack): void => {
    // Locate the objects again: another process may be collecting garbage too.
    const kept = (members?.split(',') ?? []).flatMap((hex) => locate.get(Buffer.from(hex, 'hex'), id) ?? []);
    const old = kept.length > 0 ? objects.unpack(id) : undefined;
    if (old) {
      kept.sort((a, b) => a.start - b.start);
      const content = Buffer.concat(kept.map(({ start, size }) => old.subarray(start, start + size)));
      const pack = insert.run(storedAt, content.length, compressPack(content)).lastInsertRowid;
      let start = 0;
      for (const object of kept) {
        move.run(pack, start, object.id);
        start += object.size;
      }
    }
    remove.run(id);
  };
  for (const pack of sparse.all()) database.atomically(() => rewrite(pack));
}
