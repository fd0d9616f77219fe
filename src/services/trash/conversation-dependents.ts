import type { TargetConfig } from '../../shared/monitors';
import type { ScheduleTarget } from '../../shared/schedules';
import { isOpenRun } from '../../shared/status-label';
import type { Monitors } from '../automation/monitors';
import type { Schedules } from '../automation/schedules';
import type { ConversationRecord } from '../conversations';
import type { Runs } from '../gate';

interface Named {
  readonly id: string;
  readonly name: string;
}

/** The monitors, schedules and runs that would keep sending messages to a conversation. */
export interface DependentList {
  readonly monitors: readonly Named[];
  readonly schedules: readonly Named[];
  /** Only open runs. `ownerLabel` is set while a process is driving the run. */
  readonly runs: readonly (Named & { readonly ownerLabel?: string })[];
}

/** Finds the monitors, schedules and gated runs that depend on a conversation, and pauses the first two. */
export class ConversationDependents {
  constructor(
    private readonly monitors: Monitors,
    private readonly schedules: Schedules,
    private readonly runs: Runs,
  ) {}

  async list({ id, folder }: ConversationRecord, threadIds: readonly string[]): Promise<DependentList> {
    const [monitors, schedules, runs] = await Promise.all([
      this.monitors.list(),
      this.schedules.list(),
      this.runs.list([folder]),
    ]);
    const targetsConversation = (target: TargetConfig | ScheduleTarget): boolean =>
      (target.kind === 'conversation' && target.conversationId === id) ||
      (target.kind === 'thread' && threadIds.includes(target.threadId ?? ''));
    return {
      monitors: monitors.filter(({ paused, target }) => !paused && targetsConversation(target)),
      schedules: schedules.filter(({ status, target }) => status === 'active' && targetsConversation(target)),
      runs: runs.filter(
        (run) => isOpenRun(run) && [run, ...run.tasks].some(({ conversationId }) => conversationId === id),
      ),
    };
  }

  async pause({ monitors, schedules }: DependentList): Promise<void> {
    for (const { id } of schedules) this.schedules.setPaused(id, true);
    await Promise.all(monitors.map(({ id }) => this.monitors.setPaused(id, true)));
  }
}
