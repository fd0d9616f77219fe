import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../../platform/files/paths';
import { asTomlTable, type TomlTable } from '../../../platform/files/toml-table';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';
import { FULL_ACCESS, READ_ONLY, WORKSPACE } from './permission-profiles';

const PROFILE_OF_MODE = {
  'read-only': READ_ONLY,
  'workspace-write': WORKSPACE,
  'danger-full-access': FULL_ACCESS,
};
/** The entries of `.codex` that need trust. The folder alone means nothing: it may hold only Wheelhouse's profiles. */
const PROJECT_FILES = ['config.toml', 'hooks.json', 'rules', 'agents'];

/** What Codex's configuration and an administrator's requirements say about access in one folder. */
export interface FolderConfig {
  /** The id of the permission profile that `codex` would start with. */
  readonly defaultProfile: string;
  /** The user's profiles, by id. An administrator's profiles appear only in `allowed`, without their rules. */
  readonly profiles: TomlTable;
  readonly allowed: readonly v2.PermissionProfileSummary[];
  /** An administrator has listed the allowed profiles, so we cannot define our own. */
  readonly onlyListedProfiles: boolean;
  readonly workspaceWrite?: v2.SandboxWorkspaceWrite;
  readonly approvalPolicy?: v2.AskForApproval;
  readonly allowedPolicies?: readonly v2.AskForApproval[];
  readonly autoReview: 'forbidden' | 'off' | 'on' | 'required';
  /** Whether Codex filters the network by host. Without that, a profile has all of the network or none. */
  readonly networkProxy: 'forbidden' | 'off' | 'on';
  readonly environmentPolicy: TomlTable;
  readonly windowsSandbox?: unknown;
  /** The projects whose own configuration Codex ignores because they are not trusted. */
  readonly untrusted: readonly string[];
  /** A person has explicitly marked the project as untrusted. */
  readonly isDistrusted: boolean;
  /** An administrator's requirements exist. They may deny paths that Codex does not report. */
  readonly isManaged: boolean;
}

export async function readFolderConfig(connection: Connection, cwd: string): Promise<FolderConfig> {
  const [{ config, layers }, { requirements }, listed] = await Promise.all([
    connection.request('config/read', { cwd, includeLayers: true }),
    connection.request('configRequirements/read', {}),
    connection.request('permissionProfile/list', { cwd }),
  ]);
  const isDistrusted = Object.entries(asTomlTable(config.projects)).some(
    ([project, entry]) => asTomlTable(entry).trust_level === 'untrusted' && isInside(project, cwd),
  );
  const proxy = asTomlTable(config.features).network_proxy;
  const requiredProxy = requirements?.featureRequirements?.network_proxy;
  const hasProxy = requiredProxy ?? (proxy === true || asTomlTable(proxy).enabled === true);
  const named = chosenProfile(layers ?? []);
  return {
    defaultProfile: listed.data.some(({ id, allowed }) => id === named && allowed)
      ? (named ?? WORKSPACE)
      : (requirements?.defaultPermissions ?? named ?? WORKSPACE),
    profiles: withoutNulls(config.permissions),
    allowed: listed.data.filter(({ allowed }) => allowed),
    onlyListedProfiles: Boolean(requirements?.allowedPermissionProfiles),
    workspaceWrite: config.sandbox_workspace_write ?? undefined,
    approvalPolicy: config.approval_policy ?? undefined,
    allowedPolicies: requirements?.allowedApprovalPolicies ?? undefined,
    autoReview: autoReviewState(config.approvals_reviewer, requirements?.allowedApprovalsReviewers),
    networkProxy: requiredProxy === false ? 'forbidden' : hasProxy ? 'on' : 'off',
    environmentPolicy: withoutNulls(config.shell_environment_policy),
    windowsSandbox: asTomlTable(config.windows).sandbox,
    untrusted: (layers ?? []).flatMap(({ name, disabledReason }) => {
      const folder = name.type === 'project' && disabledReason ? name.dotCodexFolder : undefined;
      return folder && PROJECT_FILES.some((file) => existsSync(join(folder, file))) ? dirname(folder) : [];
    }),
    isDistrusted,
    isManaged: requirements !== null,
  };
}

/** `default_permissions` and `sandbox_mode` both choose a profile. The highest layer that sets either wins. */
function chosenProfile(layers: readonly v2.ConfigLayer[]): string | undefined {
  for (const { config, disabledReason } of layers) {
    if (disabledReason) continue;
    const { default_permissions: profile, sandbox_mode: mode } = asTomlTable(config);
    if (typeof profile === 'string') return profile;
    if (typeof mode === 'string') return PROFILE_OF_MODE[mode as v2.SandboxMode];
  }
  return undefined;
}

function autoReviewState(
  chosen: v2.ApprovalsReviewer | null,
  allowed: readonly v2.ApprovalsReviewer[] | null | undefined,
): FolderConfig['autoReview'] {
  if (allowed && !allowed.includes('user')) return 'required';
  if (allowed?.every((reviewer) => reviewer === 'user')) return 'forbidden';
  return (chosen ?? 'user') === 'user' ? 'off' : 'on';
}

/** Codex reports a key that is not set as null, and refuses null in an override. */
function withoutNulls(value: unknown): TomlTable {
  const json = JSON.stringify(asTomlTable(value), (_key, inner: unknown) => inner ?? undefined);
  return JSON.parse(json) as TomlTable;
}
