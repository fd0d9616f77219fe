import type { Launch } from '../protocol/launch';
import type { DataFolder } from '../../platform/files/data-folder';
import type { Log } from '../../platform/log';
import type { Peers } from '../../platform/peers/peers';
import type { Codex } from '../setup/create-codex';
import { AccountStore } from './account-store';
import type { Database } from '../../platform/database/database';
import { AccountService } from './account-service';
import { Admission } from './admission';
import type { Accounts, Secrets } from './api';
import { KeyFilter, Keys } from './keys';
import { Logins } from './logins';
import { Quotas } from './quotas';
import { Roster } from './roster';
import { Seating } from './seating';
import { Seats } from './seats';
import { Switcher } from './switcher';

export interface AccountOptions {
  /** Without a secret store, a provider's key comes from its environment variable. */
  readonly secrets?: Secrets;
  readonly restAfterMs?: number;
}

interface Parts extends AccountOptions {
  readonly codex: Codex;
  readonly data: DataFolder;
  readonly database: Database;
  readonly peers: Peers;
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  readonly clientVersion: string;
  readonly log: Log;
}

export interface Accounting {
  readonly accounts: Accounts;
  readonly seating: Seating;
  /** Removes the providers' key variables from the environment. Must be applied to every launch of Codex. */
  withoutKeys(launch: Launch): Promise<Launch>;
  /** Call it after Codex has written to the active account's configuration. */
  shareSettings(): void;
  hear(): void;
  dispose(): Promise<void>;
}

export function createAccounts(parts: Parts): Accounting {
  const { codex, peers, log } = parts;
  const { home, launch } = codex;
  const store = new AccountStore(parts.database, home);
  const roster = new Roster(store, !codex.isAttached, () =>
    peers.broadcast({ type: 'accountsChanged', home }),
  );
  const keys = new Keys(parts.secrets, parts.env);
  const keyFilter = new KeyFilter();
  const logins = new Logins({ ...parts, home, launch, folder: parts.data.accounts });
  const seats = new Seats({
    ...parts,
    roster,
    logins,
    admission: new Admission(keys, logins, parts.userHome),
  });
  const quotas = new Quotas(roster, seats, logins, log);
  const switcher = new Switcher(roster, quotas);
  return {
    accounts: new AccountService({ codex, roster, keys, logins, switcher, log }),
    seating: new Seating(roster, store, seats, switcher, log),
    withoutKeys: (prepared) => keyFilter.apply(prepared, roster.records),
    shareSettings: () => logins.share(roster.choice.activeId),
    hear: () => void roster.reload(),
    async dispose() {
      switcher.dispose();
      quotas.dispose();
      await Promise.all([seats.dispose(), logins.dispose()]);
    },
  };
}
