import { RefusedError, type Connection } from './connection';

/**
 * Deletes threads for good, and resolves with those that a fork outside them still needs. A fork reads its
 * earlier turns from its source's file, so it must go first; thread ids sort by age.
 */
export async function deleteThreads(connection: Connection, threadIds: readonly string[]): Promise<string[]> {
  const needed: string[] = [];
  for (const threadId of threadIds.toSorted().reverse()) {
    try {
      await connection.request('thread/delete', { threadId });
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      if (/forked history still references/.test(error.message)) needed.push(threadId);
      else if (!/no rollout found/.test(error.message)) throw error;
    }
  }
  return needed;
}
