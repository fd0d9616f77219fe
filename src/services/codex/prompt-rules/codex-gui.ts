import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { guiDataFolder } from '../../platform/files/gui-data-folder';
import { JsonFile } from '../../platform/files/json-file';
import { readList, RULE_LIST, textOf, type Rule, type RuleSettings } from './rules';

const FILE = z
  .object({ filterRules: RULE_LIST, injectionPrompts: RULE_LIST }, { error: 'must be an object' })
  .refine((file) => file.filterRules.length + file.injectionPrompts.length > 0, {
    error: 'has no "filterRules" and no "injectionPrompts"',
  });

/** The user's rule lists, with the file's new rules appended. */
export interface Imported {
  readonly filters: readonly Rule[];
  readonly injections: readonly Rule[];
  readonly added: number;
}

export function guiRulesFile(env: NodeJS.ProcessEnv, userHome: string): string {
  return join(guiDataFolder(env, userHome), 'codex-gui-system-prompts.json');
}

export async function importGuiRules(file: string, settings: RuleSettings): Promise<Imported> {
  const { filterRules, injectionPrompts } = new JsonFile(file, await readFile(file)).read(FILE);
  let added = 0;
  const extend = (name: 'filters' | 'injections', offered: readonly Rule[]): Rule[] => {
    const own = readList(settings, name);
    const fresh = offered.filter((rule) => !own.map(textOf).includes(textOf(rule)));
    added += fresh.length;
    // Validate again: the combined list may exceed the limit.
    return readList({ [name]: [...own, ...fresh] }, name);
  };
  return {
    filters: extend('filters', filterRules),
    injections: extend('injections', injectionPrompts),
    added,
  };
}
