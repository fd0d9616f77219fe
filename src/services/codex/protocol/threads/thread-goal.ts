import type { Goal, GoalDraft } from '../../../../shared/goal';
import type { v2 } from '../generated';
import { RefusedError, type Connection } from '../rpc/connection';

/** The goal of one thread, which need not be loaded. A loaded thread starts a turn once its goal is active. */
export class ThreadGoal {
  constructor(
    private readonly threadId: string,
    private readonly connection: Connection,
  ) {}

  /** Codex refuses if goals are disabled or the thread is not stored yet. Either way there is no goal. */
  async read(): Promise<Goal | undefined> {
    try {
      const { goal } = await this.connection.request('thread/goal/get', { threadId: this.threadId });
      return goal ? toGoal(goal) : undefined;
    } catch (error) {
      if (error instanceof RefusedError) return undefined;
      throw error;
    }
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
