import type { Account } from '../../../shared/accounts';
import { isEligible, isMember, nextActive, QUOTA_LAG_MS } from './choice';
import type { Quotas } from './quotas';
import type { Roster } from './roster';

/** Decides when automatic switching looks at the quotas, and stores what it makes of them. */
export class Switcher {
  /** By account, in epoch milliseconds. It counts failed readings too. */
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

  /** A turn waits for a reading only when switching has left it without an account that has quota. */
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

  /** Members that are out, and whose reset has come or whose figures are old. */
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
