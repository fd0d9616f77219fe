import { ownEntry, type FormEntries, type ValidatedForm } from '../../shared/prompt-form';
import type { Question } from '../../shared/prompts';

/** A question has separate entries for its two controls, so that typing an option's label does not select it. */
export function entryNames({ id }: Question): { readonly chosen: string; readonly typed: string } {
  return { chosen: `chosen ${id}`, typed: `typed ${id}` };
}

export function textEntry(entries: FormEntries, name: string): string {
  const entry = ownEntry(entries, name);
  return typeof entry === 'string' ? entry : '';
}

export function validateAnswers(questions: readonly Question[], entries: FormEntries): ValidatedForm {
  const values = new Map<string, string>();
  const errors = new Map<string, string>();
  for (const question of questions) {
    const { chosen, typed } = entryNames(question);
    const answer = textEntry(entries, chosen) || textEntry(entries, typed);
    if (/\S/.test(answer)) values.set(question.id, answer);
    else errors.set(question.id, 'This needs an answer.');
  }
  return { values: Object.fromEntries(values), errors };
}

export function secretNames(questions: readonly Question[]): string[] {
  return questions.filter(({ secret }) => secret).flatMap((question) => Object.values(entryNames(question)));
}

export function splitSecrets(
  entries: FormEntries,
  secret: readonly string[],
): { readonly kept: FormEntries; readonly withheld: FormEntries } {
  const pick = (isSecret: boolean): FormEntries =>
    Object.fromEntries(Object.entries(entries).filter(([name]) => secret.includes(name) === isSecret));
  return { kept: pick(false), withheld: pick(true) };
}
