import { DEFAULT_ACCOUNT, type ConversationAccount } from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import type { Seat } from '../protocol/seat';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { AccountStore } from './account-store';
import { accountFor, isSpreading } from './choice';
import { nameOf, type Roster } from './roster';
import type { Seats } from './seats';
import type { Switcher } from './switcher';

/** A conversation that has been idle for longer no longer counts as load on its account. */
const IN_USE_MS = 30 * 60_000;

/** Decides which account's server runs each turn of a conversation. */
export class Seating {
  private readonly changed = new Emitter<void>();

  /** Fires when the accounts change, or when one of several accounts' servers connects. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly roster: Roster,
    private readonly store: AccountStore,
    private readonly seats: Seats,
    private readonly switcher: Switcher,
    private readonly log: Log,
  ) {
    roster.onChange(() => this.changed.fire());
    seats.onConnected(() => this.hasChoice && this.changed.fire());
  }

  get hasChoice(): boolean {
    return this.roster.records.length > 1;
  }

  get isAutomatic(): boolean {
    return this.roster.choice.autoSwitch.enabled;
  }

  /** The server for the conversation's next turn. Throws if this process cannot use that account. */
  async seatFor(conversationId: string): Promise<Seat> {
    this.roster.reload();
    await this.switcher.beforeTurn();
    const seat = this.seats.reserve(this.assign(conversationId));
    if (seat.server.status.state === 'failed' && this.hasChoice) await seat.server.reconnect();
    await seat.server.connection();
    if (seat.obstacle) throw new Error(`${seat.obstacle.title}. ${seat.obstacle.detail}`);
    return seat;
  }

  describe(seat: Seat, conversationId: string, isAtWork: boolean): ConversationAccount | undefined {
    const record = this.seats.recordOf(seat);
    if (!record || (!this.hasChoice && record.id === DEFAULT_ACCOUNT)) return undefined;
    const next = isAtWork ? this.roster.find(this.nextFor(conversationId)) : undefined;
    return {
      id: record.id,
      name: nameOf(record),
      pending: next && next.id !== record.id ? nameOf(next) : undefined,
    };
  }

  /** Resolves once automatic switching has decided whether to switch. Never rejects. */
  afterTurn(accountId: string, ranOut: boolean): Promise<void> {
    const warn = (error: unknown): void => this.log.warn(`Could not switch accounts: ${messageOf(error)}`);
    return this.switcher.afterTurn(accountId, ranOut).catch(warn);
  }

  /** The notice for continuing on another account after a usage limit. Undefined if the turn cannot continue. */
  explainMove(accountId: string, conversationId: string): string | undefined {
    const [spent, next] = [accountId, this.nextFor(conversationId)].map((id) => this.roster.find(id));
    if (!this.roster.choice.autoSwitch.onExhaustion || !spent || !next || next === spent || next.exhaustion)
      return undefined;
    return `“${nameOf(spent)}” has reached its usage limit, so the turn goes on with “${nameOf(next)}”.`;
  }

  turnUnderWay(threadId: string): Promise<string | undefined> {
    return this.seats.of(DEFAULT_ACCOUNT).threads.turnUnderWay(threadId);
  }

  private assign(conversationId: string): string {
    if (!isSpreading(this.roster.state)) return this.roster.choice.activeId;
    return this.store.atomically(() => {
      const id = this.nextFor(conversationId);
      this.store.assign(conversationId, id, Date.now());
      return id;
    });
  }

  private nextFor(conversationId: string): string {
    const { state } = this.roster;
    if (!isSpreading(state)) return state.activeId;
    return accountFor(state, this.store.accountOf(conversationId), this.store.loads(Date.now() - IN_USE_MS));
  }
}
