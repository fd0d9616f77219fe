// A failure or a wait on one line, for the command line, runs and the inbox.
import { firstLine } from './format';
import type { TurnFailure, TurnWait } from './transcript';

export function failureText({ summary, detail, advice = '' }: TurnFailure): string {
  return sentences([summary, firstLine(detail, 700), advice]);
}

export function turnWaitText({ text, detail = '' }: TurnWait): string {
  return sentences([text, ...detail.split('\n')]);
}

function sentences(parts: readonly string[]): string {
  return parts
    .filter(Boolean)
    .map((part) => part.replace(/[^.!?…。]$/, '$&.'))
    .join(' ');
}
