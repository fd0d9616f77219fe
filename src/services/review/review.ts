import { messageOf } from '../../shared/errors';
import type { FromPlatform } from '../platform/platform';
import { SerialQueue } from '../platform/serial-queue';
import type { GcRoots, Snapshots } from '../snapshots';
import { Checkpoints } from './checkpoints/checkpoints';
import { UserEdits } from './checkpoints/user-edits';
import { ContentStore } from './files/content';
import { GitHistory } from './files/git-history';
import type { UnsavedBuffers } from './files/unsaved-buffers';
import { SnapshotGc } from './snapshot-gc';
import { CheckpointStore } from './store/checkpoint-store';
import { RenameStore } from './store/rename-store';
import { TurnStore } from './store/turn-store';
import { UndoStore } from './store/undo-store';
import { UnreviewedStore } from './store/unreviewed-store';
import { ChangeAttributor } from './turns/change-attributor';
import { TurnLog } from './turns/turn-log';
import { TurnRecorder } from './turns/turn-recorder';
import { TurnWriter } from './turns/turn-writer';
import { ChangeHunks } from './undo/change-hunks';
import { EditDiscarder } from './undo/edit-discarder';
import type { ReviewedConversations } from './undo/reviewed-conversation';
import { TurnUndo } from './undo/turn-undo';
import { UndoWriter } from './undo/undo-writer';
import { AppliedEditFilter } from './unreviewed/applied-edit-filter';
import { ApplyDestinations, type WorktreeLocator } from './unreviewed/apply-destinations';
import { EditKeeper } from './unreviewed/edit-keeper';
import { ExternalChanges } from './unreviewed/external-changes';
import { RenameFollower } from './unreviewed/rename-follower';
import { ReviewRecords } from './unreviewed/review-records';
import { UnreviewedEdits } from './unreviewed/unreviewed-edits';
import { WriteFollower } from './unreviewed/write-follower';
import { FileTransactions } from './write/file-transactions';

export interface ReviewParts extends FromPlatform<'database' | 'git' | 'leases' | 'peers' | 'log'> {
  readonly home: string;
  readonly snapshots: Snapshots;
  readonly buffers: UnsavedBuffers;
  /** The snapshots and blobs that other features need, which garbage collection must keep. */
  readonly otherRoots: () => GcRoots;
  readonly worktrees: WorktreeLocator;
}

export interface Review {
  readonly turns: TurnLog;
  readonly unreviewed: UnreviewedEdits;
  readonly undo: TurnUndo;
  readonly discard: EditDiscarder;
  readonly changeHunks: ChangeHunks;
  readonly userEdits: UserEdits;
  readonly renames: RenameStore;
  readonly contents: ContentStore;
  readonly transactions: FileTransactions;
  readonly recorderFor: (conversationId: string, folder: () => string) => TurnRecorder;
  /** Rolls back the writes and closes the turns of windows that died. Never rejects. */
  recover(): Promise<void>;
  /** Resolves when recovery and collection have ended. */
  settled(): Promise<void>;
  dispose(): Promise<void>;
}

/** Conversations need `recorderFor`, and undo needs the conversations, so undo is created later. */
interface ReviewFeature extends Omit<Review, 'undo'> {
  createUndo(conversations: ReviewedConversations): TurnUndo;
}

export function createReview(parts: ReviewParts): ReviewFeature {
  const { database, home, snapshots, git, buffers, leases, peers, otherRoots, worktrees, log } = parts;
  const store = new TurnStore(database, home);
  const undos = new UndoStore(database);
  const unreviewedStore = new UnreviewedStore(database);
  const contents = new ContentStore(snapshots);
  const history = new GitHistory(git);

  const checkpointStore = new CheckpointStore(database);
  const checkpoints = new Checkpoints(checkpointStore, snapshots, history, leases);
  const userEdits = new UserEdits(database, checkpointStore, contents);
  const records = new ReviewRecords(unreviewedStore, contents);
  const renames = new RenameStore(database);
  const destinations = new ApplyDestinations(worktrees, renames);
  const applied = new AppliedEditFilter(store, unreviewedStore, destinations);
  const unreviewed = new UnreviewedEdits(
    records,
    new ExternalChanges(records, contents, history, checkpoints),
    new EditKeeper(records, contents),
    new WriteFollower(records, contents, history, applied),
    applied,
    new RenameFollower(renames, records, store, destinations, undos, contents),
    history,
    buffers,
  );
  const turns = new TurnLog(store, records, unreviewed, contents, destinations);
  const attributor = new ChangeAttributor(snapshots, contents, history, userEdits);
  const writer = new TurnWriter(turns, attributor, checkpoints, unreviewed, userEdits, log);
  const transactions = new FileTransactions(undos, contents, buffers, userEdits, leases, log);
  const undoWriter = new UndoWriter(store, turns, undos, transactions, unreviewed, contents, worktrees);
  const discard = new EditDiscarder(unreviewed, records, undoWriter, contents, buffers);
  const gc = new SnapshotGc(snapshots, store, undos, unreviewedStore, checkpointStore, userEdits, otherRoots);

  const cleanup = new SerialQueue();
  const logError = (error: unknown): void => log.error(`Review cleanup failed: ${messageOf(error)}`);
  const recover = cleanup.coalesce(async () => {
    await transactions.recover().catch(logError);
    await writer.recover().catch(logError);
  });
  let retry: NodeJS.Timeout | undefined;
  const collect = async (): Promise<boolean> => {
    userEdits.prune();
    const affected = new Set<string>();
    const fits = await gc.collect(affected);
    for (const conversationId of affected) turns.notify(conversationId);
    return fits;
  };
  const collectAfterTurn = cleanup.coalesce(async () => {
    clearTimeout(retry);
    // Retry after the grace period, when content that is too recent now can be freed.
    if (!(await collect()))
      retry = setTimeout(() => void cleanup.run(collect).catch(logError), snapshots.limits.graceMs).unref();
  });
  writer.onFinish(() => void collectAfterTurn().catch(logError));
  unreviewed.onChange((where) => where === 'here' && peers.broadcast({ type: 'unreviewedChanged', home }));
  peers.on('unreviewedChanged', () => unreviewed.invalidate());
  peers.onPeerExit(() => void recover());

  return {
    turns,
    unreviewed,
    createUndo: (conversations) =>
      new TurnUndo(conversations, store, undos, undoWriter, turns, destinations, renames),
    userEdits,
    renames,
    contents,
    transactions,
    recover,
    discard,
    changeHunks: new ChangeHunks(unreviewed, records, discard, buffers),
    recorderFor: (conversationId, folder) =>
      new TurnRecorder(conversationId, folder, { turns, writer, checkpoints, undos, transactions, log }),
    settled: () => cleanup.run(() => Promise.resolve()),
    dispose: () => cleanup.run(() => Promise.resolve(clearTimeout(retry))),
  };
}
