// Where an administrator lists the permission profiles, Codex replaces any other with their default, which may be
// full access. So a check runs under a listed profile, unchanged.
import type { TomlTable } from '../../../platform/files/toml-table';
import type { AccessMode } from './access-modes';
import type { FolderConfig } from './folder-config';
import { isBuiltIn, READ_ONLY, WORKSPACE } from './permission-profiles';

export const ONLY_LISTED_PROFILES =
  'your administrator allows only the permission profiles in allowed_permission_profiles';

export interface ListedProfile {
  /** Absent if none suits a check. */
  readonly id?: string;
  /** The user's profiles as they are in the project. Codex would not load its configuration for a copy. */
  readonly definitions: TomlTable;
}

/** The agent's profile if it has a sandbox, or else the default one. Undefined if we may define our own. */
export function listedProfile(config: FolderConfig, agent?: AccessMode): ListedProfile | undefined {
  const { onlyListedProfiles, defaultProfile, allowed, profiles: definitions } = config;
  if (!onlyListedProfiles) return undefined;
  const wanted = agent?.profile
    ? [agent.profileId]
    : [...(isBuiltIn(defaultProfile) ? [] : [defaultProfile]), WORKSPACE, READ_ONLY];
  return { id: wanted.find((id) => allowed.some((each) => each.id === id)), definitions };
}
