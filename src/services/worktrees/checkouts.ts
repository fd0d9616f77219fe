import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Checkout } from '../../shared/checkout';
import { messageOf } from '../../shared/errors';
import type { Conversation, Conversations } from '../conversations';
import type { Disposable } from '../platform/events';
import { Branches } from '../platform/git/branches';
import type { Git } from '../platform/git/git';
import { HeadWatcher, type HeadState } from '../platform/git/head-watcher';
import type { FromPlatform } from '../platform/platform';
import type { Review } from '../review';
import { ApplyConflicts } from './apply/apply-conflicts';
import { ApplyLog } from './apply/apply-log';
import { WorktreeApplier } from './apply/worktree-applier';
import { CheckOutputs, type FindReports } from './changes/check-outputs';
import { SpareCopies } from './dependencies/spare-copies';
import { WorktreeDependencies } from './dependencies/worktree-dependencies';
import { moveDraft } from './move-draft';
import { WorktreeContents } from './removal/worktree-contents';
import { WorktreeExpiry } from './removal/worktree-expiry';
import { WorktreeRemovals } from './removal/worktree-removals';
import { WorktreeRemover } from './removal/worktree-remover';
import { WorktreeSetup } from './setup/worktree-setup';
import { WorktreeActivity } from './worktree-activity';
import type { WorktreeBackups } from './worktree-backups';
import { WorktreeLocks } from './worktree-locks';
import { WorktreeStates } from './worktree-states';
import type { Worktree, WorktreeStore } from './worktree-store';
import { WorktreeSummaries } from './worktree-summaries';
import { Worktrees } from './worktrees';

export interface CheckoutParts extends FromPlatform<
  'data' | 'database' | 'git' | 'env' | 'leases' | 'peers' | 'log'
> {
  readonly store: WorktreeStore;
  readonly backups: WorktreeBackups;
  readonly home: string;
  readonly findReports: FindReports;
  readonly openFolders?: () => readonly string[];
  readonly review: Review;
  readonly conversations: Conversations;
}

export interface Checkouts {
  readonly branches: Branches;
  readonly worktrees: Worktrees;
  readonly summaries: WorktreeSummaries;
  /** Returns a new conversation in the worktree, which takes over the draft, attachments and settings. */
  moveDraft(from: Conversation, worktree: Worktree): Promise<Conversation>;
  /** Reports each change. Nothing is reported at first if the folder is in no repository. */
  watch(folder: string, report: (checkout: Checkout | undefined) => void): Disposable;
}

export function createCheckouts(parts: CheckoutParts): Checkouts {
  const { store, backups, home, git, env, leases, review, conversations, peers, log } = parts;
  const activity = new WorktreeActivity(parts);
  const outputs = new CheckOutputs(git, store, parts.findReports);
  const conflicts = new ApplyConflicts(backups);
  const applyLog = new ApplyLog(store, backups, review);
  const applier = new WorktreeApplier(git, store, review.contents, outputs, conflicts, applyLog);
  const spares = new SpareCopies(join(parts.data.scratch, 'dependencies'));
  const dependencies = new WorktreeDependencies(git, store, spares);
  const setup = new WorktreeSetup(git, store, dependencies, env);
  const states = new WorktreeStates(store);
  const locks = new WorktreeLocks(leases);
  const contents = new WorktreeContents(git, store, outputs, review.contents.maxBytes);
  const remover = new WorktreeRemover(git, store, backups, dependencies);
  const removals = new WorktreeRemovals(states, locks, activity, remover, dependencies, review.unreviewed);
  const expiry = new WorktreeExpiry({
    git,
    log,
    states,
    locks,
    activity,
    contents,
    removals,
    applyLog,
    spares,
    openFolders: parts.openFolders,
  });
  const worktrees = new Worktrees(
    git,
    states,
    locks,
    activity,
    setup,
    applier,
    applyLog,
    contents,
    removals,
    expiry,
    conflicts,
    outputs,
  );

  const recover = (): void =>
    void worktrees
      .recover()
      .catch((error: unknown) => log.warn(`Worktree cleanup failed: ${messageOf(error)}`));
  recover();
  peers.onPeerExit(recover);
  peers.on('worktreesChanged', () => worktrees.invalidate());
  worktrees.onApplied(({ from }) => review.turns.followApply(from));
  worktrees.onChange((where) => {
    if (where === 'here') peers.broadcast({ type: 'worktreesChanged', home });
    // Messages wait while their worktree is not ready.
    for (const conversation of conversations.all())
      if (store.containing(conversation.state.folder)?.state === 'ready') conversation.resume();
  });

  return {
    worktrees,
    summaries: new WorktreeSummaries(store, activity, contents),
    branches: new Branches(git, (root) => activity.isTurnRunning(root)),
    moveDraft: (from, worktree) => moveDraft(git, conversations, from, worktree),
    watch: (folder, report) => watchCheckout(git, worktrees, folder, report),
  };
}

function watchCheckout(
  git: Git,
  worktrees: Worktrees,
  folder: string,
  report: (checkout: Checkout | undefined) => void,
): Disposable {
  let head: HeadState | undefined;
  let reported: Checkout | undefined;
  const update = (): void => {
    const checkout = describe(head, worktrees, folder);
    if (!isDeepStrictEqual(checkout, reported)) report((reported = checkout));
  };
  const watcher = new HeadWatcher(git, folder, (current) => {
    head = current;
    update();
  });
  const changes = worktrees.onChange(() => {
    update();
    if (reported?.worktree) void watcher.refresh();
  });
  return {
    dispose() {
      watcher.dispose();
      changes.dispose();
    },
  };
}

function describe(head: HeadState | undefined, worktrees: Worktrees, folder: string): Checkout | undefined {
  const worktree = worktrees.containing(folder);
  if (!worktree) return head;
  const { name, state, problem } = worktree;
  return {
    head: state === 'gone' ? undefined : head?.head,
    linked: true,
    worktree: { name, state, problem, ...(worktrees.isRestorable(worktree) && { restorable: true }) },
  };
}
