// Codex's permission profiles as data, and how ours are built on the user's.
import { asTomlTable, patchToml, type TomlTable } from '../../../platform/files/toml-table';
import type { v2 } from '../generated';

export const READ_ONLY = ':read-only';
export const WORKSPACE = ':workspace';
export const FULL_ACCESS = ':danger-full-access';

/** A `[permissions.<id>]` table, as in config.toml. */
export type PermissionProfile = TomlTable;

export function isBuiltIn(id: string): boolean {
  return id.startsWith(':');
}

/** Merges a profile with its ancestors. One that is not in `profiles`, such as a built-in, stays as `extends`. */
export function flattenProfile(id: string, profiles: TomlTable): PermissionProfile {
  if (!Object.hasOwn(profiles, id)) return { extends: id };
  const { [id]: own, ...others } = profiles;
  const { extends: parent, ...rules } = asTomlTable(own);
  return withRules(typeof parent === 'string' ? flattenProfile(parent, others) : {}, rules);
}

/** `rules` win over those that the profile has for the same key. */
export function withRules(profile: PermissionProfile, rules: TomlTable): PermissionProfile {
  return patchToml(profile, {}, rules);
}

/** A profile that can read what `profile` can, but cannot write or use the network. */
export function toReadOnly(profile: PermissionProfile): PermissionProfile {
  const downgrade = (access: unknown): unknown => {
    if (typeof access !== 'object') return access === 'write' ? 'read' : access;
    const rules = Object.entries(asTomlTable(access));
    return Object.fromEntries(rules.map(([path, inner]) => [path, downgrade(inner)]));
  };
  const parent = profile.extends;
  // We cannot see the rules of an administrator's profile, so override the usual writable paths explicitly.
  const inherited = typeof parent === 'string' && !isBuiltIn(parent) ? workspaceRules('read') : {};
  return {
    ...profile,
    ...(parent === WORKSPACE && { extends: READ_ONLY }),
    filesystem: patchToml(inherited, {}, asTomlTable(downgrade(asTomlTable(profile.filesystem)))),
    network: { enabled: false },
  };
}

export function deniedPaths({ filesystem }: PermissionProfile): string[] {
  const walk = (rules: unknown, path: string): string[] =>
    rules === 'deny'
      ? [path]
      : Object.entries(asTomlTable(rules)).flatMap(([key, inner]) => walk(inner, `${path}/${key}`));
  return walk(filesystem, '');
}

export function canWriteWorkspace(profile: PermissionProfile): boolean {
  const roots = asTomlTable(profile.filesystem)[':workspace_roots'];
  const access = typeof roots === 'string' ? roots : asTomlTable(roots)['.'];
  return access === 'write' || (access === undefined && profile.extends === WORKSPACE);
}

/** Adds write access to the workspace. Narrower rules, such as a denied subfolder, are kept. */
export function toWritable(profile: PermissionProfile): PermissionProfile {
  if (canWriteWorkspace(profile)) return profile;
  const filesystem = patchToml(workspaceRules('write'), {}, asTomlTable(profile.filesystem));
  return withRules({ ...profile, filesystem }, { filesystem: { ':workspace_roots': { '.': 'write' } } });
}

/** Converts `[sandbox_workspace_write]` to a profile, since Codex ignores that table once a profile is named. */
export function legacyWorkspace(settings?: v2.SandboxWorkspaceWrite): PermissionProfile {
  const filesystem = {
    ...Object.fromEntries((settings?.writable_roots ?? []).map((root) => [root, 'write'])),
    ...(settings?.exclude_slash_tmp && { ':slash_tmp': 'read' }),
    ...(settings?.exclude_tmpdir_env_var && { ':tmpdir': 'read' }),
  };
  return { extends: WORKSPACE, filesystem, network: { enabled: settings?.network_access ?? false } };
}

function workspaceRules(access: 'read' | 'write'): TomlTable {
  return { ':workspace_roots': { '.': access }, ':slash_tmp': access, ':tmpdir': access };
}
