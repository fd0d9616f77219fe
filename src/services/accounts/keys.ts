import type { Launch } from '../codex/launch';
import { InputError } from '../input-error';
import type { AccountRecord } from '../store/account-store';
import type { Secrets } from './api';
import { readHomeConfig } from './home-config';

/** The keys that this process can get: from the editor's secret storage, or else from its environment. */
export class Keys {
  constructor(
    private readonly secrets: Secrets | undefined,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async of({ id, hasKey, provider }: AccountRecord): Promise<string | undefined> {
    const stored = hasKey ? await this.secrets?.get(secretName(id)) : undefined;
    return stored || this.env[provider?.keyVariable ?? '']?.trim() || undefined;
  }

  /** An empty key removes the stored one. */
  async put(id: string, key: string): Promise<void> {
    if (key === '') return this.secrets?.delete(secretName(id));
    if (!this.secrets)
      throw new InputError('Only the editor can store a key. Name a variable that holds it.');
    await this.secrets.store(secretName(id), key);
  }
}

/** Codex passes its environment on to the agent's commands. It keeps a variable that its own configuration needs. */
export async function withoutKeys(launch: Launch, records: readonly AccountRecord[]): Promise<Launch> {
  const named = records.flatMap(({ provider }) => provider?.keyVariable ?? []);
  if (named.length === 0) return launch;
  const needed = Object.values((await readHomeConfig(launch.home)).model_providers).map(
    ({ env_key }) => env_key,
  );
  const unneeded = named.filter((name) => !needed.includes(name));
  // Windows ignores the letter case of a variable's name.
  const withheld = unneeded.map((name) => name.toUpperCase());
  const kept = Object.entries(launch.env).filter(([name]) => !withheld.includes(name.toUpperCase()));
  // The user's shell profile may set it again, and only this setting wins over that.
  const emptied = Object.fromEntries(unneeded.map((name) => [`shell_environment_policy.set.${name}`, '']));
  return { ...launch, env: Object.fromEntries(kept), overrides: { ...launch.overrides, ...emptied } };
}

function secretName(id: string): string {
  return `account.${id}`;
}
