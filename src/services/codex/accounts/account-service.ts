import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  DEFAULT_ACCOUNT,
  type Account,
  type AccountsState,
  type AutoSwitch,
  type Provider,
  type SwitchRules,
} from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import { logout, type LoginPage } from '../protocol/account';
import type { Event } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { Log } from '../../platform/log';
import type { Codex } from '../setup/create-codex';
import { DEFAULT_RULES, type AccountRecord } from './account-store';
import type { Accounts, AccountSignIn, ProviderDraft } from './api';
import { signInToChatGpt } from './chatgpt-sign-in';
import { checkAutoSwitch, checkKey, checkName, checkProvider, checkRules } from './input';
import type { Keys } from './keys';
import type { Logins } from './logins';
import { nameOf, toAccount, type Roster } from './roster';
import type { Switcher } from './switcher';

export interface AccountParts {
  readonly codex: Codex;
  readonly roster: Roster;
  readonly keys: Keys;
  readonly logins: Logins;
  readonly switcher: Switcher;
  readonly log: Log;
}

export class AccountService implements Accounts {
  private readonly roster: Roster;

  readonly onChange: Event<AccountsState>;

  constructor(private readonly parts: AccountParts) {
    this.roster = parts.roster;
    this.onChange = parts.roster.onChange;
  }

  get state(): AccountsState {
    return this.roster.state;
  }

  choose(id: string): void {
    this.roster.write((store) => {
      if (!store.all().some((record) => record.id === id))
        throw new InputError('That account no longer exists.');
      const choice = store.choice();
      store.putChoice({ ...choice, activeId: id, automatic: false, manualChoices: choice.manualChoices + 1 });
      store.assignAll(id);
    });
  }

  async refresh(): Promise<void> {
    const { codex, switcher } = this.parts;
    const ids = this.state.available ? this.roster.records.map(({ id }) => id) : [];
    await Promise.all([switcher.weigh(ids), codex.setup.refreshModels()]);
  }

  async signIn(page: LoginPage, id?: string): Promise<AccountSignIn> {
    this.roster.checkAvailable();
    if (id) this.requireKind(id, 'chatgpt');
    return signInToChatGpt(this.roster, this.parts.logins, page, id);
  }

  async saveApiKey({ id, name, key }: Parameters<Accounts['saveApiKey']>[0]): Promise<Account> {
    if (key.trim() === '') throw new InputError('The key is empty.');
    return this.save('apiKey', { id, name, key });
  }

  async saveProvider({ id, name, key, ...provider }: ProviderDraft): Promise<Account> {
    return this.save('provider', { id, name, key }, checkProvider(provider));
  }

  async keyOf(id: string): Promise<string | undefined> {
    return this.parts.keys.of(this.roster.require(id));
  }

  rename(id: string, name: string): void {
    const free = this.freeName(name, this.roster.require(id).id);
    this.roster.update(id, () => ({ name: free }));
  }

  async signOut(id: string): Promise<void> {
    if (id === DEFAULT_ACCOUNT) return this.parts.codex.signIn.signOut();
    await this.forgetCredentials(this.roster.require(id));
    this.roster.update(id, ({ revision, hasKey, provider, signedOut }) => ({
      // A provider stays usable if it never had a stored key, or if it reads its key from a variable.
      signedOut: provider ? signedOut || (hasKey === true && !provider.keyVariable) : true,
      hasKey: false,
      revision: revision + 1,
      quota: undefined,
      quotaError: undefined,
      exhaustion: undefined,
    }));
  }

  async remove(id: string): Promise<void> {
    if (id === DEFAULT_ACCOUNT)
      throw new InputError('The default account cannot be removed. Sign out of it instead.');
    const record = this.roster.require(id);
    const warn = (error: unknown): void => this.parts.log.warn(`Could not sign out: ${messageOf(error)}`);
    // A failed ChatGPT logout is only logged: clearing the home below deletes the login even if Codex cannot run.
    await this.forgetCredentials(record).catch(record.kind === 'chatgpt' ? warn : undefined);
    this.roster.write((store) => {
      const { activeId, autoSwitch, ...choice } = store.choice();
      const fallbackId = autoSwitch.fallbackId === id ? undefined : autoSwitch.fallbackId;
      store.remove(id);
      store.putChoice({
        ...choice,
        ...(activeId === id ? { activeId: DEFAULT_ACCOUNT, automatic: false } : { activeId }),
        autoSwitch: { ...autoSwitch, fallbackId },
      });
    });
    await this.parts.logins.remove(id);
  }

  setRules(id: string, rules: Partial<SwitchRules>): void {
    this.roster.require(id);
    this.roster.update(id, (record) => ({ rules: checkRules({ ...record.rules, ...rules }) }));
  }

  setAutoSwitch(settings: Partial<AutoSwitch>): void {
    if (settings.fallbackId && ['default', 'chatgpt'].includes(this.roster.require(settings.fallbackId).kind))
      throw new InputError('The fallback must be a provider or an API key.');
    this.roster.write((store) => {
      const choice = store.choice();
      store.putChoice({ ...choice, autoSwitch: checkAutoSwitch({ ...choice.autoSwitch, ...settings }) });
    });
  }

  private async save(
    kind: 'apiKey' | 'provider',
    draft: Pick<ProviderDraft, 'id' | 'name' | 'key'>,
    provider?: Provider,
  ): Promise<Account> {
    this.roster.checkAvailable();
    const known = draft.id ? this.requireKind(draft.id, kind) : undefined;
    const id = draft.id ?? randomUUID();
    const name = this.freeName(draft.name, id);
    const key = draft.key === undefined ? undefined : checkKey(draft.key);
    if (key !== undefined) await this.parts.keys.put(id, key);
    const hasKey = key === undefined ? known?.hasKey : key !== '';
    const isSame = key === undefined && isDeepStrictEqual(provider, known?.provider);
    const revision = (known?.revision ?? 0) + (isSame ? 0 : 1);
    const signedOut = key === undefined && !provider?.keyVariable && known?.signedOut === true;
    this.roster.write((store) =>
      store.put({ id, kind, name, provider, hasKey, signedOut, revision, rules: DEFAULT_RULES }),
    );
    return toAccount(this.roster.require(id));
  }

  private async forgetCredentials({ id, kind }: AccountRecord): Promise<void> {
    const { keys, logins, log } = this.parts;
    if (kind === 'chatgpt') return logins.run(id, logout);
    await keys.put(id, '');
    // Codex has its own copy of the key only if an administrator forces a persistent credential store.
    if (logins.hasHome(id))
      await logins
        .run(id, logout)
        .catch((error: unknown) => log.warn(`Could not sign out: ${messageOf(error)}`));
  }

  private requireKind(id: string, kind: AccountRecord['kind']): AccountRecord {
    const record = this.roster.require(id);
    if (record.kind !== kind) throw new InputError(`“${nameOf(record)}” is another kind of account.`);
    return record;
  }

  private freeName(typed: string, id: string): string {
    const name = checkName(typed);
    const isTaken = this.roster.records.some(
      (other) => other.id !== id && nameOf(other).toLowerCase() === name.toLowerCase(),
    );
    if (isTaken) throw new InputError(`An account is already named “${name}”.`);
    return name;
  }
}
