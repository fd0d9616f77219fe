export { readRuleList, RULE_LIST, ruleText, type PromptRule, type RuleSettings } from './apply-rules';
export { PromptRules } from './prompt-rules';
export { PromptStore } from './prompt-store';
