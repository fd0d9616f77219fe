import type { VNode } from 'preact';
import type { Attachment } from '../../../shared/attachments';
import type { PendingMessage } from '../../../shared/conversation';
import type { MessageOrigin } from '../../../shared/transcript';
import { useChat } from '../../host/chat-context';
import { AttachmentChips } from '../../controls/attachment-chips';
import { LinkButton } from '../../controls/buttons';
import { Icon } from '../../controls/icon';
import { truncateText } from '../../text/format';
import { useDisclosure } from '../../controls/disclosure';
import { AutomatedMessageLine } from './automated-message';
import { EventCard } from './event-card';
import './user-message.css';

interface UserMessageProps {
  readonly id: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly origin?: MessageOrigin;
}

export function UserMessage({ id, text, attachments, origin }: UserMessageProps): VNode {
  const [open, toggle] = useDisclosure(id);
  if (origin?.event) return <EventCard id={id} text={text} origin={origin} mark={origin.event} />;
  if (origin) return <AutomatedMessageLine id={id} text={text} origin={origin} />;
  const shortened = truncateText(text);
  return (
    <div class="user-message">
      <span class="visually-hidden">You: </span>
      <AttachmentChips attachments={attachments} />
      {text && (
        <div class="plain-text" dir="auto">
          {open ? text : (shortened ?? text)}
        </div>
      )}
      {shortened !== undefined && (
        <LinkButton onClick={toggle}>{open ? 'Show less' : 'Show more'}</LinkButton>
      )}
    </div>
  );
}

export function OutgoingMessageCard({ message }: { readonly message: PendingMessage }): VNode {
  const { request } = useChat();
  const { id, text, attachments, origin, state } = message;
  return (
    <div class="outgoing">
      <UserMessage id={id} text={text} attachments={attachments} origin={origin} />
      <div class="outgoing-state">
        <Icon name="clockface" />
        {state === 'sending' ? 'Sending…' : 'Not sent yet. Waiting for Codex.'}
        {state === 'queued' && (
          <LinkButton onClick={() => request({ type: 'removePending', messageId: id })}>Remove</LinkButton>
        )}
      </div>
    </div>
  );
}
