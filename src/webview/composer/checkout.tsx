import type { VNode } from 'preact';
import type { Checkout, CheckoutAction } from '../../shared/checkout';
import { useChat } from '../host/chat-context';
import { LinkButton } from '../controls/buttons';
import { Callout } from '../controls/callout';
import { Icon } from '../controls/icon';
import './checkout.css';

/** A worktree's name says more than the commit that it is at. */
const COMMIT_ID = /^[0-9a-f]{7,}$/;

interface LabelProps {
  readonly checkout: Checkout;
  /** Whether the conversation has no message yet. */
  readonly isNew: boolean;
}

/** The branch, beside the project's name. */
export function CheckoutLabel({ checkout: { head, linked, worktree }, isNew }: LabelProps): VNode {
  const { request } = useChat();
  const branch = worktree && COMMIT_ID.test(head ?? '') ? undefined : head;
  const text = [worktree?.name ?? (linked && 'worktree'), branch].filter(Boolean).join(' · ');
  const content = [<Icon name={linked ? 'worktree' : 'git-branch'} />, <span class="truncate">{text}</span>];
  if (!worktree && !isNew)
    return (
      <span class="composer-project checkout" title={text}>
        {content}
      </span>
    );
  return (
    <button
      type="button"
      class="composer-project checkout"
      aria-label={worktree ? `Worktree: ${worktree.name}` : `Branch: ${text}`}
      title={worktree ? `Apply, open or remove ${worktree.name}` : 'Choose a branch, or start in a worktree'}
      onClick={() => request({ type: 'checkoutAction', action: worktree ? 'worktree.menu' : 'switchBranch' })}
    >
      {content}
      <Icon name="chevron-down" />
    </button>
  );
}

/** Explains that messages are waiting for the worktree's setup. */
export function WorktreeSetupNote({ worktree }: Pick<Checkout, 'worktree'>): VNode | null {
  const { request } = useChat();
  const link = (label: string, action: CheckoutAction): VNode => (
    <LinkButton onClick={() => request({ type: 'checkoutAction', action })}>{label}</LinkButton>
  );
  if (worktree?.state === 'preparing')
    return (
      <Callout
        severity="progress"
        role="status"
        title="Setting up the worktree"
        detail="Messages wait for it."
      >
        <div class="setup-links">
          {link('Show Output', 'worktree.showOutput')}
          {link('Cancel', 'worktree.cancelSetup')}
        </div>
      </Callout>
    );
  if (worktree?.state !== 'unfinished') return null;
  return (
    <Callout
      severity="warning"
      role="alert"
      title="The worktree is kept, but not set up. Messages wait."
      detail={worktree.problem}
    >
      <div class="setup-links">
        {link('Run Setup', 'worktree.setUp')}
        {link('Continue Anyway', 'worktree.skipSetup')}
        {link('Show Output', 'worktree.showOutput')}
      </div>
    </Callout>
  );
}

export function WorktreeGoneNote({ restorable }: { readonly restorable?: boolean }): VNode {
  const { request } = useChat();
  return (
    <div class="archived column">
      <div class="note boxed">
        <Icon name="worktree" />
        <span class="note-text">
          <span class="note-title">This conversation’s worktree is gone.</span> You can still read it. Start a
          new conversation to go on.{' '}
          {restorable && (
            <LinkButton onClick={() => request({ type: 'checkoutAction', action: 'worktree.restore' })}>
              Restore Worktree
            </LinkButton>
          )}
        </span>
      </div>
    </div>
  );
}
