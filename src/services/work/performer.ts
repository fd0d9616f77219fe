import { createHash } from 'node:crypto';
import { firstLine } from '../../shared/format';
import type { Halt } from '../../shared/gate';
import type { Conversations } from '../conversations/conversations';
import type { ErrandOutcome } from '../conversations/errands';
import type { Runs } from '../gate/api';
import { nameOnFirstMessage } from '../gate/runs/agent';
import { requireFolder } from '../require-folder';
import type { WorkOutcome, WorkRecord } from '../store/work-store';
import type { Worktrees } from '../worktrees/worktrees';

export type Ending = Omit<WorkOutcome, 'at'>;
export type Note = (change: (record: WorkRecord) => Partial<WorkRecord>) => void;

const HALTS: Readonly<Partial<Record<Halt['kind'], Ending['status']>>> = {
  passed: 'done',
  failed: 'failed',
  stopped: 'stopped',
};

/** Takes one piece of work from wherever it stands to its end. Each step is noted, so that none is repeated. */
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

  /** Nobody is there to ask, so a setup command runs only if the user has approved it before. */
  private async prepareWorktree(record: WorkRecord, note: Note, signal: AbortSignal): Promise<string> {
    const known = record.worktree ? this.worktrees.containing(record.worktree) : undefined;
    const made = known ?? (await this.worktrees.create(record.folder));
    note(() => ({ worktree: made.folder }));
    const { state, problem } = made.state === 'ready' ? made : await this.worktrees.prepare(made, { signal });
    if (state !== 'ready') throw new Error(`The worktree ${made.name} could not be set up. ${problem}`);
    return made.folder;
  }

  private async converse(record: WorkRecord, note: Note, signal: AbortSignal): Promise<Ending> {
    const { id, label, text, untrusted, event, folder, config } = record;
    const { model, effort, access } = config;
    const known = this.conversations.get(record.conversationId ?? '');
    const conversation = known ?? this.conversations.create(folder, {}, { tools: record.tools });
    if (!known) conversation.configure({ model, effort, access });
    note(() => ({ conversationId: conversation.id }));
    const counting = conversation.onTokens((count) => note(({ tokens }) => ({ tokens: tokens + count })));
    const naming = nameOnFirstMessage(conversation, label);
    try {
      const outcome = await conversation.errand(
        { id, label, text, untrusted, event, variables: variablesOf(record) },
        signal,
      );
      await conversation.letGo();
      return endingOf(outcome);
    } finally {
      counting.dispose();
      naming.dispose();
    }
  }

  private async driveRun(
    record: WorkRecord,
    profilePath: string,
    note: Note,
    signal: AbortSignal,
  ): Promise<Ending> {
    const { folder, text: objective, untrusted: context } = record;
    const { model, effort, access } = record.config;
    // A name of its own finds the run again after a kill, and supersedes no other.
    const name = `${record.label} (${createHash('sha256').update(record.id).digest('hex').slice(0, 6)})`;
    const request = {
      folder,
      name,
      objective,
      context,
      variables: variablesOf(record),
      profilePath,
      model,
      effort,
      access,
      force: true,
    };
    const { id, conversationId } =
      (await this.runs.latest(folder, name)) ?? (await this.runs.create(request));
    note(() => ({ runId: id, conversationId }));
    const { halt, used } = await this.runs.drive(id, { signal });
    note(() => ({ tokens: used.tokens }));
    return { status: HALTS[halt.kind] ?? 'needsPerson', message: halt.message };
  }
}

function variablesOf({ event, variables = [] }: WorkRecord): readonly string[] | undefined {
  return event && variables;
}

function endingOf({ status, reply, failure }: ErrandOutcome): Ending {
  if (status === 'completed') return { status: 'done', message: firstLine(reply) };
  if (status === 'interrupted')
    return { status: 'stopped', message: 'The turn was stopped, or ended with the process that ran it.' };
  return {
    status: failure?.nextStep === 'signIn' ? 'needsPerson' : 'failed',
    message: [failure?.summary.replace(/\w$/, '$&.'), firstLine(failure?.detail ?? '', 500)]
      .filter(Boolean)
      .join(' '),
  };
}
