import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from './check-invocation';

/** The file that `go env -w` writes. */
export function goSettingsFile(env: NodeJS.ProcessEnv): string {
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    win32: env.APPDATA,
    darwin: join(homeFolder(env), 'Library', 'Application Support'),
  };
  const config = folders[process.platform] ?? (env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'));
  return env.GOENV || join(config, 'go', 'env');
}

export async function storedGoSetting(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const text = await readFile(goSettingsFile(env), 'utf8').catch(() => '');
  return new RegExp(`^${name}=(.+)`, 'm').exec(text)?.[1];
}
