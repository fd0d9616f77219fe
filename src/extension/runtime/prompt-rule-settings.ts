import type { RuleSettings } from '../../services/codex/prompt-rules';
import { userSetting } from './codex-settings';

export const RULES_SECTION = 'wheelhouse.promptRules';

export function readRuleSettings(): RuleSettings {
  return {
    filterEnabled: userSetting(`${RULES_SECTION}.filterEnabled`) === true,
    filters: userSetting(`${RULES_SECTION}.filters`),
    injectionEnabled: userSetting(`${RULES_SECTION}.injectionEnabled`) === true,
    injections: userSetting(`${RULES_SECTION}.injections`),
  };
}
