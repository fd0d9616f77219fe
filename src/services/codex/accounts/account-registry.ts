import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_ACCOUNT, type Account, type AccountsState } from '../../../shared/accounts';
import { Emitter } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { AccountChoice, AccountRecord, AccountStore } from './account-store';

/** This process's cache of the stored accounts. A change fires `onChange` and notifies the other processes. */
export class AccountRegistry {
  private readonly changed = new Emitter<AccountsState>();
  private cached: { readonly records: readonly AccountRecord[]; readonly choice: AccountChoice };

  readonly onChange = this.changed.event;

  constructor(
    private readonly store: AccountStore,
    private readonly available: boolean,
    private readonly notifyPeers: () => void,
  ) {
    this.cached = this.read();
  }

  get records(): readonly AccountRecord[] {
    return this.cached.records;
  }

  get choice(): AccountChoice {
    return this.cached.choice;
  }

  get state(): AccountsState {
    const { activeId, automatic, autoSwitch } = this.choice;
    const accounts = this.records.map(toAccount);
    return { available: this.available, accounts, activeId, automatic, autoSwitch };
  }

  find(id: string): AccountRecord | undefined {
    return this.records.find((record) => record.id === id);
  }

  require(id: string): AccountRecord {
    const record = this.find(id);
    if (!record) throw new InputError('That account no longer exists.');
    return record;
  }

  checkAvailable(): void {
    if (this.available) return;
    throw new InputError(
      'The server at wheelhouse.codex.endpoint has its own login. Clear it to use accounts.',
    );
  }

  /** Does nothing if the account has been removed. */
  update(id: string, change: (record: AccountRecord) => Partial<AccountRecord>): void {
    this.write((store) => {
      const record = store.all().find((each) => each.id === id);
      if (record) store.put({ ...record, ...change(record) });
    });
  }

  /** Runs `work` in one transaction. It must read from `store`, since another process may have outdated the cache. */
  write(work: (store: AccountStore) => void): void {
    this.checkAvailable();
    this.store.atomically(() => work(this.store));
    if (this.reload()) this.notifyPeers();
  }

  /** Returns whether anything changed. */
  reload(): boolean {
    const cached = this.read();
    if (isDeepStrictEqual(cached, this.cached)) return false;
    this.cached = cached;
    this.changed.fire(this.state);
    return true;
  }

  private read(): AccountRegistry['cached'] {
    const [records, choice] = [this.store.all(), this.store.choice()];
    if (this.available) return { records, choice };
    const autoSwitch = { ...choice.autoSwitch, enabled: false };
    const defaultOnly = { ...choice, activeId: DEFAULT_ACCOUNT, automatic: false, autoSwitch };
    return { records: records.slice(0, 1), choice: defaultOnly };
  }
}

export function accountName({ name, chatGpt, kind }: AccountRecord): string {
  return name || chatGpt?.email || (kind === 'default' ? 'Default' : 'ChatGPT');
}

export function toAccount(record: AccountRecord): Account {
  const { id, kind, chatGpt, signedOut, provider, quota, quotaError, rules } = record;
  const name = accountName(record);
  const exhausted = record.exhaustion !== undefined;
  return { id, kind, name, chatGpt, signedOut, provider, quota, quotaError, exhausted, rules };
}
