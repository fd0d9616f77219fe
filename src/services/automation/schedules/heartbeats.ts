import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ScheduleRun } from '../../../shared/schedules';
import { progressOf, type Conversations, type TurnProgress } from '../../conversations';
import type { ExternalServers } from '../../external-servers';
import { WakeSignal } from '../../platform/wake-signal';
import { describeOutage, outageRetryDelay } from '../jobs';
import type { DeliveryAttempt, DeliveryReceipt, DeliveryTarget, TargetOwner } from '../targets';
import type { ScheduleRecord } from './schedule-store';

/** An external server does not report its turns. */
const POLL_MS = 1000;

export type CreateTarget = (owner: TargetOwner) => DeliveryTarget;

interface Beat {
  readonly schedule: ScheduleRecord & TargetOwner;
  readonly signal: AbortSignal;
  /** The run as last stored. */
  readonly read: () => ScheduleRun;
  readonly update: (changes: Partial<ScheduleRun>) => void;
}

/** Sends a heartbeat's prompt, follows its turn, and tries that again while the model is unavailable. */
export class Heartbeats {
  constructor(
    private readonly createTarget: CreateTarget,
    private readonly conversations: Conversations,
    private readonly servers: ExternalServers,
  ) {}

  async run(beat: Beat): Promise<Partial<ScheduleRun>> {
    const { signal, read, update } = beat;
    for (let since: number | undefined; ;) {
      if (!(await this.send(beat))) return { status: 'stopped', message: 'It was taken out of the queue.' };
      const progress = await this.waitForTurn(beat);
      // The prompt has arrived, which is all that is known of a turn that can no longer be followed.
      const { status = 'handled', message, outage } = progress ?? {};
      if (status === 'handled' || status === 'running' || status === 'dismissed')
        return { status: 'done', message: undefined };
      // A manual run does not wait out an outage, since a person is waiting for its result.
      if (!outage || read().dueAt === undefined) return { status, message };
      since ??= Date.now();
      update({ message: describeOutage(message), waitsForModel: true, waitsForQuota: undefined });
      await sleep(outageRetryDelay(Date.now() - since), undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return { status, message };
      await this.retry(beat);
    }
  }

  /** Sends nothing if the thread has the message. False if a person took it out of the queue. */
  private async send({ schedule, signal, read, update }: Beat): Promise<boolean> {
    const { id, messageId = id, conversationId, threadId, endpoint } = read();
    const attempt: DeliveryAttempt = {
      signal,
      sentTo: (conversationId ?? threadId) ? { conversationId, threadId, endpoint } : undefined,
      sending: update,
      waiting: (message) => message !== read().message && update({ message }),
    };
    const target = this.createTarget(schedule);
    try {
      const label = `Heartbeat: ${schedule.name}`;
      const batch = { id: messageId, label, text: schedule.prompt, mode: 'start' } as const;
      const { removed, ...receipt } = await target.deliver(batch, attempt);
      update({ ...receipt, message: undefined, waitsForModel: undefined });
      return !removed;
    } finally {
      await target.dispose();
    }
  }

  private async waitForTurn({ signal, read, update }: Beat): Promise<TurnProgress | undefined> {
    const changed = new WakeSignal(this.conversations.onSummaryChange);
    try {
      for (let wasStopped = false; ;) {
        const progress = await this.progressOf(read());
        // History that another process writes can lag, so a running turn may briefly read as stopped.
        const isUnconfirmed = progress?.status === 'stopped' && !wasStopped;
        if (signal.aborted || (progress?.status !== 'running' && !isUnconfirmed)) return progress;
        wasStopped = progress?.status === 'stopped';
        const message = progress?.outage ? describeOutage(progress.message) : undefined;
        if (message !== read().message)
          update({ message, waitsForModel: progress?.outage, waitsForQuota: progress?.waitsForQuota });
        const pause = wasStopped ? sleep(POLL_MS, undefined, { signal }) : changed.wait(POLL_MS, signal);
        await pause.catch(() => undefined);
      }
    } finally {
      changed.dispose();
    }
  }

  /** Runs the failed turn again or, if the thread has moved on, gives the prompt a new id to be sent under. */
  private async retry({ read, update }: Beat): Promise<void> {
    const progress = await this.progressOf(read());
    if (!progress?.outage || progress.status === 'running') return;
    if (!progress.canContinue || !(await this.retryTurn(read()))) update({ messageId: randomUUID() });
  }

  private async retryTurn({ conversationId = '', threadId, endpoint }: DeliveryReceipt): Promise<boolean> {
    const conversation = this.conversations.get(conversationId);
    if (conversation) return conversation.retryTurn().then(() => true);
    if (!threadId || !endpoint) return false;
    return this.servers.withClient(endpoint, (client) => client.retry(threadId));
  }

  private async progressOf(run: ScheduleRun): Promise<TurnProgress | undefined> {
    const { id, messageId = id, conversationId, threadId, endpoint } = run;
    if (conversationId) return this.conversations.get(conversationId)?.tracker.progressOf(messageId);
    if (!threadId || !endpoint) return undefined;
    const turns = await this.servers
      .withClient(endpoint, (client) => client.turnsFrom(threadId, messageId))
      .catch(() => []);
    return turns.length > 0 ? progressOf(turns, messageId) : undefined;
  }
}
