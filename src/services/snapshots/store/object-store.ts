import { hash } from 'node:crypto';
import { markDamaged } from '../../platform/database/damaged-folder';
import type { Database } from '../../platform/database/database';
import type { Statement } from '../../platform/database/statement';
import { damagedDatabaseError } from '../../platform/database/storage-error';
import type { BlobId } from '../types';
import { buildPack, decompressPack, PACK_BYTES, type Pack } from './packs';

/** Ids are random, so each commit rewrites much of their index. Few large commits are much faster. */
const BATCH_BYTES = 32 * 1024 * 1024;
const CACHED_PACKS = 32;
const READ_BYTES = 4 * 1024 * 1024;

export class MissingContentError extends Error {
  constructor(id: BlobId) {
    super(`The snapshot store no longer holds ${id}.`);
  }
}

export function hashContent(content: Uint8Array | string): BlobId {
  return hash('sha256', content, 'hex');
}

export function objectKey(id: BlobId): Buffer {
  return Buffer.from(id, 'hex');
}

/** Content-addressed storage. Each thread has its own instance, with its own write batch and pack cache. */
export class ObjectStore {
  /** The objects for the next pack. It is compressed as soon as it is full, so that their buffers are freed early. */
  private readonly loose = new Map<BlobId, Uint8Array>();
  private looseBytes = 0;
  /** The packs for the next commit. */
  private batch = { packs: [] as Pack[], ids: new Set<BlobId>(), bytes: 0 };
  /** Decompressed packs by id, the least recently used first. */
  private readonly packs = new Map<number, Buffer>();
  private readonly locate: Statement<[Buffer], { pack: number; start: number; size: number }>;
  private readonly selectPack: Statement<[number], { data: Buffer; size: number }>;
  private readonly insertPack: Statement<[number, number, Buffer]>;
  private readonly insertObject: Statement<[Buffer, number | bigint, number, number]>;
  private readonly recordWrite: Statement<[BlobId, number]>;

  constructor(private readonly database: Database) {
    this.locate = database.prepare('SELECT pack, start, size FROM objects WHERE id = ?');
    this.selectPack = database.prepare('SELECT data, size FROM packs WHERE id = ?');
    this.insertPack = database.prepare('INSERT INTO packs (stored_at, size, data) VALUES (?, ?, ?)');
    this.insertObject = database.prepare('INSERT OR IGNORE INTO objects VALUES (?, ?, ?, ?)');
    this.recordWrite = database.prepare('INSERT OR REPLACE INTO writes VALUES (?, ?)');
  }

  has(id: BlobId): boolean {
    return this.locate.get(objectKey(id)) !== undefined;
  }

  /** A view into a cached pack, which the caller must not change. */
  find(id: BlobId): Buffer | undefined {
    let missingPack: number | undefined;
    for (;;) {
      const location = this.locate.get(objectKey(id));
      if (!location || location.pack === missingPack) return undefined;
      const pack = this.unpack(location.pack);
      if (pack) return pack.subarray(location.start, location.start + location.size);
      // Garbage collection has just moved the object to another pack, so locate it again.
      missingPack = location.pack;
    }
  }

  read(id: BlobId): Buffer {
    const bytes = this.find(id);
    if (!bytes) throw new MissingContentError(id);
    return bytes;
  }

  /** Reads the first of `ids`, and more until `READ_BYTES` is reached, concatenated in a new buffer. */
  readBatch(ids: readonly BlobId[]): { bytes: Uint8Array; sizes: number[] } {
    const parts: Buffer[] = [];
    let total = 0;
    // One read lock for all of the look-ups.
    this.database.atomically(() => {
      for (const id of ids) {
        if (total >= READ_BYTES) break;
        const part = this.read(id);
        parts.push(part);
        total += part.length;
      }
    }, 'deferred');
    const bytes = new Uint8Array(total);
    parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
    return { bytes, sizes: parts.map(({ length }) => length) };
  }

  /** Stores at once. The row in `writes` protects the content from garbage collection, even if already stored. */
  write(bytes: Uint8Array): BlobId {
    const id = hashContent(bytes);
    this.database.atomically(() => {
      this.recordWrite.run(id, Date.now());
      this.add(bytes, id);
      this.flush();
    });
    return id;
  }

  /** Stores by the next `flush` at the latest. */
  add(bytes: Uint8Array, id = hashContent(bytes)): BlobId {
    if (this.loose.has(id) || this.batch.ids.has(id)) return id;
    if (this.looseBytes + bytes.length > PACK_BYTES) this.sealPack();
    this.loose.set(id, bytes);
    this.looseBytes += bytes.length;
    if (this.batch.bytes + this.looseBytes >= BATCH_BYTES) this.flush();
    return id;
  }

  flush(): void {
    this.sealPack();
    const { packs } = this.batch;
    this.batch = { packs: [], ids: new Set(), bytes: 0 };
    if (packs.length === 0) return;
    this.database.atomically(() => {
      for (const { members, size, data } of packs) {
        const pack = this.insertPack.run(Date.now(), size, data).lastInsertRowid;
        for (const member of members)
          this.insertObject.run(objectKey(member.id), pack, member.start, member.size);
      }
    });
  }

  unpack(id: number): Buffer | undefined {
    let content = this.packs.get(id);
    if (!content) {
      const row = this.selectPack.get(id);
      if (!row) return undefined;
      content = decompressPack(row.data, row.size);
    }
    if (!content) {
      markDamaged(this.database.name);
      throw damagedDatabaseError(this.database.name);
    }
    this.packs.delete(id);
    if (content.length <= 4 * PACK_BYTES) this.packs.set(id, content);
    const [oldest] = this.packs.keys();
    if (this.packs.size > CACHED_PACKS && oldest !== undefined) this.packs.delete(oldest);
    return content;
  }

  /** Compresses the loose objects into a pack outside the write lock, so that other writers wait only for inserts. */
  private sealPack(): void {
    let fresh = [...this.loose];
    this.loose.clear();
    this.looseBytes = 0;
    // One read lock for all of the look-ups.
    this.database.atomically(() => (fresh = fresh.filter(([id]) => !this.has(id))), 'deferred');
    if (fresh.length === 0) return;
    const pack = buildPack(fresh);
    this.batch.packs.push(pack);
    this.batch.bytes += pack.size;
    for (const [id] of fresh) this.batch.ids.add(id);
  }
}
