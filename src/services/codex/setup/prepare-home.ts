import { chmod, mkdir, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { linkPrivateFiles, PRIVATE_HOME_FILES } from '../../platform/files/private-files';
import type { CodexNotice } from '../protocol';
import type { ConfiguredValue } from './codex-settings';
import { StartError } from './start-error';
import type { UserCodexHome } from './user-codex-home';

/** We do not set up a home that the user configured. We only check that it exists. */
export async function checkChosenHome({ value, origin }: ConfiguredValue): Promise<void> {
  const stats = isAbsolute(value) ? await stat(value).catch(() => undefined) : undefined;
  if (stats?.isDirectory()) return;
  const problem = isAbsolute(value) ? 'is not an existing folder' : 'is not a full path';
  throw new StartError('home', 'The Codex home was not found', `${value} ${problem}. Correct ${origin}.`);
}

/** Creates the private home and syncs it from the user's. Resolves with what could not be applied. */
export async function preparePrivateHome(home: string, userHome: UserCodexHome): Promise<CodexNotice[]> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    await chmod(home, 0o700);
    linkPrivateFiles(home, PRIVATE_HOME_FILES);
    return await userHome.sync();
  } catch (error) {
    const detail = `Make ${home} a folder that you can write to, then reconnect.`;
    throw new StartError('home', 'The Codex home cannot be set up', detail, messageOf(error));
  }
}
