import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ValidatedForm } from '../../shared/prompt-form';
import type { Answer, Prompt } from '../../shared/prompts';
import { useChat, useSingleRequest } from '../host/chat-context';
import { Button, LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { promptTitle } from './prompt-labels';
import './prompt.css';
import { useClipped } from './use-clipped';

/** A new prompt's buttons are disabled for this long, so that a click meant for something else cannot answer it. */
const ENABLE_DELAY_MS = 500;

export interface PromptProps<Kind extends Prompt> {
  readonly prompt: Kind;
  /** How many more prompts wait behind this one. */
  readonly waiting: number;
}

export interface PromptAction {
  readonly label: string;
  readonly hint?: string;
  readonly primary?: boolean;
  /** Returns undefined to keep the prompt open, as when a form is incomplete. */
  readonly answer: () => Answer | undefined;
}

export const DECLINE_ACTION: PromptAction = {
  label: 'Decline',
  answer: () => ({ kind: 'decision', decision: 'decline' }),
};

export function submitAction(label: string, form: ValidatedForm, onInvalid: () => void): PromptAction {
  const answer = (): Answer | undefined => {
    if (form.errors.size === 0) return { kind: 'values', values: form.values };
    onInvalid();
    return undefined;
  };
  return { label, primary: true, answer };
}

interface FrameProps extends PromptProps<Prompt> {
  readonly icon: string;
  readonly title?: string;
  /** Only where the user's own click has replaced the buttons, one of which had the focus. */
  readonly takesFocus?: boolean;
  readonly actions: readonly PromptAction[];
  readonly children: ComponentChildren;
}

export function PromptFrame(props: FrameProps): VNode {
  const { prompt, waiting, icon, title = promptTitle(prompt), takesFocus, actions, children } = props;
  const { sent, request } = useSingleRequest();
  const content = useRef<HTMLDivElement>(null);
  const isClipped = useClipped(content);
  const [enabled, setEnabled] = useState(false);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setEnabled(true), ENABLE_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  useLayoutEffect(() => {
    if (takesFocus) content.current?.parentElement?.focus();
  }, [takesFocus]);

  function submit(action: PromptAction, { detail: clicks }: MouseEvent): void {
    // Ignore a second click: the system's double-click time can be longer than `ENABLE_DELAY_MS`.
    const answer = clicks > 1 ? undefined : action.answer();
    if (answer) request({ type: 'answer', promptId: prompt.id, answer });
  }

  return (
    <section class="prompt" aria-label={title}>
      <div class="prompt-header">
        <Icon name={icon} />
        <h2>{title}</h2>
        {waiting > 0 && <span class="prompt-waiting">{waiting} more waiting</span>}
      </div>
      <div class="prompt-body" role="group" aria-label="Request" tabIndex={isClipped ? 0 : -1}>
        <div class="prompt-content" ref={content}>
          {children}
        </div>
      </div>
      <div class="prompt-footer">
        {isClipped && prompt.kind !== 'questions' && <ClippedNote promptId={prompt.id} />}
        <div class="actions" onKeyDownCapture={ignoreKeyRepeat}>
          {actions.map((action) => (
            <Button
              key={action.label}
              secondary={!action.primary}
              title={action.hint}
              disabled={sent || !enabled}
              onClick={(event) => submit(action, event)}
            >
              {action.label}
            </Button>
          ))}
        </div>
      </div>
    </section>
  );
}

function ClippedNote({ promptId }: { readonly promptId: string }): VNode {
  const { request } = useChat();
  const showAll = (): void => request({ type: 'showPrompt', promptId });
  return (
    <div class="prompt-clipped">
      <Icon name="warning" />
      <span>Only part is shown.</span>
      <LinkButton title="Open the whole request in an editor" onClick={showAll}>
        Show All
      </LinkButton>
    </div>
  );
}

function ignoreKeyRepeat(event: KeyboardEvent): void {
  if (event.repeat && (event.key === 'Enter' || event.key === ' ')) event.preventDefault();
}
