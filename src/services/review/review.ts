import { messageOf } from '../../shared/errors';
import type { Conversations } from '../conversations/conversations';
import type { Git } from '../git/git';
import type { Log } from '../log';
import { Serial } from '../serial';
import type { Snapshots } from '../snapshots/snapshots';
import type { Roots } from '../snapshots/types';
import type { Database } from '../store/database';
import type { Leases } from '../store/leases';
import { TurnStore } from '../store/turn-store';
import { UndoStore } from '../store/undo-store';
import { UnreviewedStore } from '../store/unreviewed-store';
import type { Buffers } from './buffers';
import { Collector } from './collector';
import { Contents } from './content';
import { Discard } from './discard';
import { GitHistory } from './git-history';
import { Transactions } from './transactions';
import { TurnLog } from './turn-log';
import { TurnMeter } from './turn-meter';
import { TurnRecorder } from './turn-recorder';
import { Undo } from './undo';
import { Unreviewed } from './unreviewed';
import { UserEdits } from './user-edits';

export interface ReviewParts {
  readonly database: Database;
  readonly home: string;
  readonly snapshots: Snapshots;
  readonly git: Git;
  readonly buffers: Buffers;
  readonly leases: Leases;
  readonly conversations: Pick<Conversations, 'get'>;
  /** What others keep in the snapshot store. */
  readonly otherRoots: () => Roots;
  readonly log: Log;
}

export interface Review {
  readonly turns: TurnLog;
  readonly unreviewed: Unreviewed;
  readonly undo: Undo;
  readonly discard: Discard;
  readonly userEdits: UserEdits;
  readonly contents: Contents;
  readonly transactions: Transactions;
  recorderFor(conversationId: string, folder: () => string): TurnRecorder;
  /** Deals with what a window that died left behind. Never rejects. */
  recover(): Promise<void>;
  /** Resolves when recovery and collection have ended. */
  settled(): Promise<void>;
}

/** Only wires. */
export function createReview({
  database,
  home,
  snapshots,
  git,
  buffers,
  leases,
  conversations,
  otherRoots,
  log,
}: ReviewParts): Review {
  const store = new TurnStore(database, home);
  const undos = new UndoStore(database);
  const unreviewedStore = new UnreviewedStore(database);
  const contents = new Contents(snapshots);
  const history = new GitHistory(git);

  const userEdits = new UserEdits(database, store, contents);
  const meter = new TurnMeter(snapshots, contents, history, userEdits);
  const unreviewed = new Unreviewed(unreviewedStore, contents, history, buffers);
  const turns = new TurnLog(store, meter, contents, unreviewed, leases, log);
  const transactions = new Transactions(undos, contents, buffers, userEdits, leases, log);
  const undo = new Undo(conversations, store, turns, undos, transactions, unreviewed);
  const collector = new Collector(snapshots, store, undos, unreviewedStore, userEdits, otherRoots);

  const upkeep = new Serial();
  const report = (error: unknown): void => log.error(`Review upkeep failed: ${messageOf(error)}`);
  const recover = upkeep.coalesce(async () => {
    await transactions.recover().catch(report);
    await turns.recover().catch(report);
  });
  const collect = upkeep.coalesce(async () => {
    userEdits.prune();
    for (const conversationId of await collector.collect()) turns.announce(conversationId);
  });
  turns.onFinish(() => void collect().catch(report));

  return {
    turns,
    unreviewed,
    undo,
    userEdits,
    contents,
    transactions,
    recover,
    discard: new Discard(unreviewed, undo, contents, buffers),
    recorderFor: (conversationId, folder) =>
      new TurnRecorder(conversationId, folder, { turns, store, undos, meter, userEdits, transactions, log }),
    settled: () => upkeep.run(() => Promise.resolve()),
  };
}
