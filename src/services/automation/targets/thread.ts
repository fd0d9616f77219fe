import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors';
import type { MonitorFinding, TargetConfig } from '../../../shared/monitors';
import { DisconnectedError } from '../../codex/protocol/connection';
import type { Guest } from '../../codex/protocol/guest';
import { choose, NoThreadError, type FoundThread, type Wanted } from '../../external-servers/choice';
import { MANAGED } from '../../external-servers/discovery';
import { handIn } from '../../external-servers/hand-in';
import type { Servers } from '../../external-servers/servers';
import type { Attempt, Parcel, Receipt, Target } from './target';

const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 5000;

interface Place {
  readonly threadId: string;
  readonly endpoint: string;
  /** Absent for one of our own conversations. */
  readonly guest?: Guest;
}

export function createThreadTarget(
  { server, threadId }: Extract<TargetConfig, { kind: 'thread' }>,
  { folder, servers }: { readonly folder: string; readonly servers: Servers },
): Target {
  return new ThreadTarget({ server, threadId, folder }, servers);
}

/** A thread on any server. The target stays with the thread it found, and chooses again only when that is gone. */
class ThreadTarget implements Target {
  private place?: Place;

  constructor(
    private readonly wanted: Wanted,
    private readonly servers: Servers,
  ) {}

  async deliver(parcel: Parcel, attempt: Attempt): Promise<Receipt> {
    let { sentTo } = attempt;
    const sending = (to: Receipt): void => attempt.sending((sentTo = to));
    const waiting = (reason: string): void => attempt.waiting(reason);
    for (let pause = FIRST_RETRY_MS; ; pause = Math.min(pause * 2, SLOWEST_RETRY_MS)) {
      try {
        return await this.tryOnce(parcel, { signal: attempt.signal, sentTo, sending, waiting });
      } catch (error) {
        if (!(error instanceof NoThreadError || error instanceof DisconnectedError)) throw error;
        await this.place?.guest?.close();
        waiting(messageOf(error));
      }
      await sleep(pause, undefined, { signal: attempt.signal });
    }
  }

  async diagnose(): Promise<MonitorFinding[]> {
    try {
      const search = await this.servers.search(this.wanted);
      const { threadId, endpoint, source, title } = choose(search, this.wanted);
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
    await this.place?.guest?.close();
  }

  private async tryOnce(parcel: Parcel, attempt: Attempt): Promise<Receipt> {
    const { sentTo, signal } = attempt;
    // If one of our outboxes may have the batch, it would still send it, so the batch cannot go anywhere else.
    if (sentTo?.conversationId && sentTo.threadId) return this.post(sentTo.threadId, parcel, attempt);
    const { threadId, endpoint, guest } = await this.locate(sentTo);
    const inDoubt = guest !== undefined && sentTo?.threadId === threadId;
    if (sentTo && !inDoubt && (await this.wasRecorded(parcel, sentTo, endpoint))) return sentTo;
    if (!guest) return this.post(threadId, parcel, attempt);

    const fate = await handIn({
      guest,
      threadId,
      inDoubt,
      signal,
      mode: parcel.mode,
      message: { clientId: parcel.id, texts: [parcel.text], notes: [], untrusted: parcel.untrusted },
      sending: () => attempt.sending({ threadId, endpoint }),
      waiting: (reason) => attempt.waiting(reason),
    });
    if (fate === 'unloaded') throw new NoThreadError(`Thread ${threadId} is no longer open on ${endpoint}.`);
    return { threadId, endpoint };
  }

  private async post(threadId: string, parcel: Parcel, attempt: Attempt): Promise<Receipt> {
    const conversation = await this.servers.own.conversationOf(threadId);
    const receipt = { conversationId: conversation.id, threadId, endpoint: MANAGED };
    attempt.sending(receipt);
    return (await conversation.post(parcel, attempt)) === 'removed' ? { ...receipt, removed: true } : receipt;
  }

  /** Any server can answer this, since it can read the threads of its home without loading them. */
  private async wasRecorded({ id }: Parcel, { threadId }: Receipt, endpoint: string): Promise<boolean> {
    if (!threadId) return false;
    return (await this.servers.visit(endpoint, (guest) => guest.turnWithMessage(threadId, id))) !== undefined;
  }

  private async locate(sentTo?: Receipt): Promise<Place> {
    const last = sentTo ?? this.place;
    if (this.place && this.place.threadId === last?.threadId && (await this.isLive(this.place)))
      return this.place;
    await this.place?.guest?.close();
    const { threadId, endpoint } = await this.resolve(last);
    const guest = endpoint === MANAGED ? undefined : await this.servers.connect(endpoint);
    return (this.place = { threadId, endpoint, guest });
  }

  private async isLive({ threadId, guest }: Place): Promise<boolean> {
    if (guest) return guest.isOpen;
    return (await this.servers.own.find({ ...this.wanted, threadId })).some(({ live }) => live);
  }

  private async resolve(last?: Receipt): Promise<FoundThread> {
    const { wanted, servers } = this;
    if (wanted.threadId || !last?.threadId) return servers.choose(wanted);
    const [same] = (await servers.search({ ...wanted, threadId: last.threadId })).threads;
    if (same) return same;
    // When a terminal closes, its mail must not go to some old conversation in the same folder.
    const { threads, failures } = await servers.search(wanted);
    const fitting = threads.filter(({ live }) => live || last.endpoint === MANAGED);
    return choose({ threads: fitting, failures }, wanted);
  }
}
