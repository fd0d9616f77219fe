import { join, resolve } from 'node:path';
import { DEFAULT_ACCOUNT } from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import { loginWithApiKey, readAccount } from '../protocol/account';
import type { Connection } from '../protocol/connection';
import { providerOverrides, useProviderKey, writeCatalog } from '../protocol/custom-provider';
import type { Launch } from '../protocol/launch';
import type { Obstacle } from '../protocol/seat';
import type { AccountRecord } from './account-store';
import { readHomeConfig } from './home-config';
import type { Keys } from './keys';
import type { Logins } from './logins';
import { nameOf } from './roster';

/** Supplies the configuration and credentials for an additional account's app-server. */
export class Admission {
  constructor(
    private readonly keys: Keys,
    private readonly logins: Logins,
    private readonly userHome: string,
  ) {}

  async launchOf({ id, kind, revision, provider }: AccountRecord): Promise<Launch> {
    // An administrator can force a persistent credential store, so an API key account gets its own home too.
    const inMemory = kind !== 'chatgpt' && { cli_auth_credentials_store: 'ephemeral' };
    const launch = await this.logins.launchOf(provider ? DEFAULT_ACCOUNT : id);
    if (!provider) return { ...launch, overrides: { ...launch.overrides, ...inMemory } };
    const config = await readHomeConfig(launch.home);
    const file = join(this.logins.folderOf(id), `models-${revision}.json`);
    const users = config.model_catalog_json?.replace(/^~(?=[/\\])/, () => this.userHome);
    await writeCatalog(file, provider, launch, users && resolve(launch.home, users));
    return {
      ...launch,
      overrides: { ...launch.overrides, ...inMemory, ...providerOverrides(provider, file) },
    };
  }

  /** Resolves with the reason why the account cannot be used, or undefined if it can. */
  async admit(record: AccountRecord, connection: Connection): Promise<Obstacle | undefined> {
    try {
      if (record.signedOut) throw new Error(record.kind === 'chatgpt' ? SIGNED_OUT : 'It has no key.');
      if (record.kind !== 'chatgpt') await this.giveKey(record, connection);
      else if (!(await readAccount(connection)).chatGpt) throw new Error(SIGNED_OUT);
      return undefined;
    } catch (error) {
      const title = `“${nameOf(record)}” cannot be used`;
      return { title, detail: redact(messageOf(error)), takesKey: record.kind !== 'chatgpt' };
    }
  }

  private async giveKey(record: AccountRecord, connection: Connection): Promise<void> {
    const { provider, hasKey } = record;
    const key = await this.keys.of(record);
    if (key) return provider ? useProviderKey(connection, key) : loginWithApiKey(connection, key);
    if (provider?.keyVariable)
      throw new Error(`Its key is missing. Set the variable ${provider.keyVariable}.`);
    if (hasKey)
      throw new Error('Its key is in the secret storage of an editor, and cannot be read from here.');
  }
}

const SIGNED_OUT = 'It is signed out. Sign in again, or choose another account.';
