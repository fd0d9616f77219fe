import type { Goal, GoalDraft } from '../../../../shared/goal';
import type { v2 } from '../generated';
import { ignoring, type Connection } from '../rpc/connection';
import { THREAD_UNKNOWN } from './missing-thread';

/** The refusals that mean that there is no goal. After any other, one may be active. */
const NO_GOALS = new RegExp(`goals feature is disabled|does not support goals|${THREAD_UNKNOWN.source}`);

/** The goal of one thread, which need not be loaded. A loaded thread starts a turn once its goal is active. */
export class ThreadGoal {
  constructor(
    private readonly threadId: string,
    private readonly connection: Connection,
  ) {}

  async read(): Promise<Goal | undefined> {
    const params = { threadId: this.threadId };
    const read = await this.connection.request('thread/goal/get', params).catch(ignoring(NO_GOALS));
    return read?.goal ? toGoal(read.goal) : undefined;
  }

  /** Codex keeps the fields that are left out, and the progress so far. */
  async set(status: 'active' | 'paused' | undefined, draft?: GoalDraft): Promise<Goal> {
    const { goal } = await this.connection.request('thread/goal/set', {
      threadId: this.threadId,
      origin: 'user',
      status,
      ...(draft && { objective: draft.objective, tokenBudget: draft.tokenBudget ?? null }),
    });
    return toGoal(goal);
  }

  /** Returns whether the goal was active. */
  async pause(): Promise<boolean> {
    const isActive = (await this.read())?.status === 'active';
    if (isActive) await this.set('paused');
    return isActive;
  }

  async remove(): Promise<void> {
    await this.connection.request('thread/goal/clear', { threadId: this.threadId, origin: 'user' });
  }
}

export function toGoal(goal: v2.ThreadGoal): Goal {
  const { objective, status, tokenBudget, tokensUsed, timeUsedSeconds: secondsUsed } = goal;
  return { objective, status, tokenBudget: tokenBudget ?? undefined, tokensUsed, secondsUsed };
}
