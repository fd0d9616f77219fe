import { join } from 'node:path';
import * as z from 'zod';
import { readJsonIfExists } from '../../../../platform/files/json-file';
import type { HostEnvironment } from '../monitor-source';
import type { AgmsgAddress } from './mailbox';

const STATE = z.object({
  delivered: z.record(z.string(), z.int('must be a whole number'), 'must be an object').default({}),
});

export function codexMonitorStateFile({ env, userHome }: HostEnvironment): string {
  const { platform } = process;
  if (platform === 'darwin') return join(userHome, 'Library', 'Caches', 'codex-monitor', 'state.json');
  const appData = env.LOCALAPPDATA || join(userHome, 'AppData', 'Local');
  if (platform === 'win32') return join(appData, 'codex-monitor', 'data', 'state.json');
  return join(env.XDG_STATE_HOME || join(userHome, '.local', 'state'), 'codex-monitor', 'state.json');
}

/** The last message that codex-monitor delivered. It marks none as read, so we would otherwise repeat them all. */
export function codexMonitorCursor({ team, name }: AgmsgAddress, host: HostEnvironment): number | undefined {
  return readJsonIfExists(codexMonitorStateFile(host), STATE)?.delivered[`agmsg:${team}:${name}`];
}
