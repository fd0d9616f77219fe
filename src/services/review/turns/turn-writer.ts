import { messageOf } from '../../../shared/errors';
import { isRefusedWrite } from '../../platform/database/storage-error';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';
import { DOUBTS } from '../changes/card-notes';
import type { Checkpoints } from '../checkpoints/checkpoints';
import type { UserEdits } from '../checkpoints/user-edits';
import type { OpenCheckpoint } from '../store/checkpoint-store';
import type { TurnLocation } from '../store/turn-store';
import type { UnreviewedEdits } from '../unreviewed/unreviewed-edits';
import type { ChangeAttributor, CheckpointInterval } from './change-attributor';
import { mayCommit } from './running-calls';
import type { TurnLog } from './turn-log';

/** Stores the recorders' results in order. Writes that the database refuses are queued and retried later. */
export class TurnWriter {
  private readonly queue = new SerialQueue();
  private readonly pendingWrites: (() => Promise<void> | void)[] = [];
  private readonly finished = new Emitter<void>();

  readonly onFinish = this.finished.event;
  /** Retries the queued writes, and closes the turns of windows that died. */
  readonly recover = new SerialQueue().coalesce(async () => {
    await this.write();
    for (const open of await this.checkpoints.claimAbandoned()) await this.closeAbandoned(open);
  });

  constructor(
    private readonly turns: TurnLog,
    private readonly attributor: ChangeAttributor,
    private readonly checkpoints: Checkpoints,
    private readonly unreviewed: UnreviewedEdits,
    private readonly userEdits: UserEdits,
    private readonly log: Log,
  ) {}

  /** Attributes each change in the interval to the turn that made it, if any did, and stores it. */
  async record(conversationId: string, interval: CheckpointInterval, liveTurnId?: string): Promise<void> {
    const { folder, activity } = interval;
    const codexMayCommit = mayCommit(activity.commands);
    if (!codexMayCommit) await this.keepUserCommits(folder);
    try {
      for (const { turn, ...found } of await this.attributor.attribute(interval)) {
        await this.write(async () => {
          await this.turns.add({ ...turn, conversationId, folder }, turn.turnId === liveTurnId, found);
          // Record the steps, so that they are not attributed to another conversation's command here.
          const certain = found.steps.filter(({ doubt }) => !doubt);
          this.userEdits.record(certain, folder, conversationId);
        });
      }
    } catch (error) {
      const turn = activity.commands?.turn ?? activity.patches?.turn;
      this.log.error(`Could not read the changes in ${folder}: ${messageOf(error)}`);
      if (turn)
        await this.write(() =>
          this.turns.addFailure({ ...turn, conversationId, folder }, turn.turnId === liveTurnId, error),
        );
    }
    if (codexMayCommit) await this.write(() => this.unreviewed.skipCommits(folder));
  }

  /** Call it before Codex may commit, so that the user's commits until then count as theirs. */
  async keepUserCommits(folder: string): Promise<void> {
    await this.write(() => this.unreviewed.keepCommitted(folder)).catch((error: unknown) =>
      this.log.error(`Could not read the commits in ${folder}: ${messageOf(error)}`),
    );
  }

  finish(location: TurnLocation, remarks: readonly string[] = []): Promise<void> {
    return this.write(async () => {
      await this.turns.add(location, true, { steps: [], remarks, leftOut: [] });
      this.turns.finish(location);
    });
  }

  /** Stores a recorder's open checkpoint, or closes it if `open` is undefined. */
  publish(id: string, open: OpenCheckpoint | undefined): Promise<void> {
    return this.write(() => {
      if (open) return this.checkpoints.open(open);
      if (this.checkpoints.close(id)) this.finished.fire();
    });
  }

  private async closeAbandoned(open: OpenCheckpoint): Promise<void> {
    const { id, conversationId, folder, checkpoint: from, liveTurn, mayWrite } = open;
    if (liveTurn && mayWrite) {
      const commands = { turn: liveTurn, inBackground: false, usesGit: false, areSandboxed: false };
      const to = await this.checkpoints.take(folder, from);
      const activity = { commands, doubt: DOUBTS.cutOff };
      await this.record(conversationId, { folder, from, to, activity }, liveTurn.turnId);
    }
    if (liveTurn) await this.finish({ ...liveTurn, conversationId, folder });
    await this.publish(id, undefined);
  }

  /** Runs the queued writes and then `task`. Rejects only if `task` fails, other than by a refused write. */
  private write(task?: () => Promise<void> | void): Promise<void> {
    return this.queue.run(async () => {
      if (task) this.pendingWrites.push(task);
      for (let next = this.pendingWrites[0]; next; next = this.pendingWrites[0]) {
        try {
          await next();
        } catch (error) {
          if (isRefusedWrite(error)) return;
          if (next === task) {
            this.pendingWrites.shift();
            throw error;
          }
          this.log.error(`Could not store the changes of a turn: ${messageOf(error)}`);
        }
        this.pendingWrites.shift();
      }
    });
  }
}
