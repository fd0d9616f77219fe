import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Attachment } from '../../../shared/attachments';
import type { Patch } from '../../../shared/patches';
import { useChat } from '../../host/chat-context';
import { onHostMessage } from '../../host/host';
import { AttachmentChips } from '../../controls/attachment-chips';
import { editorKeyHandler, messageLengthError } from '../../controls/sending';
import { TextBox, TextError } from '../../controls/text-box';
import { SubmitOrCancel } from '../../controls/buttons';
import { Checkbox } from '../../controls/fields';

interface MessageEditorProps {
  readonly turnId: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly hasChanges: boolean;
  /** Called without text once the edit has been applied. */
  readonly onChange: (text?: string) => void;
  readonly onCancel: () => void;
}

/** Stays open after sending until its turn is replaced, so that no text is lost if the edit is rejected. */
export function MessageEditor(props: MessageEditorProps): VNode {
  const { turnId, text, attachments, hasChanges, onChange, onCancel } = props;
  const { request } = useChat();
  const input = useRef<HTMLTextAreaElement>(null);
  const [restoreFiles, setRestoreFiles] = useState(false);
  const lengthError = messageLengthError(text, attachments);
  const canSend = lengthError === undefined && (/\S/.test(text) || attachments.length > 0);
  useLayoutEffect(() => input.current?.setSelectionRange(text.length, text.length), []);

  const [isSent, setSent] = useState(false);
  useLayoutEffect(() => {
    if (!isSent) return;
    return onHostMessage((message) => {
      if (message.type === 'patches' && message.patches.some((patch) => removesTurn(patch, turnId)))
        onChange();
    });
  }, [isSent]);

  function send(): void {
    if (!canSend) return;
    setSent(true);
    request({ type: 'editMessage', turnId, text, restoreFiles: hasChanges && restoreFiles });
  }

  const onKeyDown = editorKeyHandler(send, onCancel);
  return (
    <div class="user-message message-editor" role="group" aria-label="Edit message">
      <AttachmentChips attachments={attachments} />
      <TextBox inputRef={input} label="Edited text" value={text} onChange={onChange} onKeyDown={onKeyDown} />
      {lengthError && <TextError message={lengthError} />}
      <div class="field-note">Sending replaces this turn and all after it.</div>
      {hasChanges && (
        <Checkbox label="Also undo their changes to files" value={restoreFiles} onChange={setRestoreFiles} />
      )}
      <SubmitOrCancel label="Send" disabled={!canSend} onSubmit={send} onCancel={onCancel} />
    </div>
  );
}

function removesTurn(patch: Patch, turnId: string): boolean {
  return patch.op === 'page' && !patch.page.turns.some(({ id }) => id === turnId);
}
