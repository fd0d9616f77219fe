import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { codexGuiDataFolder } from '../../platform/files/codex-gui-data-folder';
import { JsonFile } from '../../platform/files/json-file';
import { readRuleList, RULE_LIST, ruleText, type PromptRule, type RuleSettings } from './apply-rules';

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

export function guiRulesFile(env: NodeJS.ProcessEnv, userHome: string): string {
  return join(codexGuiDataFolder(env, userHome), 'codex-gui-system-prompts.json');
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
  return {
    filters: extend('filters', filterRules),
    injections: extend('injections', injectionPrompts),
    added,
  };
}
