// Validates account input. No error message here may quote a key.
import * as z from 'zod';
import type { AutoSwitch, ModelProvider, SwitchRules } from '../../../shared/accounts';
import { InputError } from '../../platform/input-error';

const NAME = 'A name has 1 to 100 characters.';
const BASE_URL = 'The base URL must begin with https:// or http://, such as http://localhost:11434/v1.';
const LONG_URL = 'The base URL is longer than 2,000 characters.';
const VARIABLE = 'Give the name of the variable, such as AZURE_API_KEY, and not its value.';
const MODELS = 'Name 1 to 1,000 models, each of at most 200 characters.';
const PERCENT = 'A threshold is a number from 0 to 100.';
const CONTEXT = 'The context window is a whole number of tokens, at least 1,000.';

const percent = z.number(PERCENT).min(0, PERCENT).max(100, PERCENT);

const baseUrl = z
  .string()
  .trim()
  .pipe(z.url({ protocol: /^https?$/, error: BASE_URL }).max(2000, LONG_URL))
  .transform((typed) => new URL(typed))
  .refine(
    ({ username, password, searchParams }) =>
      !username &&
      !password &&
      ![...searchParams.keys()].some((name) => /key|token|secret|^sig|^code$/i.test(name)),
    'The base URL is stored as plain text, so it must not hold a key or a password. Enter the key by itself.',
  )
  .refine(
    ({ searchParams }) => [...searchParams.keys()].every((name) => /^[\w-]+$/.test(name)),
    'The names in the base URL’s query may have only letters, digits, - and _.',
  )
  // People paste the whole endpoint, and Codex adds `/responses` itself.
  .transform(
    ({ origin, pathname, search }) =>
      origin + pathname.replace(/(\/responses|\/chat\/completions)?\/*$/, '') + search,
  );

const provider = z.object({
  baseUrl,
  models: z
    .array(z.string().trim().min(1, MODELS).max(200, MODELS))
    .min(1, MODELS)
    .max(1000, MODELS)
    .transform((models) => [...new Set(models)]),
  contextWindow: z.int(CONTEXT).min(1000, CONTEXT).optional(),
  keyVariable: z
    .string()
    .trim()
    .regex(/^([A-Za-z_]\w{0,99})?$/, VARIABLE)
    .transform((name) => name || undefined)
    .optional(),
});

const key = z
  .string()
  .trim()
  .regex(/^[!-~]{0,16384}$/, 'A key has no spaces, line breaks or letters outside ASCII. Copy it again.');

const rules = z.object({
  member: z.boolean(),
  priority: z.int('A priority is a whole number.'),
  thresholdPercent: percent,
});

const autoSwitch = z.object({
  enabled: z.boolean(),
  onExhaustion: z.boolean(),
  thresholdPercent: percent,
  mode: z.enum(['sequential', 'concurrent'], 'The mode is sequential or concurrent.'),
  fallbackId: z.string().optional(),
});

export const checkAccountName = (typed: string): string =>
  check(z.string().trim().min(1, NAME).max(100, NAME), typed);
export const checkApiKey = (typed: string): string => check(key, typed);
export const checkProvider = (typed: ModelProvider): ModelProvider => check(provider, typed);
export const checkSwitchRules = (typed: SwitchRules): SwitchRules => check(rules, typed);
export const checkAutoSwitch = (typed: AutoSwitch): AutoSwitch => check(autoSwitch, typed);

function check<T>(schema: z.ZodType<T>, typed: unknown): T {
  const result = schema.safeParse(typed);
  if (!result.success) throw new InputError(result.error.issues[0]?.message);
  return result.data;
}
