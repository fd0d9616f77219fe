import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatResetTime } from '../../shared/account-text';
import type { PendingRetry } from '../../shared/conversation';
import type { SetupAction } from '../../shared/setup';
import type { TurnFailure } from '../../shared/transcript';
import { useChat } from '../host/chat-context';
import { Button } from '../controls/buttons';
import { Callout } from '../controls/callout';
import { Icon } from '../controls/icon';
import { LinkedText } from '../controls/linked-text';
import { formatDuration } from '../text/format';
import { ContinueButton } from './turn-status';

interface RecoveryAction {
  readonly label: string;
  readonly action: SetupAction;
  /** Whether a retry would fail without this action. */
  readonly isRequired: boolean;
}

function recoveryAction({ nextStep, limit }: TurnFailure): RecoveryAction | undefined {
  if (nextStep === 'signIn') return { label: 'Sign In', action: 'renewSignIn', isRequired: true };
  if (limit === 'usage') return { label: 'Switch Account', action: 'chooseAccount', isRequired: true };
  if (nextStep !== 'checkConnection') return undefined;
  return { label: 'Proxy Settings', action: 'openProxySettings', isRequired: false };
}

interface FailureProps {
  readonly failure?: TurnFailure;
  readonly actionable: boolean;
}

export function FailureCard({ failure, actionable }: FailureProps): VNode {
  const { request } = useChat();
  const title = failure?.summary ?? 'The turn failed.';
  // Show only a note: the conversation has continued since, often automatically on another account.
  if (failure?.limit && !actionable) return <EarlierLimitNote text={title} detail={failure.detail} />;
  const recovery = failure && recoveryAction(failure);
  const isRequired = recovery?.isRequired ?? false;
  const mayWait = failure?.reset !== undefined;
  const recoveryButton = recovery && (
    <Button
      secondary={!isRequired || mayWait}
      onClick={() => request({ type: 'setupAction', action: recovery.action })}
    >
      {recovery.label}
    </Button>
  );
  const retryLabel = failure?.limit === 'context' ? 'Compact and Retry' : 'Retry';
  return (
    <div class="turn-failure">
      <Callout
        severity="error"
        title={title}
        detail={failure?.detail && failure.detail !== title && <LinkedText text={failure.detail} />}
      >
        {actionable && (
          <div class="actions">
            {mayWait && <Button onClick={() => request({ type: 'waitForQuota' })}>Wait for Reset</Button>}
            {isRequired && recoveryButton}
            <ContinueButton label={retryLabel} secondary={isRequired} />
            {!isRequired && recoveryButton}
          </div>
        )}
      </Callout>
    </div>
  );
}

export function QuotaWaitCard({ retry }: { readonly retry: PendingRetry }): VNode {
  const { request } = useChat();
  const detail = `The turn goes on by itself. Next try: ${formatResetTime(retry.at, Date.now())}.`;
  return (
    <div class="turn-failure">
      <Callout severity="warning" title="Waiting for the quota to reset." detail={detail}>
        <div class="actions">
          <ContinueButton label="Retry Now" secondary />
          <Button secondary onClick={() => request({ type: 'setupAction', action: 'chooseAccount' })}>
            Switch Account
          </Button>
          <Button secondary onClick={() => request({ type: 'stop' })}>
            Stop Waiting
          </Button>
        </div>
      </Callout>
    </div>
  );
}

export function RetryCountdown({ retry }: { readonly retry: PendingRetry }): VNode {
  const { request } = useChat();
  const seconds = useSecondsLeft(retry);
  // The `timer` role keeps screen readers from announcing every tick.
  const timer = (
    <span role="timer">{seconds > 0 ? `Retrying in ${formatDuration(seconds * 1000)}` : 'Retrying…'}</span>
  );
  return (
    <div class="turn-failure">
      <Callout severity="warning" title="The model is at capacity." detail={timer}>
        <div class="actions">
          <ContinueButton label="Retry Now" secondary />
          <Button secondary onClick={() => request({ type: 'stop' })}>
            Stop Retrying
          </Button>
        </div>
      </Callout>
    </div>
  );
}

/** A remote host's clock may differ from ours, so if `at` is implausible, count down the full pause from now. */
function useSecondsLeft({ at, pauseMs }: PendingRetry): number {
  const [now, setNow] = useState(Date.now());
  const [end] = useState(at > now + pauseMs || at < now - 1000 ? now + pauseMs : at);
  useEffect(() => {
    if (now >= end) return;
    const timer = setTimeout(() => setNow(Date.now()), (end - now) % 1000 || 1000);
    return () => clearTimeout(timer);
  }, [now, end]);
  return Math.ceil((end - now) / 1000);
}

export function CapacityNote({ times }: { readonly times: number }): VNode {
  return <EarlierLimitNote text={`The model was at capacity${times > 1 ? ` for ${times} tries` : ''}.`} />;
}

function EarlierLimitNote({ text, detail }: { readonly text: string; readonly detail?: string }): VNode {
  return (
    <div class="interrupted" title={detail}>
      <Icon name="dashboard" />
      <span class="note-text">{text}</span>
    </div>
  );
}
