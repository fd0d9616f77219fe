import { join } from 'node:path';

/** Where Codex GUI keeps the providers, prompt rules and tasks that can be imported. */
export function codexGuiDataFolder(env: NodeJS.ProcessEnv, userHome: string): string {
  return join(applicationData(env, userHome), 'dev.codex.switch');
}

function applicationData(env: NodeJS.ProcessEnv, userHome: string): string {
  if (process.platform === 'win32') return env.APPDATA || join(userHome, 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(userHome, 'Library', 'Application Support');
  return env.XDG_DATA_HOME || join(userHome, '.local', 'share');
}
