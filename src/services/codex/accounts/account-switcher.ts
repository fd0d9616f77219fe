import type { Account } from '../../../shared/accounts';
import type { AccountRegistry } from './account-registry';
import type { QuotaTracker } from './quota-tracker';
import { isEligible, isInRotation, nextActiveAccount, QUOTA_LAG_MS } from './switch-rules';

/** Decides when automatic switching reads the quotas, and stores the account that it selects. */
export class AccountSwitcher {
  /** When each account's quota was last requested, successfully or not, in epoch milliseconds. */
  private readonly checkedAt = new Map<string, number>();
  private disposed = false;

  constructor(
    private readonly registry: AccountRegistry,
    private readonly quotas: QuotaTracker,
  ) {}

  /** Reads these accounts' quotas, then switches if the rules say so and the user has not chosen meanwhile. */
  async refreshAndSwitch(ids: readonly string[]): Promise<void> {
    const { manualChoices } = this.registry.choice;
    for (const id of ids) this.checkedAt.set(id, Date.now());
    await this.quotas.refresh(ids);
    if (this.disposed || !this.registry.choice.autoSwitch.enabled) return;
    this.registry.reload();
    const activeId = nextActiveAccount(this.registry.state);
    this.registry.write((store) => {
      const choice = store.choice();
      const isValid = choice.manualChoices === manualChoices && store.all().some(({ id }) => id === activeId);
      if (isValid && activeId !== choice.activeId) store.putChoice({ ...choice, activeId, automatic: true });
    });
  }

  /** Like `refreshAndSwitch`, but reads only the quotas that were last requested before this time. */
  refreshStale(ids: readonly string[], before: number): Promise<void> {
    return this.refreshAndSwitch(ids.filter((id) => (this.checkedAt.get(id) ?? 0) < before));
  }

  /** Delays a turn for a quota refresh only if the automatically selected account is no longer eligible. */
  async beforeTurn(): Promise<void> {
    const { accounts, activeId, automatic, autoSwitch } = this.registry.state;
    if (!autoSwitch.enabled || !automatic) return;
    if (!accounts.some((account) => account.id === activeId && isEligible(account, autoSwitch)))
      await this.refreshAndSwitch(this.dueForRecheck());
  }

  async afterTurn(accountId: string, hitLimit: boolean): Promise<void> {
    if (hitLimit)
      this.registry.update(accountId, ({ chatGpt }) => (chatGpt ? { exhaustion: { at: Date.now() } } : {}));
    const { accounts, autoSwitch } = this.registry.state;
    if (!autoSwitch.enabled) return;
    const others = hitLimit ? accounts.filter(isInRotation).map(({ id }) => id) : this.dueForRecheck();
    await this.refreshAndSwitch([...new Set([accountId, ...others])]);
  }

  dispose(): void {
    this.disposed = true;
  }

  /** Ineligible accounts in the rotation whose quota has since been reset, or was last checked long ago. */
  private dueForRecheck(): string[] {
    const { accounts, autoSwitch } = this.registry.state;
    const now = Date.now();
    const isDue = ({ id, quota }: Account): boolean => {
      const since = Math.max(this.checkedAt.get(id) ?? 0, quota?.readAt ?? 0);
      const wasReset = quota?.windows.some(({ resetsAt = 0 }) => resetsAt > since && resetsAt <= now);
      return wasReset === true || now - since >= QUOTA_LAG_MS;
    };
    return accounts
      .filter((account) => isInRotation(account) && !isEligible(account, autoSwitch) && isDue(account))
      .map(({ id }) => id);
  }
}
