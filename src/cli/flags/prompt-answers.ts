// Turns what was typed in a terminal into the values that answer a question or fill in a form.
import { InputError } from '../../services/platform/input-error';
import { count } from '../../shared/format';
import { validateForm, type FormEntries } from '../../shared/prompt-form';
import type { FieldValue, FormField, Question } from '../../shared/prompts';

type Values = Readonly<Record<string, FieldValue>>;

/** One answer for each question, in their order. */
export function questionValues(questions: readonly Question[], typed: readonly string[]): Values {
  if (typed.length !== questions.length) {
    const wanted = `Codex asks ${count(questions.length, 'question')}, and got ${count(typed.length, 'answer')}.`;
    throw new InputError(`${wanted} Give one for each, in quotes if it has spaces.`);
  }
  return Object.fromEntries(
    questions.map((each, index) => [each.id, questionValue(each, typed[index] ?? '')]),
  );
}

function questionValue({ header, options, allowsOther }: Question, typed: string): string {
  if (typed.trim() === '') throw new InputError(`The answer to “${header}” is empty.`);
  const labels = options.map(({ label }) => label);
  const chosen = findIgnoringCase(labels, typed);
  if (chosen !== undefined || allowsOther || labels.length === 0) return chosen ?? typed;
  throw new InputError(`The answer to “${header}” must be one of: ${labels.join(', ')}.`);
}

/** Each is `NAME=VALUE`. A field that takes several choices can be named several times. */
export function formValues(fields: readonly FormField[], typed: readonly string[]): Values {
  const entries = new Map<string, FormEntries[string]>();
  for (const pair of typed) {
    const field = fields.find(({ name }) => pair.startsWith(`${name}=`));
    const names = fields.map(({ name }) => name).join(', ');
    if (!field) throw new InputError(`“${pair}” must be NAME=VALUE, with one of these names: ${names}.`);
    const entry = fieldValue(field, pair.slice(field.name.length + 1));
    const earlier = entries.get(field.name) ?? [];
    entries.set(field.name, field.type === 'choices' ? [earlier, entry].flat().map(String) : entry);
  }
  const { values, errors } = validateForm(fields, Object.fromEntries(entries));
  if (errors.size > 0)
    throw new InputError([...errors].map(([name, error]) => `${name}: ${error}`).join(' '));
  return values;
}

function fieldValue({ name, type, options }: FormField, typed: string): string | boolean {
  const choices = type === 'boolean' ? ['true', 'false'] : options.map(({ value }) => value);
  if (choices.length === 0) return typed;
  const chosen = findIgnoringCase(choices, typed);
  if (chosen === undefined) throw new InputError(`${name} must be one of: ${choices.join(', ')}.`);
  return type === 'boolean' ? chosen === 'true' : chosen;
}

function findIgnoringCase(choices: readonly string[], typed: string): string | undefined {
  if (choices.includes(typed)) return typed;
  return choices.find((choice) => choice.toLowerCase() === typed.trim().toLowerCase());
}
