import { userInfo } from 'node:os';
import { join } from 'node:path';
import { startProgram } from '../../platform/process/programs';
import { launchd } from './launchd';
import type { RunSystemTool, ServiceManager } from './service-manager';
import { systemd } from './systemd';
import { taskScheduler } from './task-scheduler';

const TOOL_TIMEOUT_MS = 60_000;

export interface OsEnvironment {
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  /** Our own folder, for the files that the system has no place for. */
  readonly folder: string;
  readonly platform?: NodeJS.Platform;
}

export function selectServiceManager(system: OsEnvironment): ServiceManager {
  const { env, userHome, folder, platform = process.platform } = system;
  const run: RunSystemTool = async (tool, args) => {
    const options = { env, extendEnv: false, reject: false, timeout: TOOL_TIMEOUT_MS } as const;
    const result = await startProgram(tool, args, options);
    if (!result.failed) return result.stdout.trim();
    const cause =
      result.code === 'ENOENT' ? `There is no ${tool} here.` : result.stderr || result.shortMessage;
    throw new Error(`“${tool} ${args.join(' ')}” failed. ${cause}`);
  };
  if (platform === 'darwin') return launchd(userHome, userInfo().uid, run);
  if (platform === 'win32')
    return taskScheduler(folder, `${env.USERDOMAIN ?? '.'}\\${userInfo().username}`, run);
  return systemd(env.XDG_CONFIG_HOME || join(userHome, '.config'), run);
}
