import type { RuleSettings } from '../../services/codex/prompt-rules/rules';
import { userSetting } from './codex-settings';

export const SECTION = 'wheelhouse.promptRules';

export function readRuleSettings(): RuleSettings {
  return {
    filterEnabled: userSetting(`${SECTION}.filterEnabled`) === true,
    filters: userSetting(`${SECTION}.filters`),
    injectionEnabled: userSetting(`${SECTION}.injectionEnabled`) === true,
    injections: userSetting(`${SECTION}.injections`),
  };
}
