import { DEFAULT_ACCOUNT, type Quota } from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import { onAccountChange, readAccount } from '../protocol/account';
import type { Connection } from '../protocol/connection';
import { onQuota, readQuota } from '../protocol/quota';
import type { Log } from '../../platform/log';
import { Serial } from '../../platform/serial';
import { afterReading } from './choice';
import type { Logins } from './logins';
import type { Roster } from './roster';
import type { Seats } from './seats';

/** Keeps the stored identity and quota of each ChatGPT account up to date, without polling. */
export class Quotas {
  private readonly readers = new Map<string, () => Promise<void>>();
  private disposed = false;

  constructor(
    private readonly roster: Roster,
    private readonly seats: Seats,
    private readonly logins: Logins,
    private readonly log: Log,
  ) {
    seats.onConnected(({ id, connection }) => roster.state.available && this.watch(id, connection));
  }

  /** Concurrent refreshes of one account are coalesced. Never rejects. */
  async refresh(ids: readonly string[]): Promise<void> {
    const readerOf = (id: string): (() => Promise<void>) => {
      const reader = this.readers.get(id) ?? new Serial().coalesce(() => this.read(id));
      this.readers.set(id, reader);
      return reader;
    };
    await Promise.all(ids.map((id) => readerOf(id)().catch((error: unknown) => this.warn(error))));
  }

  dispose(): void {
    this.disposed = true;
  }

  private watch(id: string, connection: Connection): void {
    onQuota(connection, (quota) => {
      // A quota update comes with every model request, so skip those that change nothing.
      const { quota: known, exhaustion } = this.roster.find(id) ?? {};
      const isSame =
        JSON.stringify([known?.windows, known?.blocked]) === JSON.stringify([quota.windows, false]);
      if (exhaustion || !isSame) this.record(id, quota);
    });
    if (id !== DEFAULT_ACCOUNT) return;
    // Errors are ignored here because the chat's banner reports a login that cannot be read.
    const identify = (): void => void this.identify(id, connection).catch(() => undefined);
    onAccountChange(connection, identify);
    identify();
  }

  private async read(id: string): Promise<void> {
    const record = this.roster.find(id);
    if (!record || (id !== DEFAULT_ACCOUNT && (record.kind !== 'chatgpt' || record.signedOut))) return;
    const { server, obstacle } = this.seats.of(id);
    const readOn = async (connection: Connection): Promise<void> => {
      if (await this.identify(id, connection)) this.record(id, await readQuota(connection));
    };
    try {
      const { state } = server.status;
      const isUp =
        !obstacle && state !== 'failed' && (state !== 'idle' || id === this.roster.choice.activeId);
      await (isUp ? server.connection().then(readOn) : this.logins.run(id, readOn));
    } catch (error) {
      if (!this.disposed) this.roster.update(id, () => ({ quotaError: redact(messageOf(error)) }));
    }
  }

  /** Stores who is signed in, and resolves with whether that is a ChatGPT login. */
  private async identify(id: string, connection: Connection): Promise<boolean> {
    const { chatGpt, needsSignIn } = await readAccount(connection);
    if (this.disposed) return false;
    const unknown = { quota: undefined, quotaError: undefined, exhaustion: undefined };
    this.roster.update(id, (known) => {
      if (id !== DEFAULT_ACCOUNT)
        return chatGpt ? { chatGpt } : { signedOut: true, revision: known.revision + 1 };
      return { chatGpt, signedOut: needsSignIn, ...(chatGpt?.email !== known.chatGpt?.email && unknown) };
    });
    return chatGpt !== undefined;
  }

  private record(id: string, quota: Quota): void {
    if (this.disposed) return;
    this.roster.update(id, (known) =>
      quota.readAt < (known.quota?.readAt ?? 0)
        ? {}
        : { quota, quotaError: undefined, exhaustion: afterReading(known.exhaustion, quota) },
    );
  }

  private warn(error: unknown): void {
    this.log.warn(`Could not read an account's quota: ${messageOf(error)}`);
  }
}
