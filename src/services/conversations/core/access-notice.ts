import { escapeHiddenCharacters } from '../../../shared/hidden-characters';
import type { Answer, Decision, Prompt } from '../../../shared/prompts';
import type { NoticeItem } from '../../../shared/transcript';

const OUTCOMES: Readonly<Record<Decision, string>> = {
  accept: 'You granted more access for this turn',
  acceptForSession: 'You granted more access for this session',
  decline: 'You declined more access',
  cancel: 'You declined more access',
};

/** A command or a patch shows its own fate. Of a request for access, Codex's history keeps nothing. */
export function accessNotice(prompt: Prompt, answer: Answer): NoticeItem | undefined {
  if (prompt.kind !== 'permissions' || answer.kind !== 'decision') return undefined;
  const outcome = OUTCOMES[answer.decision];
  const text =
    prompt.grants.length > 0
      ? `${outcome}: ${escapeHiddenCharacters(prompt.grants.join('; '))}`
      : `${outcome}.`;
  return { kind: 'notice', id: `access:${prompt.id}`, severity: 'info', text };
}
