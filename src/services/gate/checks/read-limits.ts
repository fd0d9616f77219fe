// What the user's default permission profile keeps from being read, for a check that has no agent's profile to build on.
import { join, resolve } from 'node:path';
import {
  escapeGlob,
  flattenProfile,
  isBuiltIn,
  ReadRules,
  WORKSPACE,
  type FolderConfig,
  type PermissionProfile,
} from '../../codex/protocol';
import { expandTilde, isInside } from '../../platform/files/paths';
import { asTomlTable, type TomlTable } from '../../platform/files/toml-table';

const WORKSPACE_ROOTS = ':workspace_roots';
const SCAN_DEPTH = 'glob_scan_max_depth';

export interface LimitsPlace {
  readonly project: string;
  /** The folder that `project` is a copy of. */
  readonly original?: string;
  readonly userHome: string;
  /** The folders that the check has rules of its own for. Only deny rules are added within them. */
  readonly ownFolders: readonly string[];
}

interface Rule {
  /** A path, a glob, or a special path such as `:minimal`. */
  readonly base: string;
  readonly subpath: string;
  readonly denies: boolean;
}

export function defaultProfileOf(config: FolderConfig): PermissionProfile {
  return flattenProfile(config.defaultProfile, config.profiles);
}

/** Filesystem rules that hide what `profile` hides. They allow no writing, so they can be added to any profile. */
export function readLimits(profile: PermissionProfile, place: LimitsPlace): TomlTable {
  const { project, userHome, ownFolders } = place;
  const parent = profile.extends;
  // Extending it would also bring the folders that it may write, which we cannot see to take back.
  if (typeof parent === 'string' && !isBuiltIn(parent))
    throw new Error(
      `Codex does not report the rules of your administrator’s profile “${parent}”, so they cannot be applied. ` +
        'Set default_permissions to a profile that does not build on it.',
    );
  const { [SCAN_DEPTH]: depth, ...filesystem } = asTomlTable(profile.filesystem);
  // A profile without a parent can read only what it lists.
  const rules = listRules(
    { ...(parent === undefined && { ':root': 'deny' }), ...filesystem },
    profile,
    place,
  );
  const denied = toTable(
    rules.filter(({ denies }) => denies),
    'deny',
  );
  const limited = new ReadRules({ extends: WORKSPACE, filesystem: denied }, { folder: project, userHome });
  const isException = ({ base, subpath, denies }: Rule): boolean => {
    if (denies || base.startsWith(':')) return base === ':minimal' && !denies;
    const path = join(base, subpath);
    return limited.denies(path) && !ownFolders.some((folder) => isInside(folder, path));
  };
  return {
    ...(depth !== undefined && { [SCAN_DEPTH]: depth }),
    ...toTable(rules.filter(isException), 'read'),
    ...denied,
  };
}

/** Rules for the workspace get full paths, since the check's own workspace may be a subfolder, and has no further roots. */
function listRules(filesystem: TomlTable, profile: PermissionProfile, place: LimitsPlace): Rule[] {
  const { project, original, userHome } = place;
  const absolute = (path: string): string => resolve(original ?? project, expandTilde(path, userHome));
  const further = Object.entries(asTomlTable(profile.workspace_roots)).filter(([, isOn]) => isOn);
  const roots = [project, original ?? [], further.map(([root]) => absolute(root))].flat();
  return Object.entries(filesystem).flatMap(([key, value]) =>
    Object.entries(typeof value === 'string' ? { '.': value } : asTomlTable(value)).flatMap(
      ([subpath, access]): Rule[] => {
        const denies = access !== 'read' && access !== 'write';
        if (key !== WORKSPACE_ROOTS)
          return [{ base: key.startsWith(':') ? key : absolute(key), subpath, denies }];
        return roots.flatMap((root) => {
          const base = escapeGlob(root);
          if (base === root) return { base, subpath, denies };
          // The rule is now a glob, which can only deny, and which matches only files.
          return denies
            ? [subpath, join(subpath, '**')].map((each) => ({ base, subpath: each, denies }))
            : [];
        });
      },
    ),
  );
}

function toTable(rules: readonly Rule[], access: 'read' | 'deny'): TomlTable {
  return Object.fromEntries(rules.map(({ base, subpath }) => [join(base, subpath), access]));
}
