import { DEFAULT_ACCOUNT, type Account, type AutoSwitch, type SwitchRules } from '../../../shared/accounts';
import type { Database } from '../../platform/database/database';

export const DEFAULT_SWITCH_RULES: SwitchRules = { member: true, priority: 0, thresholdPercent: 0 };

const DEFAULT_RECORD: AccountRecord = {
  id: DEFAULT_ACCOUNT,
  kind: 'default',
  name: '',
  signedOut: false,
  revision: 0,
  rules: DEFAULT_SWITCH_RULES,
};

const INITIAL_CHOICE: AccountChoice = {
  activeId: DEFAULT_ACCOUNT,
  automatic: false,
  manualChoices: 0,
  autoSwitch: { enabled: false, onExhaustion: true, thresholdPercent: 0, mode: 'sequential' },
};

export interface Exhaustion {
  /** When a turn hit the usage limit, in epoch milliseconds. */
  readonly at: number;
  /** The lowest remaining quota that has been read since then. */
  readonly lowestPercent?: number;
}

/** Stored as JSON, and never holds a key or a token. If `name` is empty, the login's email address is shown. */
export interface AccountRecord extends Omit<Account, 'exhausted'> {
  /** Incremented when the credentials or the provider change, which requires a new app-server process. */
  readonly revision: number;
  /** A key was put in the editor's secret storage. */
  readonly hasKey?: boolean;
  /** The ChatGPT workspace. One email address can have several, each with its own quota. */
  readonly workspaceId?: string;
  readonly exhaustion?: Exhaustion;
}

export interface AccountChoice {
  readonly activeId: string;
  readonly automatic: boolean;
  /** Counts the user's selections, so that an automatic switch that began before one can be dropped. */
  readonly manualChoices: number;
  readonly autoSwitch: AutoSwitch;
}

export class AccountStore {
  constructor(
    private readonly database: Database,
    private readonly home: string,
  ) {}

  /** The default account, then the others, oldest first. */
  all(): AccountRecord[] {
    const sql = 'SELECT body FROM accounts WHERE home = ? ORDER BY id <> ?, rowid';
    const records = this.database.selectJson<AccountRecord>(sql, this.home, DEFAULT_ACCOUNT);
    return records[0]?.id === DEFAULT_ACCOUNT ? records : [DEFAULT_RECORD, ...records];
  }

  put(record: AccountRecord): void {
    const sql = `INSERT INTO accounts (home, id, body) VALUES (?, ?, ?)
                 ON CONFLICT (home, id) DO UPDATE SET body = excluded.body`;
    this.database.prepare(sql).run(this.home, record.id, JSON.stringify(record));
  }

  remove(id: string): void {
    this.database.prepare('DELETE FROM accounts WHERE home = ? AND id = ?').run(this.home, id);
    const sql = 'DELETE FROM conversation_accounts WHERE home = ? AND account_id = ?';
    this.database.prepare(sql).run(this.home, id);
  }

  choice(): AccountChoice {
    const sql = 'SELECT body FROM account_choices WHERE home = ?';
    return this.database.selectJson<AccountChoice>(sql, this.home)[0] ?? INITIAL_CHOICE;
  }

  putChoice(choice: AccountChoice): void {
    const sql = 'INSERT OR REPLACE INTO account_choices (home, body) VALUES (?, ?)';
    this.database.prepare(sql).run(this.home, JSON.stringify(choice));
  }

  accountOf(conversationId: string): string | undefined {
    const sql = 'SELECT account_id FROM conversation_accounts WHERE home = ? AND conversation_id = ?';
    return this.database.prepare<string[], string>(sql).pluck().get(this.home, conversationId);
  }

  assign(conversationId: string, accountId: string, now: number): void {
    const sql = `INSERT OR REPLACE INTO conversation_accounts (home, conversation_id, account_id, used_at)
                 VALUES (?, ?, ?, ?)`;
    this.database.prepare(sql).run(this.home, conversationId, accountId, now);
  }

  assignAll(accountId: string): void {
    const sql = 'UPDATE conversation_accounts SET account_id = ? WHERE home = ?';
    this.database.prepare(sql).run(accountId, this.home);
  }

  /** How many conversations have used each account at or after `since`. */
  loads(since: number): Map<string, number> {
    const sql = `SELECT account_id, count(*) FROM conversation_accounts
                 WHERE home = ? AND used_at >= ? GROUP BY account_id`;
    const rows = this.database.prepare<[string, number], [string, number]>(sql).raw().all(this.home, since);
    return new Map(rows);
  }

  atomically<T>(work: () => T): T {
    return this.database.atomically(work);
  }
}
