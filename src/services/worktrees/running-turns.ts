import { isTurnActive, type Activity } from '../../shared/conversation';
import { conversationLeaseName } from '../conversations';
import { findRepository } from '../platform/git/repository';
import type { FromPlatform } from '../platform/platform';
import type { WorktreeStore } from './worktree-store';

/** A queued message counts as busy, because its turn is about to start, unless it waits for a worktree setup. */
const BUSY_CONVERSATIONS = `
  SELECT home, id, folder, activity FROM conversations
  WHERE activity IN ('running', 'waiting')
     OR id IN (SELECT conversation_id FROM outbox WHERE state <> 'recorded' AND state IN ('queued', 'sending'))`;

interface RunningTurnParts extends FromPlatform<'database' | 'leases' | 'git'> {
  readonly store: WorktreeStore;
}

/** Whether a turn runs anywhere in a checkout, in any window and on any Codex home. */
export async function isTurnRunning(
  { database, store, leases, git }: RunningTurnParts,
  root: string,
): Promise<boolean> {
  const rows = database
    .prepare<[], { home: string; id: string; folder: string; activity: Activity }>(BUSY_CONVERSATIONS)
    .all();
  for (const { home, id, folder, activity } of rows) {
    const state = store.containing(folder)?.state;
    if (!isTurnActive(activity) && (state === 'preparing' || state === 'unfinished')) continue;
    // If nobody owns the lease, the conversation's process has died.
    if (!(await leases.isOwned(conversationLeaseName(home, id)))) continue;
    const [theirs, ours] = await Promise.all([findRepository(git, folder), findRepository(git, root)]);
    if (theirs && theirs.root === ours?.root) return true;
  }
  return false;
}
