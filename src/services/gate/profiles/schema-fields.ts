import * as z from 'zod';
import { asList } from './codex-control';

export const MAX_ENTRIES = 500;
const MAX_ID_CHARS = 200;

/** A zod error option that words a missing value differently from a wrong one. */
export function expected(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) => (input === undefined ? `is missing; it must be ${what}` : `must be ${what}`),
  };
}

export const text = z.string(expected('text in quotes')).regex(/^[^\0]*$/, 'must not hold a NUL character');

export const line = text.trim().regex(/^\P{Cc}*$/u, 'must be one line of text; write a backslash as \\\\');

export const nonEmptyLine = line.min(1, 'must not be empty');

export const id = nonEmptyLine.max(MAX_ID_CHARS, `must have at most ${MAX_ID_CHARS} characters`);

export const flag = z.boolean('must be true or false, without quotes').nullish();

export function listOf(item: z.ZodType<string>): z.ZodType<string[]> {
  return z.preprocess(asList, z.array(item, 'must be a list of texts in quotes')).default([]);
}

export function entryList<T>(entry: z.ZodType<T>, noun: string): z.ZodType<T[]> {
  return z
    .array(entry, expected(`a list of ${noun}s`))
    .min(1, `must have at least one ${noun}`)
    .max(MAX_ENTRIES, `must have at most ${MAX_ENTRIES} ${noun}s`);
}
