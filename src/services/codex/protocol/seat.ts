import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import { DataFolder } from '../../platform/files/data-folder';
import type { Log } from '../../platform/log';
import { readAccount, type Account } from './account';
import type { Connection } from './connection';
import { ModelList } from './models';
import type { Policies } from './policies';
import type { Supervisor } from './server';
import { Threads } from './threads';

export interface Obstacle {
  readonly title: string;
  readonly detail: string;
  readonly takesKey?: boolean;
}

/** One account's app-server, with the threads that it has loaded and the models that it offers. */
export class Seat {
  readonly threads: Threads;
  readonly models: ModelList;
  /** Set if the account cannot be used. The server still runs, so that history stays readable. */
  obstacle?: Obstacle;

  /** Only the default account may use a configured model that Codex does not list. */
  constructor(
    readonly server: Supervisor,
    private readonly isOrdinary: boolean,
    policies: Policies,
    log: Log,
  ) {
    this.threads = new Threads(server, policies, DataFolder.hooksIn(policies.dataFolder));
    this.models = new ModelList(server, isOrdinary, log);
  }

  async readAccount(connection: Connection): Promise<Account | { readonly obstacle: Obstacle }> {
    if (this.obstacle) return { obstacle: this.obstacle };
    if (this.isOrdinary) return readAccount(connection);
    // Report failures as `unavailable`: the other banners offer the default account's sign-in, which would not help.
    try {
      const account = await readAccount(connection);
      if (account.needsSignIn) throw new Error('Codex did not accept its login.');
      return account;
    } catch (error) {
      if (!connection.isOpen) throw error;
      return { obstacle: { title: 'Codex cannot read this account', detail: redact(messageOf(error)) } };
    }
  }
}
