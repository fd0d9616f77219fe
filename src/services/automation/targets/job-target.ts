import { messageOf } from '../../../shared/errors';
import { formatNumber } from '../../../shared/format';
import { COULD_NOT_START, HELD_BACK, MAX_WAITING_RESULTS } from '../../../shared/monitor-text';
import type { MonitorFinding, TargetConfig } from '../../../shared/monitors';
import type { Conversations } from '../../conversations';
import type { Git } from '../../platform/git/git';
import { WakeSignal } from '../../platform/wake-signal';
import { checkJob, type JobQueue, type JobRecord } from '../jobs';
import type { DeliveryAttempt, DeliveryReceipt, DeliveryTarget, EventBatch, TargetOwner } from './target';

const POLL_MS = 5000;
const MAX_ASKING_JOBS = 10;
const KEEP_ENDED_MS = 30 * 86_400_000;
/** Each try can leave a worktree behind, so the delay between tries grows without a limit. */
const FIRST_RETRY_MS = 1000;
const RETRY_GROWTH = 10;

export interface JobTargetServices {
  readonly jobs: JobQueue;
  readonly git: Git;
  readonly conversations: Conversations;
}

/** Starts a job (a new conversation or gated run) for each event. */
export class JobTarget implements DeliveryTarget {
  private failures = 0;
  private retry?: { readonly at: number; readonly cause: string };

  constructor(
    private readonly config: Extract<TargetConfig, { kind: 'work' }>,
    private readonly owner: TargetOwner,
    private readonly services: JobTargetServices,
  ) {}

  async deliver(batch: EventBatch, attempt: DeliveryAttempt): Promise<DeliveryReceipt> {
    const { jobs, conversations } = this.services;
    const { label, text, untrusted, event, variables } = batch;
    const { id: owner, folder, tools } = this.owner;
    const id = this.jobIdFor(batch);
    const wakeSignal = new WakeSignal(jobs.onChange, conversations.onSummaryChange);
    try {
      while (!jobs.get(id)) {
        const heldBack = (await this.blockedReason()) ?? (await this.heldBackReason());
        if (!heldBack) await attempt.waitUntilAllowed?.();
        const blockedReason = heldBack ?? (await this.blockedReason());
        if (!blockedReason) break;
        attempt.waiting(blockedReason);
        await wakeSignal.wait(POLL_MS, attempt.signal);
      }
      attempt.signal.throwIfAborted();
      const config = this.config.work;
      const spec = {
        id,
        owner,
        folder,
        label,
        text,
        untrusted,
        event,
        variables,
        tools,
        config,
        ...batch.job,
      };
      // Watch the job's record instead of this promise: the record has the outcome, and that wait can be aborted.
      jobs.start(spec).catch(() => undefined);
      for (;;) {
        const record = jobs.get(id);
        if (record && this.receivedEvent(record)) return this.recordSuccess(record);
        if (!record || record.outcome)
          throw this.recordFailure(record?.outcome?.message ?? 'Its job is gone.');
        await wakeSignal.wait(POLL_MS, attempt.signal);
      }
    } finally {
      wakeSignal.dispose();
    }
  }

  async diagnose(): Promise<MonitorFinding[]> {
    const { profile, worktree, access } = this.config.work;
    const fault = await checkJob(this.config.work, this.owner.folder, this.services.git).catch(messageOf);
    const blockedReason = (await this.blockedReason()) ?? (await this.heldBackReason());
    const place = `${worktree ? 'a worktree of ' : ''}${this.owner.folder}`;
    const findings: MonitorFinding[] = [
      fault
        ? { area: 'target', status: 'error', message: fault }
        : {
            area: 'target',
            status: 'ok',
            message: `Each event starts a ${profile ? 'gated run' : 'conversation'} in ${place}.`,
            facts: { access, tokens_today: String(this.tokensToday()) },
          },
    ];
    if (blockedReason) findings.push({ area: 'target', status: 'warn', message: blockedReason });
    return findings;
  }

  async dispose(): Promise<void> {}

  /** A job that ended without receiving its event is retried under the next id. */
  private jobIdFor(batch: EventBatch): string {
    for (let tries = 0; ; tries++) {
      const id = tries === 0 ? batch.id : `${batch.id}-${tries}`;
      const record = this.services.jobs.get(id);
      if (!record?.outcome || this.receivedEvent(record)) return id;
    }
  }

  /** A gated run always has: it stores the event, and can be resumed whatever stops it. */
  private receivedEvent({ id, runId, conversationId }: JobRecord): boolean {
    if (runId !== undefined || conversationId === undefined) return runId !== undefined;
    return this.services.conversations.get(conversationId)?.tracker.isRecorded(id) ?? false;
  }

  /** Each result answers another event, so none may replace another. A retry adds none, and is not held back. */
  private async heldBackReason(): Promise<string | undefined> {
    return (await this.services.jobs.countWaiting(this.owner.id)) >= MAX_WAITING_RESULTS
      ? HELD_BACK
      : undefined;
  }

  private recordSuccess({ id, conversationId, runId }: JobRecord): DeliveryReceipt {
    this.failures = 0;
    this.services.jobs.deleteEnded(this.owner.id, Date.now() - KEEP_ENDED_MS);
    return { workId: id, conversationId, runId };
  }

  private recordFailure(message: string): Error {
    const cause = `${COULD_NOT_START} ${message}`;
    this.retry = { at: Date.now() + FIRST_RETRY_MS * RETRY_GROWTH ** this.failures++, cause };
    return new Error(cause);
  }

  async blockedReason(): Promise<string | undefined> {
    const { dailyTokens = Infinity } = this.config;
    if (this.retry && Date.now() < this.retry.at)
      return `${this.retry.cause} To try again at once, pause the monitor and resume it.`;
    if (this.tokensToday() >= dailyTokens)
      return `Today’s budget of ${formatNumber(dailyTokens)} tokens is spent. Events wait until midnight.`;
    return this.concurrencyReason();
  }

  /** A job that waits for a person gives up its place. It keeps a thread loaded, so those have a limit too. */
  private async concurrencyReason(): Promise<string | undefined> {
    const { jobs } = this.services;
    const { maxConcurrent } = this.config;
    const open = jobs.listOpen(this.owner.id);
    if (open.length < Math.min(maxConcurrent, MAX_ASKING_JOBS)) return undefined;
    const progress = await Promise.all(open.map(({ id }) => jobs.getProgress(id).catch(() => undefined)));
    const asking = progress.filter((each) => each?.waitsForPerson).length;
    if (asking >= MAX_ASKING_JOBS)
      return `${asking} of its jobs wait for your answer, and events wait until you give one. "wheelhouse inbox" lists them.`;
    if (jobs.listOpen(this.owner.id).length - asking >= maxConcurrent)
      return `It is at its limit of ${maxConcurrent} at a time. Events wait until earlier work ends.`;
    return undefined;
  }

  private tokensToday(): number {
    return this.services.jobs.tokensSince(this.owner.id, new Date().setHours(0, 0, 0, 0));
  }
}
