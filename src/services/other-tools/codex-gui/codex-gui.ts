import { join } from 'node:path';
import type { Accounts } from '../../codex/accounts';
import type { FromPlatform } from '../../platform/platform';
import { importGuiProviders, type ImportedProvider } from './import-providers';
import { importGuiRules, type ImportedRules } from './import-rules';
import { importGuiSchedules, type ImportedSchedule, type ScheduleDestination } from './import-schedules';

export interface CodexGuiParts
  extends ScheduleDestination, FromPlatform<'env' | 'userHome' | 'readSettings'> {
  readonly accounts: Accounts;
}

/** Imports the providers, prompt rules and scheduled tasks of Codex GUI. Its files are only read. */
export class CodexGui {
  readonly defaultPaths: Readonly<Record<'providers' | 'rules' | 'tasks', string>>;

  constructor(private readonly parts: CodexGuiParts) {
    const folder = join(applicationData(parts), 'dev.codex.switch');
    this.defaultPaths = {
      providers: join(folder, 'providers'),
      rules: join(folder, 'codex-gui-system-prompts.json'),
      tasks: join(folder, '.codex', 'switch-scheduled-tasks.json'),
    };
  }

  importProviders(folder: string): Promise<ImportedProvider[]> {
    return importGuiProviders(folder, this.parts.accounts);
  }

  /** Saves nothing: the caller must save the returned lists. */
  importRules(file: string): Promise<ImportedRules> {
    return importGuiRules(file, this.parts.readSettings('promptRules'));
  }

  importSchedules(file: string, { paused = false } = {}): Promise<ImportedSchedule[]> {
    return importGuiSchedules(file, this.parts, paused);
  }
}

function applicationData({ env, userHome }: CodexGuiParts): string {
  if (process.platform === 'win32') return env.APPDATA || join(userHome, 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(userHome, 'Library', 'Application Support');
  return env.XDG_DATA_HOME || join(userHome, '.local', 'share');
}
