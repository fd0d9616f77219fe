import type { Account } from '../../../shared/accounts';
import { isEligible, isMember, nextActive, QUOTA_LAG_MS } from './choice';
import type { Quotas } from './quotas';
import type { Roster } from './roster';

/** Decides when automatic switching reads the quotas, and stores the account that it selects. */
export class Switcher {
  /** When each account's quota was last requested, successfully or not, in epoch milliseconds. */
  private readonly askedAt = new Map<string, number>();
  private disposed = false;

  constructor(
    private readonly roster: Roster,
    private readonly quotas: Quotas,
  ) {}

  /** Reads these accounts' quotas, then switches if the rules say so and the user has not chosen meanwhile. */
  async weigh(ids: readonly string[]): Promise<void> {
    const { manualChoices } = this.roster.choice;
    for (const id of ids) this.askedAt.set(id, Date.now());
    await this.quotas.refresh(ids);
    if (this.disposed || !this.roster.choice.autoSwitch.enabled) return;
    this.roster.reload();
    const activeId = nextActive(this.roster.state);
    this.roster.write((store) => {
      const choice = store.choice();
      const stands = choice.manualChoices === manualChoices && store.all().some(({ id }) => id === activeId);
      if (stands && activeId !== choice.activeId) store.putChoice({ ...choice, activeId, automatic: true });
    });
  }

  /** Delays a turn for a quota refresh only if the automatically selected account is no longer eligible. */
  async beforeTurn(): Promise<void> {
    const { accounts, activeId, automatic, autoSwitch } = this.roster.state;
    if (!autoSwitch.enabled || !automatic) return;
    if (!accounts.some((account) => account.id === activeId && isEligible(account, autoSwitch)))
      await this.weigh(this.mayBeBack());
  }

  async afterTurn(accountId: string, ranOut: boolean): Promise<void> {
    if (ranOut)
      this.roster.update(accountId, ({ chatGpt }) => (chatGpt ? { exhaustion: { at: Date.now() } } : {}));
    const { accounts, autoSwitch } = this.roster.state;
    if (!autoSwitch.enabled) return;
    const others = ranOut ? accounts.filter(isMember).map(({ id }) => id) : this.mayBeBack();
    await this.weigh([...new Set([accountId, ...others])]);
  }

  dispose(): void {
    this.disposed = true;
  }

  /** Ineligible accounts in the rotation whose quota has since been reset, or was last checked long ago. */
  private mayBeBack(): string[] {
    const { accounts, autoSwitch } = this.roster.state;
    const now = Date.now();
    const isDue = ({ id, quota }: Account): boolean => {
      const since = Math.max(this.askedAt.get(id) ?? 0, quota?.readAt ?? 0);
      const wasReset = quota?.windows.some(({ resetsAt = 0 }) => resetsAt > since && resetsAt <= now);
      return wasReset === true || now - since >= QUOTA_LAG_MS;
    };
    return accounts
      .filter((account) => isMember(account) && !isEligible(account, autoSwitch) && isDue(account))
      .map(({ id }) => id);
  }
}
