import type { VNode } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import { editedText, textEditDraft } from '../../../shared/form-drafts';
import { portableMarkdown } from '../../../shared/reply-markers';
import type { ReplyItem } from '../../../shared/transcript';
import { Button, CopyButton, IconButton } from '../../controls/buttons';
import { Icon } from '../../controls/icon';
import { messageLengthError } from '../../controls/sending';
import { TextBox, TextError } from '../../controls/text-box';
import { useChat, useSingleRequest } from '../../host/chat-context';
import { useFormDraft } from '../../host/form-drafts';
import { Markdown } from '../../markdown/markdown';
import { OpenProposalContext } from './open-proposal';
import './proposal-card.css';

/** A plan that Codex proposes in plan mode. */
export function ProposalCard({ item }: { readonly item: ReplyItem }): VNode {
  const { request } = useChat();
  const isOpen = useContext(OpenProposalContext) === item.id;
  const [form, setForm] = useFormDraft(`plan:${item.id}`);
  const edited = form && editedText(form);
  const setEdited = (text: string): void => setForm(textEditDraft(text, item.text));
  const body = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLTextAreaElement>(null);
  const text = edited ?? item.text;
  const isEdited = text !== item.text;
  const isEditing = isOpen && edited !== undefined;
  const editedTitle = isOpen ? 'Plan, edited by you' : 'Your edit, not sent here';

  function comment(): void {
    const selection = getSelection();
    const isInPlan = selection && body.current?.contains(selection.anchorNode);
    request({ type: 'commentOnPlan', quote: isInPlan ? selection.toString() : '' });
  }

  function edit(): void {
    setEdited(item.text);
    requestAnimationFrame(() => input.current?.focus());
  }

  return (
    <div class="card proposal" role="group" aria-label="Proposed plan">
      <div class="card-header">
        <Icon name="checklist" />
        <span class="truncate">{isEdited ? editedTitle : 'Proposed plan'}</span>
        <CopyButton
          label="Copy plan"
          onCopy={() => request({ type: 'copy', text: portableMarkdown(text) })}
        />
        {isEdited && !isOpen && <IconButton icon="discard" label="Discard edits" onClick={() => setForm()} />}
      </div>
      {isEditing ? (
        <TextBox inputRef={input} label="Plan" value={text} onChange={setEdited} onKeyDown={() => {}} />
      ) : (
        <div class="proposal-body" ref={body}>
          <Markdown key={isEdited} text={text} streaming={item.status === 'running'} onRequest={request} />
        </div>
      )}
      {isOpen && (
        <div class="proposal-footer">
          <CarryOut planId={item.id} plan={text} isEdited={isEdited} />
          {isEditing ? (
            <div class="proposal-revise">
              <button type="button" class="picker-button" onClick={() => setForm()}>
                <Icon name="discard" /> Discard Edits
              </button>
            </div>
          ) : (
            <div class="proposal-revise">
              <button
                type="button"
                class="picker-button"
                title="Select a part first to quote it"
                onClick={comment}
              >
                <Icon name="comment" /> Comment
              </button>
              <button type="button" class="picker-button" onClick={edit}>
                <Icon name="edit" /> Edit
              </button>
            </div>
          )}
          {isEditing && <div class="field-note">Your edits go with these buttons, not with a message.</div>}
        </div>
      )}
    </div>
  );
}

type CarryOutProps = { readonly planId: string; readonly plan: string; readonly isEdited: boolean };

function CarryOut({ planId, plan, isEdited }: CarryOutProps): VNode {
  const { request } = useChat();
  const once = useSingleRequest();
  const error = messageLengthError(plan, []);
  const disabled = once.sent || error !== undefined || !/\S/.test(plan);
  return (
    <div class="actions">
      {error && <TextError message={error} />}
      <Button
        title="Leave plan mode, and have Codex do it in this conversation"
        disabled={disabled}
        onClick={() => once.request({ type: 'carryOutPlan', planId, edited: isEdited ? plan : undefined })}
      >
        Carry Out
      </Button>
      <Button
        secondary
        title="Codex works on the plan until the project’s checks pass"
        disabled={disabled}
        onClick={() => request({ type: 'startRun', plan })}
      >
        Start Gated Run…
      </Button>
    </div>
  );
}
