import { mkdir, mkdtemp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { removePath } from '../../platform/files/file-locks';
import type { Check } from '../profiles/profile-types';
import { homeFolder } from './check-invocation';
import { goSettingsFile, storedGoSetting } from './go-settings';

/** Toolchains that are installed in the user's home folder, and look for themselves there unless told. */
const TOOLCHAINS = {
  ASDF_DATA_DIR: '.asdf',
  CARGO_HOME: '.cargo',
  PYENV_ROOT: '.pyenv',
  // What `pip install --user` installed. On Windows that is under APPDATA, which stays.
  ...(process.platform !== 'win32' && { PYTHONUSERBASE: '.local' }),
  RUSTUP_HOME: '.rustup',
  VOLTA_HOME: '.volta',
};

export interface TemporaryHome {
  /** The check to confine in place of the given one. */
  readonly check: Check;
  dispose(): Promise<void>;
}

/**
 * An empty home folder for one run of a check. `prefix` must lie in a folder that no agent can write to, or one
 * could put a link in its place before it is granted.
 */
export async function createTemporaryHome(
  check: Check,
  inherited: NodeJS.ProcessEnv,
  prefix: string,
): Promise<TemporaryHome> {
  await mkdir(dirname(prefix), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(prefix);
  const toolchains = Object.entries(TOOLCHAINS).map(
    ([name, path]) => [name, inherited[name] ?? join(homeFolder(inherited), path)] as const,
  );
  const go = {
    GOENV: goSettingsFile(inherited),
    // The variable would replace a stored value.
    GOPATH:
      inherited.GOPATH || (await storedGoSetting('GOPATH', inherited)) || join(homeFolder(inherited), 'go'),
  };
  const env = { ...Object.fromEntries(toolchains), ...go, ...check.env, HOME: folder, USERPROFILE: folder };
  const grants = check.grants && { ...check.grants, write: [...check.grants.write, folder] };
  return { check: { ...check, env, grants }, dispose: () => removePath(folder).catch(() => undefined) };
}
