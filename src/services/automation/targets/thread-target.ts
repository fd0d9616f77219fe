import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors';
import type { MonitorFinding } from '../../../shared/monitors';
import { DisconnectedError, type ExternalServerClient } from '../../codex/protocol';
import {
  chooseThread,
  deliverOnce,
  MANAGED_ENDPOINT,
  NoThreadError,
  type ExternalServers,
  type FoundThread,
  type ThreadQuery,
} from '../../external-servers';
import { refuseReplacedFolder } from '../../platform/files/folder-links';
import type { DeliveryAttempt, DeliveryReceipt, DeliveryTarget, EventBatch } from './target';

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 5000;

interface ThreadLocation {
  readonly threadId: string;
  readonly endpoint: string;
  /** Absent for one of our own conversations. */
  readonly client?: ExternalServerClient;
}

/** A thread on any server. The target stays with the thread it found, and chooses again only when that is gone. */
export class ThreadTarget implements DeliveryTarget {
  private location?: ThreadLocation;

  constructor(
    private readonly wanted: ThreadQuery,
    private readonly servers: ExternalServers,
  ) {}

  async deliver(batch: EventBatch, attempt: DeliveryAttempt): Promise<DeliveryReceipt> {
    let { sentTo } = attempt;
    const sending = (to: DeliveryReceipt): void => attempt.sending((sentTo = to));
    const waiting = (reason: string): void => attempt.waiting(reason);
    for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 2, MAX_RETRY_MS)) {
      try {
        return await this.tryOnce(batch, { signal: attempt.signal, sentTo, sending, waiting });
      } catch (error) {
        if (!(error instanceof NoThreadError || error instanceof DisconnectedError)) throw error;
        await this.location?.client?.close();
        waiting(messageOf(error));
      }
      await sleep(delay, undefined, { signal: attempt.signal });
    }
  }

  async diagnose(): Promise<MonitorFinding[]> {
    try {
      const search = await this.servers.search(this.wanted);
      const { threadId, endpoint, source, title } = chooseThread(search, this.wanted);
      const message = `Events go to ${title ? `“${title}”` : 'a new thread'} on ${endpoint}.`;
      return [
        ...search.failures.map((failure) => ({ area: 'target', status: 'warn', message: failure }) as const),
        { area: 'thread', status: 'ok', message, facts: { endpoint, thread: threadId, source } },
      ];
    } catch (error) {
      return [{ area: 'thread', status: 'error', message: messageOf(error) }];
    }
  }

  async dispose(): Promise<void> {
    await this.location?.client?.close();
  }

  private async tryOnce(batch: EventBatch, attempt: DeliveryAttempt): Promise<DeliveryReceipt> {
    const { sentTo, signal } = attempt;
    // If one of our outboxes may have the batch, it would still send it, so the batch cannot go anywhere else.
    if (sentTo?.conversationId && sentTo.threadId) return this.enqueue(sentTo.threadId, batch, attempt);
    if (!this.wanted.threadId) refuseReplacedFolder(this.wanted.folder);
    const { threadId, endpoint, client } = await this.locate(sentTo);
    const inDoubt = client !== undefined && sentTo?.threadId === threadId;
    if (sentTo && !inDoubt && (await this.wasRecorded(batch.id, sentTo, endpoint))) return sentTo;
    if (!client) return this.enqueue(threadId, batch, attempt);

    const status = await deliverOnce({
      client,
      threadId,
      inDoubt,
      signal,
      mode: batch.mode,
      message: { clientId: batch.id, texts: [batch.text], notes: [], untrusted: batch.untrusted },
      onSending: () => attempt.sending({ threadId, endpoint }),
      onWaiting: (reason) => attempt.waiting(reason),
    });
    if (status === 'unloaded')
      throw new NoThreadError(`Thread ${threadId} is no longer open on ${endpoint}.`);
    return { threadId, endpoint };
  }

  private async enqueue(
    threadId: string,
    batch: EventBatch,
    attempt: DeliveryAttempt,
  ): Promise<DeliveryReceipt> {
    const conversation = await this.servers.own.getOrAdoptConversation(threadId);
    const receipt = { conversationId: conversation.id, threadId, endpoint: MANAGED_ENDPOINT };
    attempt.sending(receipt);
    const outcome = await conversation.postAutomated(batch, attempt);
    return outcome === 'removed' ? { ...receipt, removed: true } : receipt;
  }

  /** Any server can answer this, since it can read the threads of its home without loading them. */
  private async wasRecorded(id: string, { threadId }: DeliveryReceipt, endpoint: string): Promise<boolean> {
    if (!threadId) return false;
    const turn = await this.servers.withClient(endpoint, (client) => client.turnWithMessage(threadId, id));
    return turn !== undefined;
  }

  private async locate(sentTo?: DeliveryReceipt): Promise<ThreadLocation> {
    const last = sentTo ?? this.location;
    if (this.location && this.location.threadId === last?.threadId && (await this.isLive(this.location)))
      return this.location;
    await this.location?.client?.close();
    const { threadId, endpoint } = await this.resolve(last);
    const client = endpoint === MANAGED_ENDPOINT ? undefined : await this.servers.connect(endpoint);
    return (this.location = { threadId, endpoint, client });
  }

  private async isLive({ threadId, client }: ThreadLocation): Promise<boolean> {
    if (client) return client.isOpen;
    return (await this.servers.own.find({ ...this.wanted, threadId })).some(({ live }) => live);
  }

  private async resolve(last?: DeliveryReceipt): Promise<FoundThread> {
    const { wanted, servers } = this;
    if (wanted.threadId || !last?.threadId) return servers.choose(wanted);
    const [same] = (await servers.search({ ...wanted, threadId: last.threadId })).threads;
    if (same) return same;
    // When a terminal closes, its mail must not go to some old conversation in the same folder.
    const { threads, failures } = await servers.search(wanted);
    const candidates = threads.filter(({ live }) => live || last.endpoint === MANAGED_ENDPOINT);
    return chooseThread({ threads: candidates, failures }, wanted);
  }
}
