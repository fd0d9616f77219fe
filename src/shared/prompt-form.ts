import type { FieldValue, FormField } from './prompts';

/** The raw values of a form's controls. A number is still the text that was typed. */
export type FormEntries = Readonly<Record<string, string | boolean | readonly string[]>>;

type Entry = FormEntries[string];

export interface ValidatedForm {
  readonly values: Readonly<Record<string, FieldValue>>;
  /** Keyed by field name. The form can be submitted when this is empty. */
  readonly errors: ReadonlyMap<string, string>;
}

/** Field names come from a server, so a name such as `constructor` must not match an inherited property. */
export function ownEntry(entries: FormEntries, name: string): Entry | undefined {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}

export function fieldEntry(field: FormField, entries: FormEntries): Entry {
  const entry = ownEntry(entries, field.name) ?? field.initial;
  if (field.type === 'boolean') return entry === true;
  if (field.type === 'choices') return typeof entry === 'object' ? entry : [];
  return typeof entry === 'string' || typeof entry === 'number' ? String(entry) : '';
}

export function validateForm(fields: readonly FormField[], entries: FormEntries): ValidatedForm {
  const values = new Map<string, FieldValue>();
  const errors = new Map<string, string>();
  for (const field of fields) {
    const entry = fieldEntry(field, entries);
    const isEmpty =
      typeof entry !== 'boolean' && (typeof entry === 'string' ? entry.trim() : entry).length === 0;
    const error = isEmpty ? (field.required ? 'This is required.' : undefined) : validateEntry(field, entry);
    if (error) errors.set(field.name, error);
    else if (!isEmpty) values.set(field.name, isNumeric(field) ? Number(entry) : entry);
  }
  return { values: Object.fromEntries(values), errors };
}

function isNumeric({ type }: FormField): boolean {
  return type === 'number' || type === 'integer';
}

function validateEntry(field: FormField, entry: Entry): string | undefined {
  if (typeof entry === 'boolean' || field.type === 'choice') return undefined;
  if (typeof entry === 'object') return boundsError(field, entry.length, (bound) => `Choose ${bound}.`);
  if (!isNumeric(field))
    return boundsError(field, [...entry].length, (bound) => `Enter ${bound} characters.`);
  const value = Number(entry);
  if (!Number.isFinite(value)) return 'Enter a number.';
  if (field.type === 'integer' && !Number.isSafeInteger(value)) return 'Enter a whole number.';
  return boundsError(field, value, (bound) => `Enter ${bound}.`);
}

function boundsError(field: FormField, amount: number, say: (bound: string) => string): string | undefined {
  const { min, max } = field;
  if (min !== undefined && amount < min) return say(`at least ${min}`);
  if (max !== undefined && amount > max) return say(`at most ${max}`);
  return undefined;
}
