import { isTurnActive, type Activity } from '../../shared/conversation';
import { conversationLeaseName } from '../conversations';
import { isInside, realPathOrSelf } from '../platform/files/paths';
import { findRepository } from '../platform/git/repository';
import type { FromPlatform } from '../platform/platform';
import type { Worktree, WorktreeStore } from './worktree-store';

/** A queued message counts as busy, because its turn is about to start, unless it waits for a worktree setup. */
const BUSY_CONVERSATIONS = `
  SELECT home, id, folder, activity FROM conversations
  WHERE activity IN ('running', 'waiting')
     OR id IN (SELECT conversation_id FROM outbox WHERE state <> 'recorded' AND state IN ('queued', 'sending'))`;
const RUN_LEASES = `
  SELECT leases.name, root FROM leases CROSS JOIN runs ON runs.id = substr(leases.name, 5)
  WHERE leases.name GLOB 'run:*'`;

interface ActivityParts extends FromPlatform<'database' | 'leases' | 'git'> {
  readonly store: WorktreeStore;
}

/** Tells what goes on in a checkout, in any process and on any Codex home. */
export class WorktreeActivity {
  constructor(private readonly parts: ActivityParts) {}

  async isTurnRunning(root: string): Promise<boolean> {
    const { database, store, leases, git } = this.parts;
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

  async assertNoTurn({ path }: Worktree): Promise<void> {
    if (await this.isTurnRunning(path))
      throw new Error('A turn is running in the worktree. Wait for it, or stop it.');
  }

  /** Also between its turns, while its checks run. */
  async isRunActive(worktree: Worktree): Promise<boolean> {
    const { database, leases } = this.parts;
    for (const { name, root } of database.prepare<[], { name: string; root: string }>(RUN_LEASES).all())
      if (holds(worktree, root) && (await leases.isOwned(name))) return true;
    return false;
  }

  async assertIdle(worktree: Worktree): Promise<void> {
    await this.assertNoTurn(worktree);
    if (await this.isRunActive(worktree))
      throw new Error('A run is active in the worktree. Wait for it, or stop it.');
  }

  async isBusy(worktree: Worktree): Promise<boolean> {
    return (await this.isRunActive(worktree)) || this.isTurnRunning(worktree.path);
  }

  hasOpenRun(worktree: Worktree): boolean {
    const roots = this.parts.database.prepare<[], string>('SELECT root FROM runs WHERE is_open').pluck();
    return roots.all().some((root) => holds(worktree, root));
  }
}

/** A run is stored under its folder's real path. */
function holds({ path }: Worktree, folder: string): boolean {
  return isInside(path, folder) || isInside(realPathOrSelf(path), folder);
}
