import type { VNode } from 'preact';
import { describeRule, type ApprovalRule } from '../../shared/approval-rules';
import type { CommandApproval } from '../../shared/prompts';
import { type PromptAction, PromptFrame, type PromptProps } from './prompt-frame';

interface RuleProps extends PromptProps<CommandApproval> {
  readonly rule: ApprovalRule;
  readonly onBack: () => void;
}

/** Shows what "Always Allow" would save, before it does. */
export function RuleCard({ prompt, waiting, rule, onBack }: RuleProps): VNode {
  const { lead, pattern, access, scope } = describeRule(rule, 'this project');
  const actions: PromptAction[] = [
    {
      label: 'Always Allow',
      hint: 'Allow this request, and save the rule. “Manage Approval Rules” removes it',
      primary: true,
      answer: () => ({ kind: 'decision', decision: 'acceptAlways' }),
    },
    { label: 'Back', answer: () => void onBack() },
  ];
  return (
    <PromptFrame
      prompt={prompt}
      waiting={waiting}
      title="Save this rule?"
      icon="law"
      actions={actions}
      takesFocus
    >
      <div class="prompt-rule">
        {lead}: <code>{pattern}</code>
        <div>
          {access} {scope}
        </div>
      </div>
    </PromptFrame>
  );
}
