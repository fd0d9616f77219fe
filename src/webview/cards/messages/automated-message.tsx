import type { VNode } from 'preact';
import type { MessageOrigin } from '../../../shared/transcript';
import { Icon } from '../../controls/icon';
import { useDisclosure } from '../../controls/disclosure';
import './automated-message.css';

interface AutomatedMessageProps {
  readonly id: string;
  readonly text: string;
  readonly origin: MessageOrigin;
}

/** A message that Wheelhouse sent, styled so that it cannot be mistaken for the user's. */
export function AutomatedMessageLine({ id, text, origin }: AutomatedMessageProps): VNode {
  const { label, untrusted } = origin;
  const [open, toggle] = useDisclosure(id);
  return (
    <div class="automated-message">
      <button type="button" class="step-line" aria-expanded={open} onClick={toggle}>
        <Icon name="milestone" />
        <span class="visually-hidden">Wheelhouse: </span>
        <span class="automated-message-label truncate" title={label}>
          {label}
        </span>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
      </button>
      {open && (
        <div class="step-body">
          {untrusted && <pre class="code-box">{untrusted}</pre>}
          <div class="plain-text muted" dir="auto">
            {text}
          </div>
        </div>
      )}
    </div>
  );
}
