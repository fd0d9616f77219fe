import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Attachment } from '../../../shared/attachments';
import type { Patch } from '../../../shared/patches';
import { useChat } from '../../host/chat-context';
import { onHostMessage } from '../../host/host';
import { AttachmentChips } from '../../controls/attachment-chips';
import { isImeKey, messageLengthError, sendModeForKey } from '../../controls/sending';
import { TextBox } from '../../controls/text-box';
import { Button } from '../../controls/buttons';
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
export function MessageEditor({
  turnId,
  text,
  attachments,
  hasChanges,
  onChange,
  onCancel,
}: MessageEditorProps): VNode {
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

  function onKeyDown(event: KeyboardEvent): void {
    if (sendModeForKey(event)) send();
    else if (event.key === 'Escape' && !isImeKey(event)) onCancel();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div class="user-message message-editor" role="group" aria-label="Edit message">
      <AttachmentChips attachments={attachments} />
      <TextBox inputRef={input} label="Edited text" value={text} onChange={onChange} onKeyDown={onKeyDown} />
      {lengthError && (
        <div class="error-text" role="alert">
          {lengthError}
        </div>
      )}
      <div class="field-note">Sending replaces this turn and all after it.</div>
      {hasChanges && (
        <Checkbox label="Also undo their changes to files" value={restoreFiles} onChange={setRestoreFiles} />
      )}
      <div class="actions">
        <Button disabled={!canSend} onClick={send}>
          Send
        </Button>
        <Button secondary onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}

function removesTurn(patch: Patch, turnId: string): boolean {
  return patch.op === 'page' && !patch.page.turns.some(({ id }) => id === turnId);
}
