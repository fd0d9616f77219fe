import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Attachment } from '../../../shared/attachments';
import { useChat } from '../../host/chat-context';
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
  readonly restoreFiles: boolean;
  readonly onChange: (text: string, restoreFiles: boolean) => void;
  readonly onCancel: () => void;
}

/** Stays open after sending until its turn is replaced, so that no text is lost if the edit is rejected. */
export function MessageEditor(props: MessageEditorProps): VNode {
  const { turnId, text, attachments, hasChanges, restoreFiles, onChange, onCancel } = props;
  const { request } = useChat();
  const input = useRef<HTMLTextAreaElement>(null);
  const lengthError = messageLengthError(text, attachments);
  const canSend = lengthError === undefined && (/\S/.test(text) || attachments.length > 0);
  useLayoutEffect(() => input.current?.setSelectionRange(text.length, text.length), []);

  function send(): void {
    if (canSend) request({ type: 'editMessage', turnId, text, restoreFiles: hasChanges && restoreFiles });
  }

  const onKeyDown = editorKeyHandler(send, onCancel);
  return (
    <div class="user-message message-editor" role="group" aria-label="Edit message">
      <AttachmentChips attachments={attachments} />
      <TextBox
        inputRef={input}
        label="Edited text"
        value={text}
        onChange={(value) => onChange(value, restoreFiles)}
        onKeyDown={onKeyDown}
      />
      {lengthError && <TextError message={lengthError} />}
      <div class="field-note">Sending replaces this turn and all after it.</div>
      {hasChanges && (
        <Checkbox
          label="Also undo their changes to files"
          value={restoreFiles}
          onChange={(value) => onChange(text, value)}
        />
      )}
      <SubmitOrCancel label="Send" disabled={!canSend} onSubmit={send} onCancel={onCancel} />
    </div>
  );
}
