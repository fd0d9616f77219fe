import type { TokenCounts } from '../../shared/usage';
import type { Database } from '../platform/database/database';

/** The tokens that a turn used on one day and at one rate. The cost is computed on reading, from current prices. */
export interface UsageRecord extends TokenCounts {
  readonly conversationId: string;
  readonly turnId: string;
  /** The local date, as `2026-12-31`. */
  readonly day: string;
  readonly accountId: string;
  /** The account's name at the time, kept so that reports can name a removed account. */
  readonly accountName: string;
  readonly model: string;
  readonly fast: boolean;
  /** The fast-mode price multiplier at the time of sending. It is 1 at standard speed. */
  readonly multiplier: number;
  /** The requests were long enough for a higher price. */
  readonly long: boolean;
}

type Row = Omit<UsageRecord, 'fast' | 'long'> & { readonly fast: number; readonly long: number };

/** The usage of one Codex home. */
export class UsageStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  add(record: UsageRecord): void {
    const write = this.database.prepare(`
      INSERT INTO usage
        (home, conversation_id, turn_id, day, account_id, account_name, model, fast, multiplier, long,
         input, cached_input, cache_write, output)
      VALUES
        (@home, @conversationId, @turnId, @day, @accountId, @accountName, @model, @fast, @multiplier, @long,
         @input, @cachedInput, @cacheWrite, @output)
      ON CONFLICT DO UPDATE SET
        input = input + @input, cached_input = cached_input + @cachedInput,
        cache_write = cache_write + @cacheWrite, output = output + @output`);
    const row = { ...record, home: this.home, fast: Number(record.fast), long: Number(record.long) };
    this.database.writeOrDefer(() => write.run(row));
  }

  forConversation(conversationId: string): UsageRecord[] {
    return this.select('conversation_id = ?', conversationId);
  }

  since(day: string): UsageRecord[] {
    return this.select('day >= ? ORDER BY day, rowid', day);
  }

  private select(condition: string, value: string): UsageRecord[] {
    const read = this.database.prepare<[string, string], Row>(`
      SELECT conversation_id AS conversationId, turn_id AS turnId, day, account_id AS accountId,
        account_name AS accountName, model, fast, multiplier, long,
        input, cached_input AS cachedInput, cache_write AS cacheWrite, output
      FROM usage WHERE home = ? AND ${condition}`);
    return read.all(this.home, value).map((row) => ({ ...row, fast: row.fast === 1, long: row.long === 1 }));
  }
}
