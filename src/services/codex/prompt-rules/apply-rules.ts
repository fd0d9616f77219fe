import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import type { Settings } from '../../../shared/settings';
import { InputError } from '../../platform/input-error';

const MAX_RULES = 100;
const MAX_RULE_CHARS = 100_000;

const text = z.string().max(MAX_RULE_CHARS, { error: 'is longer than 100,000 characters' });
const namedRule = z.object({ name: z.string().nullish(), text, enabled: z.boolean().optional() });
const RULE = z.union([text, namedRule], {
  error: 'must be a text, or an object with a "text" and perhaps "name" and "enabled"',
});
export const RULE_LIST = z
  .array(RULE, { error: 'must be a list' })
  .max(MAX_RULES, { error: `has more than ${MAX_RULES} rules` })
  .default([]);

export type PromptRule = z.infer<typeof RULE>;

/** The lists come unvalidated from settings.json. */
export type RuleSettings = Partial<Settings<'promptRules'>>;

export interface ActivePromptRules {
  readonly filters: readonly string[];
  readonly injections: readonly string[];
}

export function activeRules(settings: RuleSettings): ActivePromptRules {
  return {
    filters: settings.filterEnabled ? enabledTexts(readRuleList(settings, 'filters')) : [],
    injections: settings.injectionEnabled ? enabledTexts(readRuleList(settings, 'injections')) : [],
  };
}

export function readRuleList(settings: RuleSettings, name: keyof ActivePromptRules): PromptRule[] {
  const { data, error } = RULE_LIST.safeParse(settings[name]);
  if (data) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw new InputError(`The setting wheelhouse.promptRules.${toDotPath([name, ...path])} ${message}.`);
}

export function ruleText(rule: PromptRule): string {
  return (typeof rule === 'string' ? rule : rule.text).trim();
}

/** Filters run first, so that none removes what is injected. */
export function applyRules(prompt: string, { filters, injections }: ActivePromptRules): string {
  return [...injections, withoutPassages(prompt, filters)].filter((part) => part !== '').join('\n\n');
}

export function unmatchedFilters(prompt: string, { filters }: ActivePromptRules): string[] {
  return filters.filter((filter) => withoutPassages(prompt, [filter]) === prompt);
}

function enabledTexts(rules: readonly PromptRule[]): string[] {
  const enabled = rules.filter((rule) => typeof rule === 'string' || rule.enabled !== false);
  return enabled.map(ruleText).filter((rule) => rule !== '');
}

/** Removes every line that a filter matches. In Codex's prompts, each paragraph, list item or heading is a line. */
function withoutPassages(prompt: string, filters: readonly string[]): string {
  const lines = prompt.split('\n');
  const normalized = lines.map((line) => (line.trim() === '' ? '' : `${normalize(line)} `));
  const matches = filters.flatMap((filter) => findAll(normalized.join(''), normalize(filter)));
  const kept: string[] = [];
  let [start, followsGap] = [0, false];
  for (const [index, line] of lines.entries()) {
    const end = start + (normalized[index]?.length ?? 0);
    const isMatched = matches.some(([from, to]) => from < end && to > start);
    const doublesBlank: boolean = followsGap && start === end && (kept.at(-1) ?? '').trim() === '';
    followsGap = isMatched || doublesBlank;
    if (!followsGap) kept.push(line);
    start = end;
  }
  return kept.join('\n');
}

/** Normalizes case, spacing and curly quotes, so that a typed filter matches the prompt's text. */
function normalize(words: string): string {
  return words.trim().toLowerCase().replace(/\s+/g, ' ').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function findAll(haystack: string, needle: string): [from: number, to: number][] {
  const found: [number, number][] = [];
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + 1))
    found.push([at, at + needle.length]);
  return found;
}
