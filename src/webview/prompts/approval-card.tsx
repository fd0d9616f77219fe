import type { VNode } from 'preact';
import { describeRule, type ApprovalRule } from '../../shared/approval-rules';
import { escapeHiddenCharacters } from '../../shared/hidden-characters';
import type { CommandApproval, FileChangeApproval, PermissionsApproval } from '../../shared/prompts';
import { useChat } from '../host/chat-context';
import { FileEditView } from '../cards/changes/file-change';
import { relativePath } from '../text/paths';
import { DECISION_LABELS } from './prompt-labels';
import { type PromptAction, PromptFrame, type PromptProps } from './prompt-frame';

const ICONS = { command: 'terminal', fileChange: 'diff-multiple', permissions: 'shield' };
/** The diffs of this many files start open. */
const OPEN_DIFFS = 3;

type ApprovalPrompt = CommandApproval | FileChangeApproval | PermissionsApproval;

export function ApprovalCard({ prompt, waiting }: PromptProps<ApprovalPrompt>): VNode {
  const { id, folder } = useChat();
  const actions = prompt.decisions.map((decision): PromptAction => ({
    ...DECISION_LABELS[decision],
    primary: decision === 'accept',
    answer: () => ({ kind: 'decision', decision }),
  }));
  return (
    <PromptFrame prompt={prompt} waiting={waiting} icon={ICONS[prompt.kind]} actions={actions}>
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
      {prompt.kind === 'command' && prompt.rule && <ProposedRule rule={prompt.rule} />}
      {/* The reason comes last, so that a long one cannot push the request out of view. */}
      {prompt.reason && <div class="plain-text">{prompt.reason}</div>}
    </PromptFrame>
  );
}

function ProposedRule({ rule }: { readonly rule: ApprovalRule }): VNode {
  const { lead, pattern, access, scope } = describeRule(rule);
  return (
    <div class="prompt-rule">
      <b>Always Allow:</b> {lead}
      {rule.kind !== 'exact' && (
        <>
          {' '}
          <code>{pattern}</code>
        </>
      )}
      . {access} {scope}
    </div>
  );
}
