import { InputError } from '../../platform/input-error';
import { loginShellSets, NESTED_SHELL, NO_LOGIN_SHELL, NO_STARTUP_FILES, type LaunchSpec } from '../protocol';
import type { AccountRecord } from './account-store';
import { readHomeConfig } from './home-config';

/** Storage for API keys. VS Code's `SecretStorage` satisfies this interface. */
export interface SecretStore {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

/** Reads API keys from the editor's secret storage, falling back to this process's environment. */
export class ApiKeyStore {
  constructor(
    private readonly secrets: SecretStore | undefined,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async get({ id, hasKey, provider }: AccountRecord): Promise<string | undefined> {
    const stored = hasKey ? await this.secrets?.get(secretName(id)) : undefined;
    return stored || this.env[provider?.keyVariable ?? '']?.trim() || undefined;
  }

  /** The stored keys of these accounts, by their names in the secret storage. */
  async listStored(records: readonly AccountRecord[]): Promise<Record<string, string>> {
    const keys: Record<string, string> = {};
    for (const { id, hasKey } of records) {
      const key = hasKey && (await this.secrets?.get(secretName(id)));
      if (key) keys[secretName(id)] = key;
    }
    return keys;
  }

  /** An empty key removes the stored one. */
  async put(id: string, key: string): Promise<void> {
    if (key === '') return this.secrets?.delete(secretName(id));
    if (!this.secrets)
      throw new InputError('Only the editor can store a key. Name a variable that holds it.');
    await this.secrets.store(secretName(id), key);
  }
}

/** Hides providers' key variables from Codex, and so from the agent's commands, unless config.toml needs them. */
export class KeyVariableFilter {
  /** Cached by variable names, because a shell profile can be slow or ask for a password. */
  private readonly loginShellResults = new Map<string, Promise<boolean>>();

  async apply(launch: LaunchSpec, records: readonly AccountRecord[]): Promise<LaunchSpec> {
    const names = await variablesToWithhold(launch.home, records);
    if (names.length === 0) return launch;
    // Windows ignores the letter case of a variable's name.
    const withheld = names.map((name) => name.toUpperCase());
    const kept = Object.entries(launch.env).filter(([name]) => !withheld.includes(name.toUpperCase()));
    const filtered = { ...launch, env: Object.fromEntries(kept) };
    // The values that we set override Codex's shell snapshot. They do not override the login shell that a command gets
    // while there is no snapshot, or when it runs in another folder.
    const skipsProfile = await this.isSetByLoginShell(names, filtered);
    const set = [
      ...Object.entries(skipsProfile ? NO_STARTUP_FILES : NESTED_SHELL),
      ...names.map((name) => [name, ''] as const),
    ].map(([name, value]) => [`shell_environment_policy.set.${name}`, value] as const);
    const shell = skipsProfile && NO_LOGIN_SHELL;
    return { ...filtered, overrides: { ...launch.overrides, ...Object.fromEntries(set), ...shell } };
  }

  private isSetByLoginShell(names: readonly string[], launch: LaunchSpec): Promise<boolean> {
    const answer = this.loginShellResults.get(names.join()) ?? loginShellSets(names, launch);
    this.loginShellResults.set(names.join(), answer);
    return answer;
  }
}

async function variablesToWithhold(home: string, records: readonly AccountRecord[]): Promise<string[]> {
  const named = records.flatMap(({ provider }) => provider?.keyVariable ?? []);
  if (named.length === 0) return [];
  const needed = Object.values((await readHomeConfig(home)).model_providers).map(({ env_key }) => env_key);
  return named.filter((name) => !needed.includes(name));
}

function secretName(id: string): string {
  return `account.${id}`;
}
