// The access modes that a folder's configuration allows, each mapped to Codex's profile and approval settings.
import { isDeepStrictEqual } from 'node:util';
import { accessChoice, type AccessChoice, type AccessOptions } from '../../../../shared/access-choices';
import type { Access } from '../../../../shared/conversation';
import type { v2 } from '../generated';
import type { FolderConfig } from './folder-config';
import {
  flattenProfile,
  FULL_ACCESS,
  isBuiltIn,
  legacyWorkspace,
  READ_ONLY,
  toReadOnly,
  toWritable,
  WORKSPACE,
  type PermissionProfile,
} from './permission-profiles';

const MODE_OF_PROFILE: Readonly<Record<string, Access>> = {
  [READ_ONLY]: 'read-only',
  [WORKSPACE]: 'workspace',
  [FULL_ACCESS]: 'full',
};

export interface AccessMode {
  readonly choice: AccessChoice;
  /** The nearest profile that Codex knows without a definition from us. */
  readonly profileId: string;
  /** Absent for full access. */
  readonly profile?: PermissionProfile;
  readonly approvalPolicy: v2.AskForApproval;
  readonly approvalsReviewer: v2.ApprovalsReviewer;
}

export interface AccessModes extends AccessOptions {
  readonly modes: readonly AccessMode[];
}

export function accessModes(config: FolderConfig): AccessModes {
  const plain = config.allowed.map((listed) => toMode(listed, config)).sort((a, b) => rank(a) - rank(b));
  const find = (id: Access): AccessMode | undefined => plain.find(({ choice }) => choice.id === id);
  const byDefault = find(accessForProfile(config.defaultProfile)) ?? find('workspace') ?? plain[0];
  if (!byDefault) throw new Error('Your administrator’s requirements for Codex allow no permission profile.');

  const sandboxed = byDefault.profile ? byDefault : find('workspace');
  const offersReview = config.autoReview === 'on' || config.autoReview === 'off';
  const reviewed = offersReview && sandboxed ? [autoReviewed(sandboxed, config)] : [];
  const modes = [...plain, ...reviewed].sort((a, b) => rank(a) - rank(b));
  const isReviewed =
    config.autoReview === 'on' && byDefault === sandboxed && byDefault.approvalPolicy !== 'never';
  return {
    modes,
    choices: modes.map(({ choice }) => choice),
    configured: isReviewed ? 'auto-review' : byDefault.choice.id,
  };
}

function accessForProfile(profileId: string): Access {
  return MODE_OF_PROFILE[profileId] ?? `profile:${profileId}`;
}

/** Orders modes from the least access to the most. */
function rank({ choice }: AccessMode): number {
  return ['read-only', 'workspace', 'profile', 'auto-review', 'full'].indexOf(choice.id.split(':')[0] ?? '');
}

function toMode({ id, description }: v2.PermissionProfileSummary, config: FolderConfig): AccessMode {
  const choice = accessChoice(accessForProfile(id));
  const fallback = id === FULL_ACCESS ? 'never' : config.isDistrusted ? 'untrusted' : 'on-request';
  const approvalPolicy = allowedPolicy(config.approvalPolicy ?? fallback, config);
  const isReviewed = config.autoReview === 'required';
  const hasOwnRules = !isBuiltIn(config.defaultProfile) && !config.onlyListedProfiles;
  const sentences = [
    (!isBuiltIn(id) && description?.trim().replace(/[^.!?]$/, '$&.')) || choice.description,
    hasOwnRules && (id === READ_ONLY || id === WORKSPACE) && `Keeps the rules of “${config.defaultProfile}”.`,
    isReviewed ? accessChoice('auto-review').description : describeApprovals(approvalPolicy),
  ];
  return {
    choice: {
      ...choice,
      label: isReviewed ? `${choice.label}, auto-review` : choice.label,
      description: sentences.filter(Boolean).join(' '),
    },
    profileId: id === WORKSPACE && hasOwnRules ? config.defaultProfile : id,
    profile: id === FULL_ACCESS ? undefined : buildProfile(id, config, hasOwnRules),
    approvalPolicy,
    approvalsReviewer: isReviewed ? 'auto_review' : 'user',
  };
}

function buildProfile(id: string, config: FolderConfig, hasOwnRules: boolean): PermissionProfile {
  if (!isBuiltIn(id)) return flattenProfile(id, config.profiles);
  const own = hasOwnRules
    ? flattenProfile(config.defaultProfile, config.profiles)
    : legacyWorkspace(config.workspaceWrite);
  return id === READ_ONLY ? toReadOnly(own) : toWritable(own);
}

function autoReviewed(mode: AccessMode, config: FolderConfig): AccessMode {
  const choice = accessChoice('auto-review');
  return {
    ...mode,
    choice: { ...choice, description: `As ${mode.choice.label}. ${choice.description}` },
    approvalPolicy:
      mode.approvalPolicy === 'never' ? allowedPolicy('on-request', config) : mode.approvalPolicy,
    approvalsReviewer: 'auto_review',
  };
}

function allowedPolicy(wanted: v2.AskForApproval, { allowedPolicies }: FolderConfig): v2.AskForApproval {
  const isAllowed = allowedPolicies?.some((policy) => isDeepStrictEqual(policy, wanted)) ?? true;
  return isAllowed ? wanted : (allowedPolicies?.[0] ?? wanted);
}

function describeApprovals(policy: v2.AskForApproval): string {
  if (policy === 'never') return 'Never asks.';
  return policy === 'untrusted' ? 'Asks before each command and edit.' : 'Asks to go beyond that.';
}
