import type { VNode } from 'preact';
import {
  accountIcon,
  describeAccount,
  isUnusable,
  quotaBadge,
  accountStatusLines,
} from '../../shared/account-text';
import type { AccountsState, ConversationAccount } from '../../shared/accounts';
import type { AccountAction } from '../../shared/setup';
import { useChat, useSingleRequest } from '../host/chat-context';
import { LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { Picker } from '../controls/picker';
import './account-picker.css';

interface AccountPickerProps {
  readonly state: AccountsState;
  /** The account that this conversation is loaded on. */
  readonly current?: ConversationAccount;
  readonly busy: boolean;
}

/** Shows the account of the conversation's next turn. */
export function AccountPicker({ state, current, busy }: AccountPickerProps): VNode | null {
  const { request } = useChat();
  const { available, accounts, activeId, automatic, autoSwitch } = state;
  const keepsCurrent = busy ? current?.pending === undefined : automatic && autoSwitch.mode === 'concurrent';
  const account =
    (keepsCurrent && accounts.find(({ id }) => id === current?.id)) ||
    accounts.find(({ id }) => id === activeId);
  if (!available || !account) return null;
  const perform = (action: AccountAction) => (): void => request({ type: 'setupAction', action });
  const choices = accounts.map((each) => ({
    id: each.id,
    label: each.name,
    description: [describeAccount(each), ...accountStatusLines(each, Date.now())].join('\n'),
  }));
  return (
    <div class={accounts.length > 1 && isUnusable(account) ? 'account unusable' : 'account'}>
      <Picker
        name="Account"
        icon={accountIcon(account)}
        badge={quotaBadge(account)}
        choices={choices}
        value={account.id}
        actions={[
          { label: 'Add Account…', run: perform('addAccount') },
          { label: 'Manage Accounts…', run: perform('manageAccounts') },
        ]}
        onOpen={perform('refreshAccounts')}
        onPick={(accountId) => request({ type: 'chooseAccount', accountId })}
      />
    </div>
  );
}

export function PendingSwitchNote({ from, to }: { readonly from: string; readonly to: string }): VNode {
  const { sent, request } = useSingleRequest();
  return (
    <div class="note boxed pending-switch" role="status">
      <Icon name="arrow-swap" />
      <span class="note-text">
        <span class="note-title">The next turn uses {to}.</span> This one finishes on {from}.{' '}
        <LinkButton
          title={`Stop this turn, and go on with ${to} now`}
          disabled={sent}
          onClick={() => request({ type: 'switchNow' })}
        >
          Stop and Continue
        </LinkButton>
      </span>
    </div>
  );
}
