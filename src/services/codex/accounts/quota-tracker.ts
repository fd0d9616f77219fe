import { DEFAULT_ACCOUNT, type Quota } from '../../../shared/accounts';
import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';
import { onAccountChange, onQuota, readAccount, readQuota, type Connection } from '../protocol';
import type { AccountHomes } from './account-homes';
import type { AccountRegistry } from './account-registry';
import type { AccountServerPool } from './account-server-pool';
import { mergeWindows } from './quota-windows';
import { updateExhaustion } from './switch-rules';

/** Keeps the stored identity and quota of each ChatGPT account up to date, without polling. */
export class QuotaTracker {
  private readonly readers = new Map<string, () => Promise<void>>();
  private disposed = false;

  constructor(
    private readonly registry: AccountRegistry,
    private readonly pool: AccountServerPool,
    private readonly homes: AccountHomes,
    private readonly log: Log,
  ) {
    pool.onConnected(({ id, connection }) => registry.state.available && this.watch(id, connection));
  }

  /** Concurrent refreshes of one account are coalesced. Never rejects. */
  async refresh(ids: readonly string[]): Promise<void> {
    const readerFor = (id: string): (() => Promise<void>) => {
      const reader = this.readers.get(id) ?? new SerialQueue().coalesce(() => this.read(id));
      this.readers.set(id, reader);
      return reader;
    };
    await Promise.all(ids.map((id) => readerFor(id)().catch((error: unknown) => this.warn(error))));
  }

  dispose(): void {
    this.disposed = true;
  }

  private watch(id: string, connection: Connection): void {
    onQuota(connection, (update) => {
      const { quota: known, exhaustion } = this.registry.find(id) ?? {};
      const quota = { ...update, windows: mergeWindows(known?.windows ?? [], update) };
      // A quota update comes with every model request, so skip those that change nothing.
      const isSame =
        JSON.stringify([known?.windows, known?.blocked]) === JSON.stringify([quota.windows, false]);
      if (exhaustion || !isSame) this.record(id, quota);
    });
    if (id !== DEFAULT_ACCOUNT) return;
    // Errors are ignored here because the chat's banner reports a login that cannot be read.
    const refreshLogin = (): void => void this.refreshLogin(id, connection).catch(() => undefined);
    onAccountChange(connection, refreshLogin);
    refreshLogin();
  }

  private async read(id: string): Promise<void> {
    const record = this.registry.find(id);
    if (!record || (id !== DEFAULT_ACCOUNT && (record.kind !== 'chatgpt' || record.signedOut))) return;
    const { server, unavailable } = this.pool.get(id);
    const readOn = async (connection: Connection): Promise<void> => {
      if (await this.refreshLogin(id, connection)) this.record(id, await readQuota(connection));
    };
    try {
      const { state } = server.status;
      const isUp =
        !unavailable && state !== 'failed' && (state !== 'idle' || id === this.registry.choice.activeId);
      await (isUp ? server.connection().then(readOn) : this.homes.withServer(id, readOn));
    } catch (error) {
      if (!this.disposed) this.registry.update(id, () => ({ quotaError: redact(messageOf(error)) }));
    }
  }

  /** Stores who is signed in, and resolves with whether that is a ChatGPT login. */
  private async refreshLogin(id: string, connection: Connection): Promise<boolean> {
    const { chatGpt, needsSignIn } = await readAccount(connection);
    if (this.disposed) return false;
    const unknown = { quota: undefined, quotaError: undefined, exhaustion: undefined };
    this.registry.update(id, (known) => {
      if (id !== DEFAULT_ACCOUNT)
        return chatGpt ? { chatGpt } : { signedOut: true, revision: known.revision + 1 };
      return { chatGpt, signedOut: needsSignIn, ...(chatGpt?.email !== known.chatGpt?.email && unknown) };
    });
    return chatGpt !== undefined;
  }

  private record(id: string, quota: Quota): void {
    if (this.disposed) return;
    // A reading from the future means that the clock was set back.
    const isNewer = ({ readAt }: Quota): boolean => readAt > quota.readAt && readAt <= Date.now();
    this.registry.update(id, (known) =>
      known.quota && isNewer(known.quota)
        ? {}
        : { quota, quotaError: undefined, exhaustion: updateExhaustion(known.exhaustion, quota) },
    );
  }

  private warn(error: unknown): void {
    this.log.warn(`Could not read an account's quota: ${messageOf(error)}`);
  }
}
