import type { ScheduleConfig, ScheduleRun } from '../../../shared/schedules';
import type { Database } from '../../platform/database/database';

const KEPT_RUNS = 100;

export interface ScheduleRecord extends ScheduleConfig {
  readonly id: string;
  readonly paused: boolean;
  /** Epoch milliseconds. The slots up to this time have run or were skipped. */
  readonly since: number;
  readonly problem?: string;
}

/** The schedules of one Codex home, and their runs. */
export class ScheduleStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  /** Oldest first. */
  all(): ScheduleRecord[] {
    return this.bodies('schedules WHERE home = ? ORDER BY rowid', this.home);
  }

  /** Those of every Codex home. */
  inAnyHome(): ScheduleRecord[] {
    return this.bodies('schedules');
  }

  get(id: string): ScheduleRecord | undefined {
    return this.bodies<ScheduleRecord>('schedules WHERE home = ? AND id = ?', this.home, id)[0];
  }

  put(record: ScheduleRecord): void {
    this.database
      .prepare('INSERT INTO schedules VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body')
      .run(record.id, this.home, JSON.stringify(record));
  }

  /** Does nothing if the schedule is gone. */
  update(id: string, changes: Partial<ScheduleRecord>): void {
    const record = this.get(id);
    if (record) this.put({ ...record, ...changes });
  }

  remove(id: string): void {
    this.database.prepare('DELETE FROM schedules WHERE id = ?').run(id);
  }

  /** Newest first. */
  runs(scheduleId: string, limit = KEPT_RUNS): ScheduleRun[] {
    return this.bodies('schedule_runs WHERE schedule_id = ? ORDER BY rowid DESC LIMIT ?', scheduleId, limit);
  }

  /** Only the newest run can be open, since runs never overlap. */
  openRun(scheduleId: string): ScheduleRun | undefined {
    return this.runs(scheduleId, 1).find(({ status }) => status === 'running');
  }

  /** The entries that ended with their gated run unfinished, so that a person may have gone on with it. */
  unfinishedGatedRuns(runId?: string): (ScheduleRun & { readonly runId: string })[] {
    const source = `schedule_runs WHERE schedule_id IN (SELECT id FROM schedules WHERE home = ?)
      AND body ->> 'status' NOT IN ('running', 'done') AND body ->> 'isAbandoned' IS NULL AND body ->> 'runId'`;
    return this.bodies(`${source} ${runId ? '= ?' : 'IS NOT NULL'}`, this.home, ...(runId ? [runId] : []));
  }

  /** The entry of the ended job that made this conversation, unless that was a gated run. */
  endedPlainJob(conversationId: string): ScheduleRun | undefined {
    const source = `schedule_runs
      WHERE schedule_id IN (SELECT id FROM schedules WHERE home = ? AND body ->> '$.target.kind' = 'work')
      AND body ->> 'conversationId' = ? AND body ->> 'status' <> 'running' AND body ->> 'runId' IS NULL`;
    return this.bodies<ScheduleRun>(source, this.home, conversationId)[0];
  }

  addRun(scheduleId: string, run: ScheduleRun): void {
    this.database
      .prepare('INSERT INTO schedule_runs VALUES (?, ?, ?)')
      .run(run.id, scheduleId, JSON.stringify(run));
    const old = 'SELECT id FROM schedule_runs WHERE schedule_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?';
    this.database.prepare(`DELETE FROM schedule_runs WHERE id IN (${old})`).run(scheduleId, KEPT_RUNS);
  }

  updateRun(id: string, changes: Partial<ScheduleRun>): void {
    const [run] = this.bodies<ScheduleRun>('schedule_runs WHERE id = ?', id);
    const body = JSON.stringify({ ...run, ...changes });
    this.database.prepare('UPDATE schedule_runs SET body = ? WHERE id = ?').run(body, id);
  }

  atomically<T>(action: () => T): T {
    return this.database.atomically(action);
  }

  private bodies<T>(source: string, ...values: (string | number)[]): T[] {
    return this.database.selectJson(`SELECT body FROM ${source}`, ...values);
  }
}
