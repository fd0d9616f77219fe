import { formatNumber } from '../../../../shared/format';
import { InputError } from '../../../platform/input-error';

/** Objective, prompt, context and failures share one message, which Codex refuses past a million characters. */
const MAX_CHARS = {
  name: 20_000,
  objective: 20_000,
  prompt: 500_000,
  context: 400_000,
  captured: 400_000,
  reason: 20_000,
} as const;

export function validateRequestText(request: Partial<Record<keyof typeof MAX_CHARS, string>>): void {
  for (const field of ['objective', 'prompt', 'context', 'captured', 'name', 'reason'] as const) {
    const text = request[field];
    if (text === undefined) continue;
    if ((field === 'objective' || field === 'name') && text.trim() === '')
      throw new InputError(`The run’s ${field} is empty.`);
    if (text.length <= MAX_CHARS[field]) continue;
    const [size, limit] = [text.length, MAX_CHARS[field]].map(formatNumber);
    throw new InputError(`The run’s ${field} has ${size} characters, and the limit is ${limit}.`);
  }
}
