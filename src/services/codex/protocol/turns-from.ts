import { holdsMessage, type Turn } from '../../../shared/transcript';

const PAGE_TURNS = 5;

/** Each page lies before the last one, and has its oldest turn first. */
type ReadPage = (
  limit: number,
  cursor?: string,
) => Promise<{ readonly turns: readonly Turn[]; readonly nextCursor?: string }>;

/** The turn that holds a message and those after it, or none. The search ends at `afterTurnId`. */
export async function turnsFrom(read: ReadPage, clientId: string, afterTurnId?: string): Promise<Turn[]> {
  const later: Turn[] = [];
  let cursor: string | undefined;
  do {
    const { turns, nextCursor } = await read(PAGE_TURNS, cursor);
    const index = turns.findIndex((turn) => holdsMessage(turn, clientId));
    if (index >= 0) return [...turns.slice(index), ...later];
    later.unshift(...turns);
    cursor = turns.some(({ id }) => id === afterTurnId) ? undefined : nextCursor;
  } while (cursor);
  return [];
}
