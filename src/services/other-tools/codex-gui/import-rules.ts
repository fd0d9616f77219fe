import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import {
  readRuleList,
  RULE_LIST,
  ruleText,
  type PromptRule,
  type RuleSettings,
} from '../../codex/prompt-rules';
import { JsonFile } from '../../platform/files/json-file';

const FILE = z
  .object({ filterRules: RULE_LIST, injectionPrompts: RULE_LIST }, { error: 'must be an object' })
  .refine((file) => file.filterRules.length + file.injectionPrompts.length > 0, {
    error: 'has no "filterRules" and no "injectionPrompts"',
  });

/** The user's rule lists, with the file's new rules appended. */
export interface ImportedRules {
  readonly filters: readonly PromptRule[];
  readonly injections: readonly PromptRule[];
  readonly added: number;
}

export async function importGuiRules(file: string, settings: RuleSettings): Promise<ImportedRules> {
  const { filterRules, injectionPrompts } = new JsonFile(file, await readFile(file)).read(FILE);
  let added = 0;
  const extend = (name: 'filters' | 'injections', incoming: readonly PromptRule[]): PromptRule[] => {
    const own = readRuleList(settings, name);
    const fresh = incoming.filter((rule) => !own.map(ruleText).includes(ruleText(rule)));
    added += fresh.length;
    // Validate again: the combined list may exceed the limit.
    return readRuleList({ [name]: [...own, ...fresh] }, name);
  };
  const filters = extend('filters', filterRules);
  const injections = extend('injections', injectionPrompts);
  return { filters, injections, added };
}
