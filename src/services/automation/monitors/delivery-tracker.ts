import { randomUUID } from 'node:crypto';
import { messageOf } from '../../../shared/errors';
import { hasFailed, type MonitorConfig } from '../../../shared/monitors';
import type { TurnProgress } from '../../conversations';
import { Emitter, type Event } from '../../platform/events';
import { SerialQueue } from '../../platform/serial-queue';
import { WakeSignal } from '../../platform/wake-signal';
import { describeOutage, isOutOfQuota, outageRetryDelay } from '../jobs';
import type { DeliveryTarget } from '../targets';
import { isRetargeted, type DeliveryWork } from './delivery-work';
import { targetKey } from './monitor-config';
import type { MonitorStateWriter } from './monitor-state-writer';
import type { StoredDelivery } from './monitor-store';
import { OutageProbes } from './outage-probes';

/** Polling is needed: an external server does not report its turns, and no event says that Codex lost the model. */
const POLL_MS = 1000;
const IDLE_POLL_MS = 30_000;
/** History that another process writes can lag, so a running turn may briefly read as interrupted. */
const CONFIRM_MS = 900;

export interface DeliveryTrackerParts {
  readonly state: MonitorStateWriter;
  readonly work: DeliveryWork;
  /** Used for resending. It is separate from the target for new events, since both may be waiting at once. */
  readonly target: DeliveryTarget;
  readonly config: MonitorConfig;
  /** Each fires with the id of a conversation, run or job that has changed. */
  readonly changes: readonly Event<string>[];
}

/** Tracks each delivery until its work has ended, and retries it after an outage or on a person's request. */
export class DeliveryTracker {
  private readonly checkSignal = new WakeSignal();
  private readonly retrySignal = new WakeSignal();
  private readonly probes = new OutageProbes();
  private readonly observed = new Emitter<{ id: string; progress?: TurnProgress }>();
  /** The last observed state of each unhandled delivery. */
  private readonly seen = new Map<
    string,
    { delivery: StoredDelivery; progress?: TurnProgress; at: number }
  >();

  readonly onProgress = this.observed.event;
  /** Brings the status of every delivery up to date. */
  readonly check = new SerialQueue().coalesce(() => this.checkAll());

  constructor(private readonly parts: DeliveryTrackerParts) {}

  wake(): void {
    this.checkSignal.wake();
    this.retrySignal.wake();
  }

  async run(signal: AbortSignal): Promise<void> {
    const subscriptions = this.parts.changes.map((onChange) => onChange((id) => this.onWorkChange(id)));
    await Promise.all([
      this.repeat(this.checkSignal, () => this.check(), signal),
      this.repeat(this.retrySignal, () => this.retryNext(signal), signal),
    ]);
    for (const subscription of subscriptions) subscription.dispose();
    await this.parts.target.dispose();
  }

  blockedReason(): string | undefined {
    const deliveries = this.parts.state.unhandled();
    const waiting = deliveries.findLast(({ status }) => status === 'waiting');
    if (waiting) return this.allowsProbe() ? undefined : describeOutage(waiting.message);
    const queued = deliveries.find(({ status }) => status === 'queued');
    return queued && `Earlier work is tried again first. ${queued.message ?? ''}`.trim();
  }

  private allowsProbe(): boolean {
    return this.probes.allowsNewEvent(this.parts.state.deliveryTimes(1)[0] ?? 0, Date.now());
  }

  private async repeat(trigger: WakeSignal, step: () => Promise<void>, signal: AbortSignal): Promise<void> {
    const { state } = this.parts;
    while (!signal.aborted) {
      let isIdle = false;
      try {
        await step();
        isIdle = state.unhandled().every(hasFailed);
      } catch (error) {
        if (!signal.aborted) state.recordError(error);
      }
      await trigger.wait(isIdle ? IDLE_POLL_MS : POLL_MS, signal).catch(() => undefined);
    }
  }

  /** A person may have retried failed work in its conversation or run. */
  private onWorkChange(changedId: string): void {
    for (const [id, { delivery }] of this.seen) {
      if (![delivery.conversationId, delivery.runId, delivery.workId].includes(changedId)) continue;
      if (hasFailed(delivery)) this.seen.delete(id);
      this.checkSignal.wake();
    }
  }

  private async checkAll(): Promise<void> {
    const { state, work } = this.parts;
    const deliveries = state.unhandled();
    for (const id of this.seen.keys()) {
      if (deliveries.some((each) => each.id === id)) continue;
      this.seen.delete(id);
      this.observed.fire({ id });
    }
    // A thread's later message cannot finish before an earlier one, so one running result covers the later ones.
    const running = new Map<string, TurnProgress>();
    for (const delivery of deliveries) {
      const { id, status, resend, isFinal } = delivery;
      if (status === 'queued' || resend || (hasFailed(delivery) && (isFinal || this.seen.has(id)))) continue;
      const thread = delivery.conversationId ?? delivery.threadId ?? id;
      let progress = hasFailed(delivery) ? undefined : running.get(thread);
      try {
        progress ??= await work.getProgress(delivery);
      } catch (error) {
        const message = `Its outcome cannot be read yet. ${messageOf(error)}`;
        if (status === 'running') this.updateIfUnchanged(delivery, { message });
        continue;
      }
      if (progress?.status === 'running') running.set(thread, progress);
      this.applyProgress(delivery, progress);
    }
  }

  private applyProgress(delivery: StoredDelivery, progress: TurnProgress | undefined): void {
    const now = Date.now();
    if (!hasFailed(delivery)) this.observed.fire({ id: delivery.id, progress });
    const before = this.seen.get(delivery.id);
    const at = before && before.progress?.status === progress?.status ? before.at : now;
    const change = statusChangeFor(delivery, progress, now);
    const isUnconfirmed = hasFailed(change) && !hasFailed(delivery) && now - at < CONFIRM_MS;
    const known = isUnconfirmed ? delivery : { ...delivery, ...change };
    this.seen.set(delivery.id, { delivery: known, progress, at });
    if (isUnconfirmed) return;
    // A try that was cut off by its process exiting does not show that the outage is over, so send it again.
    if (delivery.status === 'waiting' && hasFailed(change) && progress?.isCutOff)
      return this.updateIfUnchanged(delivery, { resend: { id: randomUUID() } });
    this.updateIfUnchanged(delivery, change);
    if (change.status === 'handled' || (change.status === 'running' && progress?.hasOutput))
      this.endOutage(delivery);
  }

  /** The model has answered, so queue the waiting deliveries for an immediate retry. */
  private endOutage(answered: StoredDelivery): void {
    const deliveries = this.parts.state.unhandled();
    const waiting = deliveries.filter(({ status }) => status === 'waiting');
    const [first] = waiting;
    // Work that was already running may have had its answer before the outage began, so it proves nothing.
    if (!first || (answered.status !== 'waiting' && !isProbeFor(first, answered))) return;
    for (const other of waiting) {
      const isOvertaken = (other === first && first.at < answered.at) || undefined;
      this.updateIfUnchanged(other, { status: 'queued', message: undefined, isOvertaken });
    }
  }

  /** During an outage, only one delivery at a time is retried, to find out whether the outage is over. */
  private async retryNext(signal: AbortSignal): Promise<void> {
    const deliveries = this.parts.state.unhandled();
    const waiting = deliveries.filter(({ status }) => status === 'waiting');
    const next =
      waiting.length > 0
        ? await this.nextInOutage(waiting, deliveries)
        : deliveries.find(({ status }) => status === 'queued');
    if (!next) return;
    try {
      await this.retry(next, signal);
    } catch (error) {
      signal.throwIfAborted();
      const failure = { status: 'failed', message: `It could not be retried. ${messageOf(error)}` } as const;
      this.recordTry(next, next.status === 'waiting' ? { message: failure.message } : failure);
    }
  }

  private async nextInOutage(
    waiting: readonly StoredDelivery[],
    deliveries: readonly StoredDelivery[],
  ): Promise<StoredDelivery | undefined> {
    const { state, work, config } = this.parts;
    const trying = waiting.filter(({ id }) => this.seen.get(id)?.progress?.status === 'running');
    for (const delivery of trying) {
      if (!this.seen.get(delivery.id)?.progress?.outage) continue;
      if (!(await work.reconfigure(delivery, config))) {
        this.recordTry(delivery, { status: 'queued', message: undefined, resend: { id: randomUUID() } });
      } else if (delivery.isDue) {
        this.updateIfUnchanged(delivery, { isDue: undefined });
        await work.endQuotaWait(delivery, config);
      }
    }
    const [first] = waiting;
    if (!first || trying.length > 0) return undefined;
    if (deliveries.some((each) => each.status === 'running' && isProbeFor(first, each))) return undefined;
    const requested = waiting.filter(({ isDue }) => isDue);
    if (requested.length === 0) {
      // Do not probe until the outcome of the last try has been observed.
      const mayProbe = this.seen.has(first.id) && !isOutOfQuota(first.message);
      const probe = mayProbe && this.probes.choose(waiting, state.read().status.backlog > 0, Date.now());
      if (probe) return probe;
      if (this.allowsProbe() || !hasWaitedEnough(first, Date.now())) return undefined;
    }
    for (const delivery of requested) this.updateIfUnchanged(delivery, { isDue: undefined });
    this.probes.recordTry(first.id);
    return first;
  }

  private async retry(delivery: StoredDelivery, signal: AbortSignal): Promise<void> {
    const { work, target, config } = this.parts;
    const { status, message, resend } = delivery;
    const progress = resend ? undefined : await work.getProgress(delivery);
    // The last try may have ended for a reason other than the outage, and that is not recorded yet.
    const hasLeftOutage = status === 'waiting' && progress !== undefined && !progress.outage;
    if (hasLeftOutage || progress?.status === 'running' || progress?.status === 'handled')
      return this.applyProgress(delivery, progress);
    const blockedReason = await target.blockedReason?.();
    if (blockedReason) return this.updateIfUnchanged(delivery, { status: 'queued', message: blockedReason });
    signal.throwIfAborted();
    const isResumed = !resend && (await work.resume(delivery, config, progress?.canContinue));
    const sent = isResumed ? {} : await this.resend(delivery, signal);
    // Keep the status `waiting`, which blocks new events until the model has answered.
    if (status === 'waiting') this.recordTry(delivery, { ...sent, status, message });
    else this.recordTry(delivery, { ...sent, status: 'running', message: undefined });
  }

  private recordTry({ id }: StoredDelivery, change: Partial<StoredDelivery>): void {
    this.seen.delete(id);
    this.observed.fire({ id });
    this.parts.state.updateDelivery(id, () => ({ ...change, triedAt: Date.now(), isFinal: undefined }));
    this.wake();
  }

  /** Sends the batch under a new id. The id is stored first, so that nothing is sent twice after a kill. */
  private async resend(delivery: StoredDelivery, signal: AbortSignal): Promise<Partial<StoredDelivery>> {
    const { state, target, config } = this.parts;
    const { mode, variables } = config;
    const earlierResend = isRetargeted(delivery, config) ? undefined : delivery.resend;
    const { id, sentTo } = earlierResend ?? { id: randomUUID() };
    const batch = state.getBatch(delivery.id);
    if (!batch) throw new Error('The events of that delivery are no longer stored.');
    const update = (change: Partial<StoredDelivery>): void => state.updateDelivery(delivery.id, () => change);
    update({ resend: { id, sentTo }, destination: targetKey(config) });
    const text = `${batch.text}\n\nAn earlier turn for this delivery did not finish. Do what is left.`;
    const receipt = await target.deliver(
      { ...batch, id, mode, variables, text },
      {
        signal,
        sentTo,
        sending: (to) => update({ resend: { id, sentTo: to } }),
        waiting: (message) => update({ status: 'queued', message }),
      },
    );
    const { workId, conversationId, runId, threadId, endpoint } = receipt;
    return { messageId: id, resend: undefined, workId, conversationId, runId, threadId, endpoint };
  }

  /** Skips the update if a person or a retry has changed the delivery since it was read. */
  private updateIfUnchanged({ id, status, triedAt }: StoredDelivery, change: Partial<StoredDelivery>): void {
    const isSame = (now: StoredDelivery): boolean => now.status === status && now.triedAt === triedAt;
    this.parts.state.updateDelivery(id, (now) => (isSame(now) ? change : {}));
    if ('status' in change && change.status !== status) this.wake();
  }
}

function statusChangeFor(
  delivery: StoredDelivery,
  progress: TurnProgress | undefined,
  now: number,
): Partial<StoredDelivery> {
  const isWaiting = delivery.status === 'waiting';
  // Progress is unknown. Only `running` is cleared: work that is known not to have run must still be sent again.
  if (!progress) return delivery.status === 'running' ? { status: undefined, message: undefined } : {};
  const { status, message, outage, waitsForQuota, hasOutput, isFinal } = progress;
  if (outage && delivery.isOvertaken && status === 'failed' && !hasOutput && !isOutOfQuota(message))
    return { status, message: `The model answers other events, but fails on this one. ${message}`, isFinal };
  if (outage) {
    const waitingSince = isWaiting ? delivery.waitingSince : now;
    return { status: 'waiting', message, waitingSince, waitsForQuota, isOvertaken: undefined };
  }
  if (isWaiting && status === 'running' && !hasOutput) return {};
  return { status, message, isFinal, ...(hasOutput && { isOvertaken: undefined }) };
}

/** Whether the second delivery was sent after the first began to wait for the model. */
function isProbeFor({ waitingSince = Infinity }: StoredDelivery, { at }: StoredDelivery): boolean {
  return at > waitingSince;
}

function hasWaitedEnough({ waitingSince = 0, triedAt = waitingSince }: StoredDelivery, now: number): boolean {
  const last = Math.max(triedAt, waitingSince);
  // A time in the future means that the clock was set back, so stop waiting.
  return last > now || now >= last + outageRetryDelay(last - waitingSince);
}
