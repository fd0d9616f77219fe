import type { Database } from '../../platform/database/database';
import { Emitter } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { GroupRecord } from './group-record';

/** Stores groups of attempts for all Codex homes. Other processes write them too, so nothing is cached. */
export class GroupStore {
  private readonly written = new Emitter<string>();

  /** Fires with a group's id when this process has changed it. */
  readonly onWrite = this.written.event;

  constructor(private readonly database: Database) {}

  /** Newest first. */
  all(): GroupRecord[] {
    return this.database.selectJson('SELECT body FROM attempt_groups ORDER BY rowid DESC');
  }

  /** Newest first: the groups whose losing attempts are not yet abandoned. */
  open(): GroupRecord[] {
    return this.database.selectJson('SELECT body FROM attempt_groups WHERE is_open ORDER BY rowid DESC');
  }

  isOpen(id: string): boolean {
    return !!this.database.prepare('SELECT is_open FROM attempt_groups WHERE id = ?').pluck().get(id);
  }

  find(id: string): GroupRecord | undefined {
    return this.database.selectJson<GroupRecord>('SELECT body FROM attempt_groups WHERE id = ?', id)[0];
  }

  require(id: string): GroupRecord {
    const record = this.find(id);
    if (record) return record;
    throw new InputError(`There are no attempts with the id ${id}.`);
  }

  add(record: GroupRecord): void {
    const sql = 'INSERT INTO attempt_groups (id, is_open, body) VALUES (?, 1, ?)';
    this.database.prepare(sql).run(record.id, JSON.stringify(record));
    this.written.fire(record.id);
  }

  update(id: string, change: (record: GroupRecord) => GroupRecord): GroupRecord {
    const changed = this.database.atomically(() => {
      const record = { ...change(this.require(id)), updatedAt: Date.now() };
      this.database
        .prepare('UPDATE attempt_groups SET body = ? WHERE id = ?')
        .run(JSON.stringify(record), id);
      return record;
    });
    this.written.fire(id);
    return changed;
  }

  /** Tells nobody, since it follows a change to a run that everybody hears of. */
  saveSeconds(id: string, { seconds, isCounting }: { seconds: number; isCounting: boolean }): void {
    const sql = `UPDATE attempt_groups SET body = json_set(body, '$.seconds', ?, '$.countedAt', ?) WHERE id = ?`;
    this.database.writeOrDefer(() =>
      this.database.prepare(sql).run(seconds, isCounting ? Date.now() : null, id),
    );
  }

  close(id: string): void {
    this.database.prepare('UPDATE attempt_groups SET is_open = 0 WHERE id = ?').run(id);
    this.written.fire(id);
  }
}
