import { messageOf } from '../../shared/errors';
import type { ReviewedConversations } from './reviewed-conversation';
import type { Git } from '../platform/git/git';
import type { Log } from '../platform/log';
import { Serial } from '../platform/serial';
import type { Snapshots } from '../snapshots/snapshots';
import type { Roots } from '../snapshots/types';
import { CheckpointStore } from './checkpoint-store';
import type { Database } from '../platform/database/database';
import type { Leases } from '../platform/peers/leases';
import { RenameStore } from './rename-store';
import { TurnStore } from './turn-store';
import { UndoStore } from './undo-store';
import { UnreviewedStore } from './unreviewed-store';
import { AppliedReview } from './applied-review';
import { Attribution } from './attribution';
import type { Buffers } from './buffers';
import { ChangeHunks } from './change-hunks';
import { Checkpoints } from './checkpoints';
import { Collector } from './collector';
import { Contents } from './content';
import { Destinations, type WorktreePlaces } from './destinations';
import { Discard } from './discard';
import { GitHistory } from './git-history';
import { Keeper } from './keeper';
import { OutsideChanges } from './outside-changes';
import { ReviewRecords } from './review-records';
import { Transactions } from './transactions';
import { TurnLog } from './turn-log';
import { TurnRecorder } from './turn-recorder';
import { TurnWriter } from './turn-writer';
import { Undo } from './undo';
import { UndoWriter } from './undo-writer';
import { Unreviewed } from './unreviewed';
import { UserEdits } from './user-edits';
import { UserRenames } from './user-renames';
import { WriteFollower } from './write-follower';

export interface ReviewParts {
  readonly database: Database;
  readonly home: string;
  readonly snapshots: Snapshots;
  readonly git: Git;
  readonly buffers: Buffers;
  readonly leases: Leases;
  readonly conversations: ReviewedConversations;
  /** The snapshots and blobs that other features need, which garbage collection must keep. */
  readonly otherRoots: () => Roots;
  readonly worktrees: WorktreePlaces;
  readonly log: Log;
}

export interface Review {
  readonly turns: TurnLog;
  readonly unreviewed: Unreviewed;
  readonly undo: Undo;
  readonly discard: Discard;
  readonly changeHunks: ChangeHunks;
  readonly userEdits: UserEdits;
  readonly renames: RenameStore;
  readonly contents: Contents;
  readonly transactions: Transactions;
  recorderFor(conversationId: string, folder: () => string): TurnRecorder;
  /** Rolls back the writes and closes the turns of windows that died. Never rejects. */
  recover(): Promise<void>;
  /** Resolves when recovery and collection have ended. */
  settled(): Promise<void>;
  dispose(): Promise<void>;
}

export function createReview({
  database,
  home,
  snapshots,
  git,
  buffers,
  leases,
  conversations,
  otherRoots,
  worktrees,
  log,
}: ReviewParts): Review {
  const store = new TurnStore(database, home);
  const undos = new UndoStore(database);
  const unreviewedStore = new UnreviewedStore(database);
  const contents = new Contents(snapshots);
  const history = new GitHistory(git);

  const checkpointStore = new CheckpointStore(database);
  const checkpoints = new Checkpoints(checkpointStore, snapshots, history, leases);
  const userEdits = new UserEdits(database, checkpointStore, contents);
  const records = new ReviewRecords(unreviewedStore, contents);
  const renames = new RenameStore(database);
  const destinations = new Destinations(worktrees, renames);
  const applied = new AppliedReview(store, unreviewedStore, destinations);
  const unreviewed = new Unreviewed(
    records,
    new OutsideChanges(records, contents, history, checkpoints),
    new Keeper(records, contents),
    new WriteFollower(records, contents, history, applied),
    applied,
    new UserRenames(renames, records, store, destinations, undos, contents),
    history,
    buffers,
  );
  const turns = new TurnLog(store, records, unreviewed, contents, destinations);
  const attribution = new Attribution(snapshots, contents, history, userEdits);
  const writer = new TurnWriter(turns, attribution, checkpoints, unreviewed, userEdits, log);
  const transactions = new Transactions(undos, contents, buffers, userEdits, leases, log);
  const undoWriter = new UndoWriter(store, turns, undos, transactions, unreviewed, contents, worktrees);
  const undo = new Undo(conversations, store, undos, undoWriter, turns, destinations, renames);
  const collector = new Collector(
    snapshots,
    store,
    undos,
    unreviewedStore,
    checkpointStore,
    userEdits,
    otherRoots,
  );

  const upkeep = new Serial();
  const report = (error: unknown): void => log.error(`Review cleanup failed: ${messageOf(error)}`);
  const recover = upkeep.coalesce(async () => {
    await transactions.recover().catch(report);
    await writer.recover().catch(report);
  });
  let retry: NodeJS.Timeout | undefined;
  const collect = async (): Promise<boolean> => {
    userEdits.prune();
    const affected = new Set<string>();
    const fits = await collector.collect(affected);
    for (const conversationId of affected) turns.announce(conversationId);
    return fits;
  };
  const collectAfterTurn = upkeep.coalesce(async () => {
    clearTimeout(retry);
    // Retry after the grace period, when content that is too recent now can be freed.
    if (!(await collect()))
      retry = setTimeout(() => void upkeep.run(collect).catch(report), snapshots.limits.graceMs).unref();
  });
  writer.onFinish(() => void collectAfterTurn().catch(report));

  return {
    turns,
    unreviewed,
    undo,
    userEdits,
    renames,
    contents,
    transactions,
    recover,
    discard: new Discard(unreviewed, records, undoWriter, contents, buffers),
    changeHunks: new ChangeHunks(unreviewed, records, undoWriter, contents, buffers),
    recorderFor: (conversationId, folder) =>
      new TurnRecorder(conversationId, folder, { turns, writer, checkpoints, undos, transactions, log }),
    settled: () => upkeep.run(() => Promise.resolve()),
    dispose: () => upkeep.run(() => Promise.resolve(clearTimeout(retry))),
  };
}
