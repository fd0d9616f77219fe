import { escapeHiddenCharacters } from '../../../../shared/hidden-characters';
import type { NoticeItem } from '../../../../shared/transcript';
import type { v2 } from '../generated';
import { describeGrants } from './prompt-request';
import { unwrapShell } from './shell-command';

/** Returns undefined unless the review denied the action. Codex's history does not record denials. */
export function toDenial(result: v2.ItemGuardianApprovalReviewCompletedNotification): NoticeItem | undefined {
  const { reviewId, turnId, review, action } = result;
  if (review.status !== 'denied') return undefined;
  const event = { id: reviewId, turn_id: turnId, status: 'denied', action: inSnakeCase(action) };
  return {
    kind: 'notice',
    id: `denial:${reviewId}`,
    severity: 'warning',
    text: `Auto-review denied this. ${review.rationale ?? ''}`.trim(),
    denial: { action: escapeHiddenCharacters(describe(action)), event: JSON.stringify(event) },
  };
}

function describe(action: v2.GuardianApprovalReviewAction): string {
  switch (action.type) {
    case 'command':
      return unwrapShell(action.command);
    case 'execve':
      return [action.program, ...action.argv.slice(1)].map((word) => JSON.stringify(word)).join(' ');
    case 'writeStdin':
      return `Type into a running command: ${action.stdin}`;
    case 'applyPatch':
      return `Change ${action.files.join(', ')}`;
    case 'networkAccess':
      return `Connect to ${action.target}`;
    case 'mcpToolCall':
      return `Call ${action.toolName} of ${action.server}`;
    case 'requestPermissions':
      return describeGrants(action.permissions).join('\n');
  }
}

/** Codex reports an action in camelCase, but expects it in snake_case when we override the denial. */
function inSnakeCase(value: unknown, key = ''): unknown {
  const snake = (word: string): string => word.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  if (typeof value === 'string') return ['type', 'source', 'protocol'].includes(key) ? snake(value) : value;
  if (Array.isArray(value)) return value.map((item) => inSnakeCase(item));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([name, inner]) => [snake(name), inSnakeCase(inner, name)]));
}
