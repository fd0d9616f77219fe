import type { Access } from './conversation';

export const ACCESS_CHOICES: readonly { id: Access; label: string; description: string }[] = [
  { id: 'read-only', label: 'Read only', description: 'Reads files. Asks before it changes anything.' },
  {
    id: 'workspace',
    label: 'Workspace',
    description: 'Edits and runs commands in this folder. Asks to go beyond it.',
  },
  { id: 'full', label: 'Full access', description: 'Never asks. Can change any file and use the network.' },
];

/** Codicons. */
export const ACCESS_ICONS = { 'read-only': 'lock', workspace: 'shield', full: 'unlock' };
