import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import { DataFolder } from '../../platform/files/data-folder';
import type { Log } from '../../platform/log';
import type { PolicyResolver } from './permissions/policy-resolver';
import { readAccount, type LoginStatus } from './requests/login';
import { ModelList } from './requests/models';
import type { Connection } from './rpc/connection';
import type { ServerSupervisor } from './server/server-supervisor';
import { ThreadLoader } from './threads/thread-loader';

export interface UnavailableReason {
  readonly title: string;
  readonly detail: string;
  readonly takesKey?: boolean;
}

/** One account's app-server, with the threads that it has loaded and the models that it offers. */
export class AccountServer {
  readonly threads: ThreadLoader;
  readonly models: ModelList;
  /** Set if the account cannot be used. The server still runs, so that history stays readable. */
  unavailable?: UnavailableReason;

  /** Only the default account may use a configured model that Codex does not list. */
  constructor(
    readonly server: ServerSupervisor,
    private readonly isDefault: boolean,
    policies: PolicyResolver,
    log: Log,
  ) {
    this.threads = new ThreadLoader(server, policies, DataFolder.hooksIn(policies.dataFolder));
    this.models = new ModelList(server, isDefault, log);
  }

  async readAccount(
    connection: Connection,
  ): Promise<LoginStatus | { readonly unavailable: UnavailableReason }> {
    if (this.unavailable) return { unavailable: this.unavailable };
    if (this.isDefault) return readAccount(connection);
    // Report failures as `unavailable`: the other banners offer the default account's sign-in, which would not help.
    try {
      const account = await readAccount(connection);
      if (account.needsSignIn) throw new Error('Codex did not accept its login.');
      return account;
    } catch (error) {
      if (!connection.isOpen) throw error;
      return { unavailable: { title: 'Codex cannot read this account', detail: redact(messageOf(error)) } };
    }
  }
}
