import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  DEFAULT_ACCOUNT,
  type Account,
  type AccountsState,
  type AutoSwitch,
  type ModelProvider,
  type SwitchRules,
} from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import type { Event } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import type { FromPlatform } from '../../platform/platform';
import { logout, type LoginPage } from '../protocol';
import type { Codex } from '../setup';
import type { AccountHomes } from './account-homes';
import { accountName, toAccount, type AccountRegistry } from './account-registry';
import { DEFAULT_SWITCH_RULES, type AccountRecord } from './account-store';
import type { AccountSwitcher } from './account-switcher';
import type { ApiKeyStore } from './api-key-store';
import { signInToChatGpt, type AccountSignIn } from './chatgpt-sign-in';
import { checkAccountName, checkApiKey, checkAutoSwitch, checkProvider, checkSwitchRules } from './input';

export interface ProviderDraft extends ModelProvider {
  /** The id of the provider to edit. Absent for a new one. */
  readonly id?: string;
  readonly name: string;
  /** Leave it out to keep the stored key. An empty string removes the stored key. */
  readonly key?: string;
}

export interface AccountsParts extends FromPlatform<'log'> {
  readonly codex: Codex;
  readonly registry: AccountRegistry;
  readonly keys: ApiKeyStore;
  readonly homes: AccountHomes;
  readonly switcher: AccountSwitcher;
}

/** The accounts of one Codex home. Bad input throws an `InputError`. Adding an account does not choose it. */
export class Accounts {
  private readonly registry: AccountRegistry;

  /** Also fires for changes made by another window. */
  readonly onChange: Event<AccountsState>;

  constructor(private readonly parts: AccountsParts) {
    this.registry = parts.registry;
    this.onChange = parts.registry.onChange;
  }

  /** Reading the state starts no Codex process. */
  get state(): AccountsState {
    return this.registry.state;
  }

  /** Applies to the next turn of every conversation, in every window. */
  choose(id: string): void {
    this.registry.write((store) => {
      if (!store.all().some((record) => record.id === id))
        throw new InputError('That account no longer exists.');
      const choice = store.choice();
      store.putChoice({ ...choice, activeId: id, automatic: false, manualChoices: choice.manualChoices + 1 });
      store.assignAll(id);
    });
  }

  /** Reads every ChatGPT account's quota, and the model list. Failures show as `quotaError`. */
  async refresh(): Promise<void> {
    const { codex, switcher } = this.parts;
    const ids = this.state.available ? this.registry.records.map(({ id }) => id) : [];
    await Promise.all([switcher.refreshAndSwitch(ids), codex.setup.refreshModels()]);
  }

  /** Adds a ChatGPT account, or with `id` signs that one in again. The default account uses `codex.signIn`. */
  async signIn(page: LoginPage, id?: string): Promise<AccountSignIn> {
    this.registry.checkAvailable();
    if (id) this.requireKind(id, 'chatgpt');
    return signInToChatGpt(this.registry, this.parts.homes, page, id);
  }

  /** Adds an OpenAI API key, or with `id` replaces that one. */
  async saveApiKey({ id, name, key }: { id?: string; name: string; key: string }): Promise<Account> {
    if (key.trim() === '') throw new InputError('The key is empty.');
    return this.save('apiKey', { id, name, key });
  }

  async saveProvider({ id, name, key, ...provider }: ProviderDraft): Promise<Account> {
    return this.save('provider', { id, name, key }, checkProvider(provider));
  }

  /** The key that this process would use. Never show, log or store it. */
  async readKey(id: string): Promise<string | undefined> {
    return this.parts.keys.get(this.registry.require(id));
  }

  rename(id: string, name: string): void {
    const unique = this.uniqueName(name, this.registry.require(id).id);
    this.registry.update(id, () => ({ name: unique }));
  }

  /** Removes the account's login or key, but keeps the account in the list. */
  async signOut(id: string): Promise<void> {
    if (id === DEFAULT_ACCOUNT) return this.parts.codex.signIn.signOut();
    await this.forgetCredentials(this.registry.require(id));
    this.registry.update(id, ({ revision, hasKey, provider, signedOut }) => ({
      // A provider stays usable if it never had a stored key, or if it reads its key from a variable.
      signedOut: provider ? signedOut || (hasKey === true && !provider.keyVariable) : true,
      hasKey: false,
      revision: revision + 1,
      quota: undefined,
      quotaError: undefined,
      exhaustion: undefined,
    }));
  }

  /** If the removed account was active, the default account becomes active. */
  async remove(id: string): Promise<void> {
    if (id === DEFAULT_ACCOUNT)
      throw new InputError('The default account cannot be removed. Sign out of it instead.');
    const record = this.registry.require(id);
    const warn = (error: unknown): void => this.parts.log.warn(`Could not sign out: ${messageOf(error)}`);
    // A failed ChatGPT logout is only logged: clearing the home below deletes the login even if Codex cannot run.
    await this.forgetCredentials(record).catch(record.kind === 'chatgpt' ? warn : undefined);
    this.registry.write((store) => {
      const { activeId, autoSwitch, ...choice } = store.choice();
      const fallbackId = autoSwitch.fallbackId === id ? undefined : autoSwitch.fallbackId;
      store.remove(id);
      store.putChoice({
        ...choice,
        ...(activeId === id ? { activeId: DEFAULT_ACCOUNT, automatic: false } : { activeId }),
        autoSwitch: { ...autoSwitch, fallbackId },
      });
    });
    await this.parts.homes.remove(id);
  }

  setRules(id: string, rules: Partial<SwitchRules>): void {
    this.registry.require(id);
    this.registry.update(id, (record) => ({ rules: checkSwitchRules({ ...record.rules, ...rules }) }));
  }

  setAutoSwitch(settings: Partial<AutoSwitch>): void {
    const fallback = settings.fallbackId && this.registry.require(settings.fallbackId);
    if (fallback && ['default', 'chatgpt'].includes(fallback.kind))
      throw new InputError('The fallback must be a provider or an API key.');
    this.registry.write((store) => {
      const choice = store.choice();
      store.putChoice({ ...choice, autoSwitch: checkAutoSwitch({ ...choice.autoSwitch, ...settings }) });
    });
  }

  private async save(
    kind: 'apiKey' | 'provider',
    draft: Pick<ProviderDraft, 'id' | 'name' | 'key'>,
    provider?: ModelProvider,
  ): Promise<Account> {
    this.registry.checkAvailable();
    const existing = draft.id ? this.requireKind(draft.id, kind) : undefined;
    const id = draft.id ?? randomUUID();
    const name = this.uniqueName(draft.name, id);
    const key = draft.key === undefined ? undefined : checkApiKey(draft.key);
    if (key !== undefined) await this.parts.keys.put(id, key);
    const hasKey = key === undefined ? existing?.hasKey : key !== '';
    const isSame = key === undefined && isDeepStrictEqual(provider, existing?.provider);
    const revision = (existing?.revision ?? 0) + (isSame ? 0 : 1);
    const signedOut = key === undefined && !provider?.keyVariable && existing?.signedOut === true;
    const record = { id, kind, name, provider, hasKey, signedOut, revision, rules: DEFAULT_SWITCH_RULES };
    this.registry.write((store) => store.put(record));
    return toAccount(this.registry.require(id));
  }

  private async forgetCredentials({ id, kind }: AccountRecord): Promise<void> {
    const { keys, homes, log } = this.parts;
    const warn = (error: unknown): void => log.warn(`Could not sign out: ${messageOf(error)}`);
    if (kind === 'chatgpt') return homes.withServer(id, logout);
    await keys.put(id, '');
    // Codex has its own copy of the key only if an administrator forces a persistent credential store.
    if (homes.hasHome(id)) await homes.withServer(id, logout).catch(warn);
  }

  private requireKind(id: string, kind: AccountRecord['kind']): AccountRecord {
    const record = this.registry.require(id);
    if (record.kind !== kind) throw new InputError(`“${accountName(record)}” is another kind of account.`);
    return record;
  }

  private uniqueName(typed: string, id: string): string {
    const name = checkAccountName(typed);
    const isTaken = this.registry.records.some(
      (other) => other.id !== id && accountName(other).toLowerCase() === name.toLowerCase(),
    );
    if (isTaken) throw new InputError(`An account is already named “${name}”.`);
    return name;
  }
}
