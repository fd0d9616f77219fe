import type { Command } from 'commander';
import type { SavedRule } from '../../shared/approval-rules';
import { ruleLines } from '../../shared/prompt-text';
import { jsonFlag, type ReportFlags } from '../flags/common-flags';
import { print, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

const NO_RULES = 'There are no approval rules. "wheelhouse approve ID --always" saves one.';

export function addRuleCommands(program: Command, runtime: CliRuntime): void {
  const group = program.command('rules').description('list and remove what is always allowed');
  group
    .command('list', { isDefault: true })
    .description('list the approval rules of all projects')
    .addOption(jsonFlag())
    .action(({ json }: ReportFlags) => {
      const rules = runtime.open().approvals.rules.list();
      if (json) printJson(rules.map(ruleJson));
      else print(rules.length > 0 ? rules.flatMap(savedRuleLines) : NO_RULES);
    });
  group
    .command('remove')
    .description('remove a rule, so that Codex asks again')
    .argument('<id>', 'as "wheelhouse rules list" prints it')
    .addOption(jsonFlag())
    .action((id: string, { json }: ReportFlags) => {
      const rule = runtime.open().approvals.rules.remove(id);
      if (json) printJson({ ...ruleJson(rule), removed: true });
      else print([...savedRuleLines(rule), 'Removed. It no longer applies, also to work that is running.']);
    });
}

function savedRuleLines(rule: SavedRule): string[] {
  return ruleLines(rule).map(
    (line, index) => `${index === 0 ? rule.id : ' '.repeat(rule.id.length)}  ${line}`,
  );
}

function ruleJson({ forEvents, forReadOnly, ...rule }: SavedRule): object {
  return { ...rule, for_events: forEvents, for_read_only: forReadOnly };
}
