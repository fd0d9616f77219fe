import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { escapeHiddenCharacters } from '../../shared/hidden-characters';
import type { CommandApproval, FileChangeApproval, PermissionsApproval } from '../../shared/prompts';
import { useChat } from '../host/chat-context';
import { FileEditView } from '../cards/changes/file-change';
import { relativePath } from '../text/paths';
import { DECISION_LABELS } from './prompt-labels';
import { type PromptAction, PromptFrame, type PromptProps } from './prompt-frame';
import { RuleCard } from './rule-card';

const ICONS = { command: 'terminal', fileChange: 'diff-multiple', permissions: 'shield' };
/** The diffs of this many files start open. */
const OPEN_DIFFS = 3;

type ApprovalPrompt = CommandApproval | FileChangeApproval | PermissionsApproval;

export function ApprovalCard({ prompt, waiting }: PromptProps<ApprovalPrompt>): VNode {
  const { id, folder } = useChat();
  // A short view has no room for the rule beside the request, and nobody must save a rule that they have not seen.
  const [step, setStep] = useState<'request' | 'rule' | 'back'>('request');
  if (step === 'rule' && prompt.kind === 'command' && prompt.rule)
    return <RuleCard prompt={prompt} waiting={waiting} rule={prompt.rule} onBack={() => setStep('back')} />;
  const actions = prompt.decisions.map((decision): PromptAction => ({
    ...DECISION_LABELS[decision],
    primary: decision === 'accept',
    answer: () => (decision === 'acceptAlways' ? void setStep('rule') : { kind: 'decision', decision }),
  }));
  return (
    <PromptFrame
      prompt={prompt}
      waiting={waiting}
      icon={ICONS[prompt.kind]}
      actions={actions}
      takesFocus={step === 'back'}
    >
      {prompt.kind === 'command' && prompt.command && (
        <pre class="code-box">{escapeHiddenCharacters(prompt.command)}</pre>
      )}
      {prompt.kind === 'command' && prompt.folder && prompt.folder !== folder && (
        <div class="step-caption">In {escapeHiddenCharacters(relativePath(prompt.folder, folder))}</div>
      )}
      {prompt.grants.length > 0 && (
        <div>
          <div class="step-caption">Allowing this grants:</div>
          <ul class="prompt-grants">
            {prompt.grants.map((grant) => (
              <li key={grant}>{escapeHiddenCharacters(grant)}</li>
            ))}
          </ul>
        </div>
      )}
      {prompt.kind === 'fileChange' && prompt.edits.length > 0 && (
        <div class="card">
          {prompt.edits.map((edit, index) => (
            <FileEditView
              key={edit.path}
              id={`${id} ${prompt.id} ${edit.path}`}
              edit={edit}
              applied={false}
              startsOpen={index < OPEN_DIFFS}
            />
          ))}
        </div>
      )}
      {/* The reason comes last, so that a long one cannot push the request out of view. */}
      {prompt.reason && <div class="plain-text">{prompt.reason}</div>}
    </PromptFrame>
  );
}
