import type { Access } from './conversation';

export interface AccessChoice {
  readonly id: Access;
  readonly label: string;
  readonly description: string;
  /** The name of a codicon. */
  readonly icon: string;
}

/** What the user's configuration and an administrator's requirements allow in one folder. */
export interface AccessOptions {
  readonly choices: readonly AccessChoice[];
  /** The access that `default` resolves to. */
  readonly configured: Access;
}

export interface EffectiveAccess {
  readonly choices: readonly AccessChoice[];
  readonly current: Access;
}

const MODES = {
  default: { label: 'Default', icon: 'shield', description: 'As your Codex configuration says.' },
  'read-only': { label: 'Read only', icon: 'lock', description: 'Reads files.' },
  workspace: { label: 'Workspace', icon: 'shield', description: 'Edits and runs commands in this folder.' },
  'auto-review': {
    label: 'Auto-review',
    icon: 'eye',
    description: 'A model decides on approvals. You can overrule a denial.',
  },
  full: { label: 'Full access', icon: 'unlock', description: 'Can change any file and use the network.' },
} as const;

export function accessChoice(id: Access): AccessChoice {
  if (Object.hasOwn(MODES, id)) return { id, ...MODES[id as keyof typeof MODES] };
  return { id, label: id.slice('profile:'.length), icon: 'shield', description: 'Your permission profile.' };
}

/**
 * Falls back to less access when the wanted one is not allowed, and to more only if an administrator allows no less.
 * For a turn that an external event started, `default` never resolves to full access.
 */
export function effectiveAccess(
  wanted: Access,
  { choices, configured }: AccessOptions,
  fromEvent = false,
): Access {
  const resolved = fromEvent && configured === 'full' ? 'workspace' : configured;
  const access = wanted === 'default' ? resolved : wanted;
  const order: Access[] = [access];
  if (access === 'full' || access === 'auto-review') order.push('workspace');
  if (access !== 'read-only' && !access.startsWith('profile:') && configured.startsWith('profile:'))
    order.push(configured);
  order.push('read-only');
  return order.find((id) => choices.some((choice) => choice.id === id)) ?? configured;
}
