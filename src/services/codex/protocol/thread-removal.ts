import { RefusedError, type Connection } from './connection';

/**
 * Deletes threads permanently, and resolves with those kept because another fork still needs them. A fork reads its
 * earlier turns from its source's file, so we delete the newest first (thread ids sort by age).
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
