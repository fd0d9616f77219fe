import * as vscode from 'vscode';
import type { Approvals } from '../../services/conversations';
import { describeRule } from '../../shared/approval-rules';
import { count } from '../../shared/format';
import { inform, showStatusMessage } from '../ui/dialogs';
import { escapeIcons } from '../ui/escape';

const NO_RULES = 'There are no approval rules. “Always Allow” on an approval saves one.';

/** Lists the rules that "Always Allow" saved, and removes those that are picked. */
export async function manageApprovalRules(rules: Approvals['rules']): Promise<void> {
  const items = rules.list().map((rule) => {
    const { lead, pattern, access, scope } = describeRule(rule);
    const [label, description] = [escapeIcons(`${lead}: ${pattern}`), escapeIcons(access)];
    return { id: rule.id, label, description, detail: escapeIcons(scope) };
  });
  if (items.length === 0) return void inform(NO_RULES);
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Approval Rules',
    placeHolder: 'Choose the rules to remove. Codex then asks again.',
    canPickMany: true,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!picked?.length) return;
  // Another window may have removed one meanwhile.
  for (const { id } of rules.list()) if (picked.some((item) => item.id === id)) rules.remove(id);
  showStatusMessage(`Removed ${count(picked.length, 'rule')}.`);
}
