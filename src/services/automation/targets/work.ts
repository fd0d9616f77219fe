import { messageOf } from '../../../shared/errors';
import { formatNumber } from '../../../shared/format';
import type { MonitorFinding, TargetConfig } from '../../../shared/monitors';
import { Bell } from '../../platform/bell';
import type { Conversations } from '../../conversations/conversations';
import type { Git } from '../../platform/git/git';
import type { Outbox } from '../../conversations/outbox';
import type { WorkRecord } from '../jobs/work-store';
import { checkWork } from '../jobs/check-work';
import type { Work } from '../jobs/work';
import type { Attempt, Parcel, Receipt, Target, TargetOwner } from './target';

const LOOK_AGAIN_MS = 5000;
const KEEP_ENDED_MS = 30 * 86_400_000;
/** Each try can leave a worktree behind, so the delay between tries grows without a limit. */
const FIRST_RETRY_MS = 1000;
const RETRY_GROWTH = 10;

export interface WorkServices {
  readonly work: Work;
  readonly git: Git;
  readonly conversations: Conversations;
  readonly outboxOf: (conversationId: string) => Outbox;
}

/** Starts a job (a new conversation or gated run) for each event. */
export class WorkTarget implements Target {
  private failures = 0;
  private retry?: { readonly at: number; readonly cause: string };

  constructor(
    private readonly config: Extract<TargetConfig, { kind: 'work' }>,
    private readonly owner: TargetOwner,
    private readonly services: WorkServices,
  ) {}

  async deliver(parcel: Parcel, attempt: Attempt): Promise<Receipt> {
    const { work, conversations } = this.services;
    const { label, text, untrusted, event, variables } = parcel;
    const { id: owner, folder, tools } = this.owner;
    const id = this.workIdOf(parcel);
    const bell = new Bell(work.onChange, conversations.onSummaryChange);
    try {
      while (!work.get(id)) {
        if (!this.obstacle()) await attempt.admitted?.();
        const obstacle = this.obstacle();
        if (!obstacle) break;
        attempt.waiting(obstacle);
        await bell.wait(LOOK_AGAIN_MS, attempt.signal);
      }
      attempt.signal.throwIfAborted();
      const assignment = {
        id,
        owner,
        folder,
        label,
        text,
        untrusted,
        event,
        variables,
        tools,
        config: this.config.work,
      };
      // Watch the job's record instead of this promise: the record has the outcome, and that wait can be aborted.
      work.start(assignment).catch(() => undefined);
      for (;;) {
        const record = work.get(id);
        if (record && this.holdsEvent(record)) return this.receiptOf(record);
        if (!record || record.outcome) throw this.noteFailure(record?.outcome?.message ?? 'Its job is gone.');
        await bell.wait(LOOK_AGAIN_MS, attempt.signal);
      }
    } finally {
      bell.dispose();
    }
  }

  async diagnose(): Promise<MonitorFinding[]> {
    const { profile, worktree, access } = this.config.work;
    const fault = await checkWork(this.config.work, this.owner.folder, this.services.git).catch(messageOf);
    const obstacle = this.obstacle();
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
    if (obstacle) findings.push({ area: 'target', status: 'warn', message: obstacle });
    return findings;
  }

  async dispose(): Promise<void> {}

  /** A job that ended without receiving its event is retried under the next id. */
  private workIdOf(parcel: Parcel): string {
    for (let tries = 0; ; tries++) {
      const id = tries === 0 ? parcel.id : `${parcel.id}-${tries}`;
      const record = this.services.work.get(id);
      if (!record?.outcome || this.holdsEvent(record)) return id;
    }
  }

  /** A gated run always has: it stores the event, and can be resumed whatever stops it. */
  private holdsEvent({ id, runId, conversationId }: WorkRecord): boolean {
    if (runId !== undefined || conversationId === undefined) return runId !== undefined;
    const outbox = this.services.outboxOf(conversationId);
    return outbox.payloadOf(id) !== undefined && !outbox.pending().some((entry) => entry.id === id);
  }

  private receiptOf({ id, conversationId, runId }: WorkRecord): Receipt {
    this.failures = 0;
    this.services.work.forget(this.owner.id, Date.now() - KEEP_ENDED_MS);
    return { workId: id, conversationId, runId };
  }

  private noteFailure(message: string): Error {
    const cause = `The work could not start. ${message}`;
    this.retry = { at: Date.now() + FIRST_RETRY_MS * RETRY_GROWTH ** this.failures++, cause };
    return new Error(cause);
  }

  obstacle(): string | undefined {
    const { maxConcurrent, dailyTokens = Infinity } = this.config;
    if (this.retry && Date.now() < this.retry.at)
      return `${this.retry.cause} To try again at once, pause the monitor and resume it.`;
    if (this.tokensToday() >= dailyTokens)
      return `Today’s budget of ${formatNumber(dailyTokens)} tokens is spent. Events wait until midnight.`;
    if (this.services.work.open(this.owner.id).length >= maxConcurrent)
      return `It is at its limit of ${maxConcurrent} at a time. Events wait until earlier work ends.`;
    return undefined;
  }

  private tokensToday(): number {
    return this.services.work.tokensSince(this.owner.id, new Date().setHours(0, 0, 0, 0));
  }
}
