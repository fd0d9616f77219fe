export type { RuleSettings } from './apply-rules';
export { guiRulesFile } from './import-gui-rules';
export { PromptRules } from './prompt-rules';
export { PromptStore } from './prompt-store';
