import { containsMessage, type Turn } from '../../../../shared/transcript';
import { ignoring, type Connection } from '../rpc/connection';
import { THREAD_UNKNOWN } from './missing-thread';

const PAGE_TURNS = 5;

/** Reads pages from newest to oldest. Within a page, the oldest turn is first. */
type ReadPage = (
  limit: number,
  cursor?: string,
) => Promise<{ readonly turns: readonly Turn[]; readonly nextCursor?: string }>;

/** The turn that has the message and the turns after it, or none. The search stops at the page with `afterTurnId`. */
export async function turnsFrom(read: ReadPage, clientId: string, afterTurnId?: string): Promise<Turn[]> {
  const later: Turn[] = [];
  let cursor: string | undefined;
  do {
    const { turns, nextCursor } = await read(PAGE_TURNS, cursor);
    const index = turns.findIndex((turn) => containsMessage(turn, clientId));
    if (index >= 0) return [...turns.slice(index), ...later];
    later.unshift(...turns);
    cursor = turns.some(({ id }) => id === afterTurnId) ? undefined : nextCursor;
  } while (cursor);
  return [];
}

export async function runningTurn(connection: Connection, threadId: string): Promise<string | undefined> {
  const params = { threadId, limit: 1, itemsView: 'notLoaded' } as const;
  const page = await connection.request('thread/turns/list', params).catch(ignoring(THREAD_UNKNOWN));
  return page?.data[0]?.status === 'inProgress' ? page.data[0].id : undefined;
}
