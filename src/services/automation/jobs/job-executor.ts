import { createHash, randomUUID } from 'node:crypto';
import { firstLine } from '../../../shared/format';
import {
  failureProgress,
  remainingOutage,
  TURN_INTERRUPTED,
  type Conversation,
  type Conversations,
  type MessageOutcome,
  type TurnProgress,
} from '../../conversations';
import { nameOnFirstMessage, type Runs } from '../../gate';
import { requireFolder } from '../../platform/files/require-folder';
import type { Worktrees } from '../../worktrees';
import { getJobProgress, toRunResult, type JobResult } from './job-progress';
import { hasStaleSettings, jobAgentSettings } from './job-settings';
import type { JobRecord } from './job-store';

export type UpdateJob = (change: (record: JobRecord) => Partial<JobRecord>) => void;

/** Runs one job from its current state to its end. Each step is stored, so that a restart repeats none. */
export class JobExecutor {
  constructor(
    private readonly conversations: Conversations,
    private readonly runs: Runs,
    private readonly worktrees: Worktrees,
  ) {}

  async execute(record: JobRecord, update: UpdateJob, signal: AbortSignal): Promise<JobResult> {
    await requireFolder(record.folder);
    const { worktree, profile } = record.config;
    const folder = worktree ? await this.prepareWorktree(record, update, signal) : record.folder;
    const job = { ...record, folder };
    return profile ? this.runGated(job, profile, update, signal) : this.runTurn(job, update, signal);
  }

  getProgress(record: JobRecord): Promise<TurnProgress> {
    return getJobProgress(record, this.conversations, this.runs);
  }

  /** Stops the job's turn or run, in whichever process it runs. */
  async interrupt({ runId, conversationId = '' }: JobRecord): Promise<void> {
    await (runId === undefined ? this.conversations.get(conversationId)?.stop() : this.runs.stop(runId));
  }

  /** Jobs run unattended, so a setup command runs only if the user has approved it before. */
  private async prepareWorktree(record: JobRecord, update: UpdateJob, signal: AbortSignal): Promise<string> {
    const existing = record.worktree ? this.worktrees.containing(record.worktree) : undefined;
    const tree = existing ?? (await this.worktrees.create(record.folder));
    update(() => ({ worktree: tree.folder }));
    const { state, problem } = tree.state === 'ready' ? tree : await this.worktrees.prepare(tree, { signal });
    if (state !== 'ready') throw new Error(`The worktree ${tree.name} could not be set up. ${problem}`);
    return tree.folder;
  }

  private async runTurn(record: JobRecord, update: UpdateJob, signal: AbortSignal): Promise<JobResult> {
    const { label, text, untrusted, event, folder } = record;
    const applied = jobAgentSettings(record);
    const { variables, ...settings } = applied;
    const existing = this.conversations.get(record.conversationId ?? '');
    const conversation = existing ?? this.conversations.create(folder, {}, { tools: record.tools });
    // Configure only a new or stale conversation, so that settings a person chose in its chat are kept.
    if (!existing || hasStaleSettings(record)) conversation.configure(settings);
    update(() => ({ conversationId: conversation.id, applied }));
    const counting = conversation.onTokens((count) => update(({ tokens }) => ({ tokens: tokens + count })));
    const naming = nameOnFirstMessage(conversation, label);
    try {
      const id = record.isRetry
        ? await this.setUpRetry(record, conversation, update)
        : (record.messageId ?? record.id);
      const message = { id, label, text, untrusted, event, variables };
      const outcome = await conversation.runAutomated(message, signal);
      const cutOff =
        outcome.status === 'interrupted' && !signal.aborted
          ? await conversation.tracker.progressOf(id)
          : undefined;
      await conversation.unloadIfIdle();
      const outage = cutOff && remainingOutage(cutOff, record.lastOutage);
      return outage === undefined ? toResult(outcome) : { status: 'failed', message: outage, outage: true };
    } finally {
      counting.dispose();
      naming.dispose();
    }
  }

  /** Retries the failed turn if possible, or else picks a new message id. Returns the message id to wait for. */
  private async setUpRetry(job: JobRecord, conversation: Conversation, update: UpdateJob): Promise<string> {
    let { messageId = job.id } = job;
    await conversation.takeOver();
    const progress = await conversation.tracker.progressOf(messageId);
    if (progress?.canContinue) await conversation.retryTurn(jobAgentSettings(job).variables);
    else if (progress && progress.status !== 'handled' && progress.status !== 'running')
      messageId = randomUUID();
    update(() => ({ messageId, isRetry: undefined }));
    return messageId;
  }

  private async runGated(
    record: JobRecord,
    profilePath: string,
    update: UpdateJob,
    signal: AbortSignal,
  ): Promise<JobResult> {
    const { folder, text: objective, untrusted: context } = record;
    const applied = jobAgentSettings(record);
    // A unique name lets us find the run again after a kill, and keeps it from superseding another run.
    const name = `${record.label} (${createHash('sha256').update(record.id).digest('hex').slice(0, 6)})`;
    const { allowExistingFailures, requireProof, review } = record.config;
    const gate = { allowExistingFailures, requireProof, review, startedBy: record.owner };
    const request = { ...applied, folder, name, objective, context, profilePath, force: true, ...gate };
    const existing = await this.runs.latest(folder, name);
    if (existing && hasStaleSettings(record)) await this.runs.configure(existing.id, applied);
    const { id, conversationId } = existing ?? (await this.runs.create(request));
    update(() => ({ runId: id, conversationId, applied }));
    const { halt: stopReason, used } = await this.runs.drive(id, { signal, lastOutage: record.lastOutage });
    update(() => ({ tokens: used.tokens }));
    return toRunResult(stopReason);
  }
}

function toResult({ status, reply, failure }: MessageOutcome): JobResult {
  if (status === 'completed') return { status: 'done', message: firstLine(reply) };
  if (status === 'interrupted') return { status: 'stopped', message: TURN_INTERRUPTED };
  return failureProgress(failure);
}
