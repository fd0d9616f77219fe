import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PendingMessage } from '../../shared/conversation';
import { useChat } from '../host/chat-context';
import { memo } from '../host/memo';
import { eventHeading } from '../cards/messages/event-card';
import { IconButton, LinkButton, SubmitOrCancel } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { count, firstLine } from '../text/format';
import { unsentReason } from './pending-messages';
import './queued-messages.css';
import { editorKeyHandler, messageLengthError } from '../controls/sending';
import { TextBox, TextError } from '../controls/text-box';

interface QueueProps {
  readonly messages: readonly PendingMessage[];
  readonly isTurnRunning: boolean;
}

export const QueuedMessages = memo(({ messages, isTurnRunning }: QueueProps): VNode | null => {
  const { request } = useChat();
  if (messages.length === 0) return null;
  const allQueued = messages.every(({ state }) => state === 'queued' || state === 'editing');
  return (
    <section class="queue" aria-label="Queued messages">
      <div class="queue-header">
        {count(messages.length, 'message')} {allQueued ? 'queued' : 'not sent'}
        {messages.some(({ state }) => state === 'paused' || state === 'editing') && (
          <LinkButton onClick={() => request({ type: 'resumeQueue' })}>Resume</LinkButton>
        )}
      </div>
      <ol>
        {messages.map((message, index) => (
          <QueueEntry
            key={message.id}
            message={message}
            isTurnRunning={isTurnRunning}
            isFirst={index === 0}
            isLast={index === messages.length - 1}
          />
        ))}
      </ol>
    </section>
  );
});

interface EntryProps {
  readonly message: PendingMessage;
  readonly isTurnRunning: boolean;
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

function QueueEntry({ message, isTurnRunning, isFirst, isLast }: EntryProps): VNode {
  const { request } = useChat();
  const [editing, setEditing] = useState(false);
  const { id: messageId, text, attachments, state, origin } = message;
  const reason = unsentReason(message);
  const move = (direction: 'up' | 'down') => (): void =>
    request({ type: 'movePending', messageId, direction });

  if (editing) return <QueueEditor message={message} onClose={() => setEditing(false)} />;
  return (
    <li class="queue-entry" data-state={state}>
      <div class="icon-line">
        <Icon name={state === 'failed' ? 'error' : state === 'paused' ? 'debug-pause' : 'clockface'} />
        <span class="queue-text truncate" title={text.slice(0, 1000)}>
          {origin?.event ? eventHeading(origin.label, origin.event) : (origin?.label ?? firstLine(text))}
          {attachments.length > 0 && <span class="muted"> {count(attachments.length, 'attachment')}</span>}
        </span>
        {!(isFirst && isLast) && (
          <span class="queue-order">
            <IconButton icon="chevron-up" label="Move up" disabled={isFirst} onClick={move('up')} />
            <IconButton icon="chevron-down" label="Move down" disabled={isLast} onClick={move('down')} />
          </span>
        )}
        {!origin?.event && <IconButton icon="edit" label="Edit" onClick={() => setEditing(true)} />}
        {/* Ignore the second click of a double click: it would hit the next entry, which has moved up. */}
        <IconButton
          icon="send"
          label="Send now"
          title={isTurnRunning ? 'Send now, steering the running turn' : 'Send now'}
          onClick={({ detail }) => detail < 2 && request({ type: 'sendPendingNow', messageId })}
        />
        <IconButton
          icon="close"
          label="Remove"
          onClick={({ detail }) => detail < 2 && request({ type: 'removePending', messageId })}
        />
      </div>
      {reason && <div class="queue-reason">{reason}</div>}
    </li>
  );
}

type EditorProps = { readonly message: PendingMessage; readonly onClose: () => void };

function QueueEditor({ message, onClose }: EditorProps): VNode {
  const { request } = useChat();
  const input = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(message.text);
  const lengthError = messageLengthError(text, message.attachments);
  const canSave = lengthError === undefined && (/\S/.test(text) || message.attachments.length > 0);
  useLayoutEffect(() => input.current?.focus(), []);

  // The message may be sent before the host marks it as being edited. The host then puts the edit into the draft.
  const unsaved = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    const messageId = message.id;
    request({ type: 'markEditing', messageId, editing: true });
    return () => {
      if (unsaved.current) request({ type: 'editPending', messageId, text: unsaved.current });
      request({ type: 'markEditing', messageId, editing: false });
    };
  }, []);

  function change(value: string): void {
    unsaved.current = value !== message.text && /\S/.test(value) ? value : undefined;
    setText(value);
  }

  function close(): void {
    unsaved.current = undefined;
    onClose();
  }

  function save(): void {
    if (!canSave) return;
    request({ type: 'editPending', messageId: message.id, text });
    close();
  }

  const onKeyDown = editorKeyHandler(save, close);
  return (
    <li class="queue-editor">
      <TextBox inputRef={input} label="Queued text" value={text} onChange={change} onKeyDown={onKeyDown} />
      {lengthError && <TextError message={lengthError} />}
      <SubmitOrCancel label="Save" disabled={!canSave} onSubmit={save} onCancel={close} />
    </li>
  );
}
