import { createHash, randomUUID } from 'node:crypto';
import { firstLine } from '../../../shared/format';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';
import type { ErrandOutcome } from '../../conversations/errands';
import { CUT_OFF, failureOf, outageOf, type Progress } from '../../conversations/progress';
import type { Runs } from '../../gate/api';
import { nameOnFirstMessage } from '../../gate/runs/agent';
import { requireFolder } from '../../platform/files/require-folder';
import type { WorkRecord } from './work-store';
import type { Worktrees } from '../../worktrees/worktrees';
import { endingOfRun, progressOfWork, type Ending } from './work-progress';
import { agentSettingsOf, isOutdated } from './work-settings';

export type Note = (change: (record: WorkRecord) => Partial<WorkRecord>) => void;

/** Runs one job from its current state to its end. Each step is stored, so that a restart repeats none. */
export class Performer {
  constructor(
    private readonly conversations: Conversations,
    private readonly runs: Runs,
    private readonly worktrees: Worktrees,
  ) {}

  async perform(record: WorkRecord, note: Note, signal: AbortSignal): Promise<Ending> {
    await requireFolder(record.folder);
    const { worktree, profile } = record.config;
    const folder = worktree ? await this.prepareWorktree(record, note, signal) : record.folder;
    const placed = { ...record, folder };
    return profile ? this.driveRun(placed, profile, note, signal) : this.converse(placed, note, signal);
  }

  progressOf(record: WorkRecord): Promise<Progress> {
    return progressOfWork(record, this.conversations, this.runs);
  }

  /** Stops the job's turn or run, in whichever process it runs. */
  async interrupt({ runId, conversationId = '' }: WorkRecord): Promise<void> {
    await (runId === undefined ? this.conversations.get(conversationId)?.stop() : this.runs.stop(runId));
  }

  /** Jobs run unattended, so a setup command runs only if the user has approved it before. */
  private async prepareWorktree(record: WorkRecord, note: Note, signal: AbortSignal): Promise<string> {
    const known = record.worktree ? this.worktrees.containing(record.worktree) : undefined;
    const made = known ?? (await this.worktrees.create(record.folder));
    note(() => ({ worktree: made.folder }));
    const { state, problem } = made.state === 'ready' ? made : await this.worktrees.prepare(made, { signal });
    if (state !== 'ready') throw new Error(`The worktree ${made.name} could not be set up. ${problem}`);
    return made.folder;
  }

  private async converse(record: WorkRecord, note: Note, signal: AbortSignal): Promise<Ending> {
    const { label, text, untrusted, event, folder } = record;
    const applied = agentSettingsOf(record);
    const { variables, ...settings } = applied;
    const known = this.conversations.get(record.conversationId ?? '');
    const conversation = known ?? this.conversations.create(folder, {}, { tools: record.tools });
    // Configure only a new or stale conversation, so that settings a person chose in its chat are kept.
    if (!known || isOutdated(record)) conversation.configure(settings);
    note(() => ({ conversationId: conversation.id, applied }));
    const counting = conversation.onTokens((count) => note(({ tokens }) => ({ tokens: tokens + count })));
    const naming = nameOnFirstMessage(conversation, label);
    try {
      const id = record.isRetry
        ? await this.reopen(record, conversation, note)
        : (record.messageId ?? record.id);
      const outcome = await conversation.errand({ id, label, text, untrusted, event, variables }, signal);
      const cutOff =
        outcome.status === 'interrupted' && !signal.aborted ? await conversation.progressOf(id) : undefined;
      await conversation.letGo();
      const outage = cutOff && outageOf(cutOff, record.lastOutage);
      return outage === undefined ? endingOf(outcome) : { status: 'failed', message: outage, outage: true };
    } finally {
      counting.dispose();
      naming.dispose();
    }
  }

  /** Retries the failed turn if possible, or else picks a new message id. Returns the message id to wait for. */
  private async reopen(record: WorkRecord, conversation: Conversation, note: Note): Promise<string> {
    let { messageId = record.id } = record;
    await conversation.takeOver();
    const progress = await conversation.progressOf(messageId);
    if (progress?.canContinue) await conversation.retryTurn(agentSettingsOf(record).variables);
    else if (progress && progress.status !== 'handled' && progress.status !== 'running')
      messageId = randomUUID();
    note(() => ({ messageId, isRetry: undefined }));
    return messageId;
  }

  private async driveRun(
    record: WorkRecord,
    profilePath: string,
    note: Note,
    signal: AbortSignal,
  ): Promise<Ending> {
    const { folder, text: objective, untrusted: context } = record;
    const applied = agentSettingsOf(record);
    // A unique name lets us find the run again after a kill, and keeps it from superseding another run.
    const name = `${record.label} (${createHash('sha256').update(record.id).digest('hex').slice(0, 6)})`;
    const request = { ...applied, folder, name, objective, context, profilePath, force: true };
    const known = await this.runs.latest(folder, name);
    if (known && isOutdated(record)) await this.runs.configure(known.id, applied);
    const { id, conversationId } = known ?? (await this.runs.create(request));
    note(() => ({ runId: id, conversationId, applied }));
    const { halt, used } = await this.runs.drive(id, { signal, lastOutage: record.lastOutage });
    note(() => ({ tokens: used.tokens }));
    return endingOfRun(halt);
  }
}

function endingOf({ status, reply, failure }: ErrandOutcome): Ending {
  if (status === 'completed') return { status: 'done', message: firstLine(reply) };
  return status === 'interrupted' ? { status: 'stopped', message: CUT_OFF } : failureOf(failure);
}
