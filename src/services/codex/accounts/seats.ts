import { DEFAULT_ACCOUNT } from '../../../shared/accounts';
import type { Connection } from '../protocol/connection';
import { Seat } from '../protocol/seat';
import { Supervisor } from '../protocol/server';
import { spawnAppServer } from '../protocol/stdio';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import type { Codex } from '../setup/create-codex';
import type { AccountRecord } from './account-store';
import type { Admission } from './admission';
import type { Logins } from './logins';
import type { Roster } from './roster';

/** Long enough for pending requests to finish, and for a quick switch back to need no restart. */
const REST_AFTER_MS = 30_000;

export interface SeatsParts {
  readonly codex: Codex;
  readonly roster: Roster;
  readonly admission: Admission;
  readonly logins: Logins;
  readonly clientVersion: string;
  readonly log: Log;
  readonly restAfterMs?: number;
}

/** One app-server per account in use. An edited account gets a new one, so that running turns are not broken. */
export class Seats {
  /** Each server, with its account's record at the time the server was created. */
  private readonly records = new Map<Seat, AccountRecord>();
  private readonly connected = new Emitter<{ id: string; connection: Connection }>();
  private active: Seat;
  private restTimer?: NodeJS.Timeout;
  private disposed = false;

  readonly onConnected = this.connected.event;

  constructor(private readonly parts: SeatsParts) {
    this.active = parts.codex.ordinary;
    this.add(this.active, parts.roster.require(DEFAULT_ACCOUNT));
    parts.roster.onChange(() => this.followChoice());
    this.followChoice();
  }

  /** Does not start the server's process. */
  of(id: string): Seat {
    const record = this.parts.roster.require(id);
    const isCurrent = (made: AccountRecord): boolean => made.id === id && made.revision === record.revision;
    return [...this.records].find(([, made]) => isCurrent(made))?.[0] ?? this.create(record);
  }

  /** Like `get`, but restarts the idle timer, so that the server keeps running while a thread is loaded. */
  reserve(id: string): Seat {
    const seat = this.of(id);
    this.restLater();
    return seat;
  }

  /** Falls back to the original record if the account has since been removed. */
  recordOf(seat: Seat): AccountRecord | undefined {
    const made = this.records.get(seat);
    return made && (this.parts.roster.find(made.id) ?? made);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    clearTimeout(this.restTimer);
    await Promise.all([...this.records.keys()].map(({ server }) => server.dispose()));
  }

  private followChoice(): void {
    this.parts.codex.setup.showChoice(this.parts.roster.records.length > 1);
    const seat = this.disposed ? this.active : this.of(this.parts.roster.choice.activeId);
    if (seat === this.active) return;
    this.active = seat;
    this.parts.codex.use(seat);
    this.restLater();
  }

  private create(record: AccountRecord): Seat {
    const { codex, admission, logins, clientVersion, log } = this.parts;
    const policies = codex.policies.after(() => logins.share(record.id));
    if (this.disposed) throw new Error('Codex has been shut down.');
    const admit = async (connection: Connection): Promise<void> => {
      seat.obstacle = await admission.admit(this.recordOf(seat) ?? record, connection);
    };
    const open = async (): Promise<ReturnType<typeof spawnAppServer>> => {
      return spawnAppServer({ ...(await admission.launchOf(record)), admit }, log);
    };
    const seat: Seat = new Seat(new Supervisor(open, clientVersion, log), false, policies, log);
    codex.add(seat);
    this.add(seat, record);
    return seat;
  }

  private add(seat: Seat, record: AccountRecord): void {
    this.records.set(seat, record);
    seat.threads.onUnloaded(() => this.restLater());
    seat.server.onConnected((connection) => {
      this.restLater();
      this.connected.fire({ id: record.id, connection });
    });
  }

  private restLater(): void {
    if (this.records.size === 1 || this.disposed) return;
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => this.restUnused(), this.parts.restAfterMs ?? REST_AFTER_MS).unref();
  }

  private restUnused(): void {
    const { ordinary, signIn } = this.parts.codex;

    for (const seat of this.records.keys()) {
      const isUsed =
        seat === this.active || seat.threads.anyLoaded || (seat === ordinary && signIn.isUnderWay);
      if (!isUsed && seat.server.status.state === 'connected') seat.server.rest();
    }
  }
}
