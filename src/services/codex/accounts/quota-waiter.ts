import { remainingPercent } from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import type { Log } from '../../platform/log';
import { WakeSignal } from '../../platform/wake-signal';
import type { AccountRegistry } from './account-registry';
import type { AccountRecord } from './account-store';
import type { AccountSwitcher } from './account-switcher';
import { emptyUntil } from './quota-windows';
import { QUOTA_LAG_MS, switchCandidates } from './switch-rules';

/** A timer stands still while the machine sleeps, and cannot span weeks. So read the clock this often. */
const CLOCK_CHECK_MS = 20_000;
/** The provider's clock may be a little behind ours. */
const RESET_MARGIN_MS = 2000;

export interface QuotaWait {
  /** The account that ran out. */
  readonly accountId: string;
  /** The reset that the failure named. Like `notBefore`, in epoch milliseconds. */
  readonly resetsAt?: number;
  /** The earliest try, unless quota is seen to be back. It is the time of the try if no reset is known. */
  readonly notBefore: number;
  /** Is told when the wait will end, and again whenever that changes. */
  readonly onTime: (at: number) => void;
}

/** Waits until a conversation has quota again: after a reset, or on an account that has become usable. */
export class QuotaWaiter {
  constructor(
    private readonly registry: AccountRegistry,
    private readonly switcher: AccountSwitcher,
    private readonly log: Log,
  ) {}

  /** `nextId` gives the account of the conversation's next turn. Rejects when aborted. */
  async wait(wait: QuotaWait, nextId: () => string, signal: AbortSignal): Promise<void> {
    const since = Date.now();
    const changed = new WakeSignal(this.registry.onChange);
    try {
      await this.refresh(nextId(), since);
      const spent = identityOf(this.registry.find(wait.accountId));
      for (let wasEmpty = false, at = Infinity; Date.now() < at;) {
        signal.throwIfAborted();
        const next = this.registry.find(nextId());
        const isEmpty = remainingPercent(next?.quota) === 0;
        // A limit on one model leaves the account's figures above zero, so only a change in them counts.
        if (!isEmpty && (identityOf(next) === spent ? wasEmpty : !next?.exhaustion && !next?.signedOut))
          return;
        wasEmpty = isEmpty;
        const due = this.dueAt(wait, next, since);
        if (due !== at) wait.onTime((at = due));
        await changed.wait(Math.min(Math.max(at - Date.now(), 0), CLOCK_CHECK_MS), signal);
        // At the reset, fresh figures let automatic switching pick the account that is back.
        await this.refresh(nextId(), Date.now() < at ? Date.now() - QUOTA_LAG_MS : at);
      }
    } finally {
      changed.dispose();
    }
  }

  private dueAt(wait: QuotaWait, next: AccountRecord | undefined, since: number): number {
    const own = emptyUntil(next?.quota, since) ?? (next?.id === wait.accountId ? wait.resetsAt : undefined);
    const others = switchCandidates(this.registry.state).map(
      ({ quota }) => emptyUntil(quota, since) ?? Infinity,
    );
    return dueAfterReset(Math.min(own ?? 0, ...others), wait.notBefore);
  }

  private async refresh(nextId: string, readBefore: number): Promise<void> {
    const { state } = this.registry;
    if (!state.available) return;
    const ids = new Set([nextId, ...switchCandidates(state).map(({ id }) => id)]);
    await this.switcher
      .refreshStale([...ids], readBefore)
      .catch((error: unknown) => this.log.warn(`Could not read the quota: ${messageOf(error)}`));
  }
}

export function dueAfterReset(resetsAt: number | undefined, notBefore: number): number {
  return Math.max((resetsAt ?? 0) + RESET_MARGIN_MS, notBefore);
}

/** Changes with another account, a new key, or another person's login. */
function identityOf(account: AccountRecord | undefined): string {
  return JSON.stringify([account?.id, account?.revision, account?.chatGpt?.email]);
}
