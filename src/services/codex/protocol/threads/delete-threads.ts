import { RefusedError, type Connection } from '../rpc/connection';
import { MISSING_ON_DELETE } from './missing-thread';

/** Returns those that a fork still needs. Deletes newest first (ids sort by age): a fork reads its source's file. */
export async function deleteThreads(connection: Connection, threadIds: readonly string[]): Promise<string[]> {
  const needed: string[] = [];
  for (const threadId of threadIds.toSorted().reverse()) {
    try {
      await connection.request('thread/delete', { threadId });
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      if (/forked history still references/.test(error.message)) needed.push(threadId);
      else if (!MISSING_ON_DELETE.test(error.message)) throw error;
    }
  }
  return needed;
}
