import { randomUUID } from 'node:crypto';
import { messageOf } from '../../../shared/errors';
import type { TurnChanges } from '../../../shared/review';
import { endOrphanedCalls, type AppliedPatch, type ThreadEvent } from '../../codex/protocol';
import type { FromPlatform } from '../../platform/platform';
import { SerialQueue } from '../../platform/serial-queue';
import { DOUBTS, LEFT_RUNNING_NOTE } from '../changes/card-notes';
import type { Checkpoints } from '../checkpoints/checkpoints';
import type { Checkpoint, OpenCheckpoint, TurnRef } from '../store/checkpoint-store';
import type { UndoNote, UndoStore } from '../store/undo-store';
import type { FileTransactions } from '../write/file-transactions';
import type { IntervalActivity } from './change-attributor';
import { locatePatch } from './patch-changes';
import {
  awaitsHooks,
  mayCommit,
  needsCheckpoint,
  nextCalls,
  runningCommands,
  type RunningCalls,
} from './running-calls';
import type { TurnLog } from './turn-log';
import type { TurnWriter } from './turn-writer';

/** While the user types, the folder is scanned at most this often. */
const WARM_INTERVAL_MS = 60_000;
/** A hook that starts later than this after its command follows a poll, so the model has been thinking in between. */
const HOOK_DELAY_MS = 250;

export interface TurnRecorderParts extends FromPlatform<'log'> {
  readonly turns: TurnLog;
  readonly writer: TurnWriter;
  readonly checkpoints: Checkpoints;
  readonly undos: UndoStore;
  readonly transactions: FileTransactions;
}

type ToolUseEvent = Extract<ThreadEvent, { type: 'toolUse' }>;
type ClosedEvent = Extract<ThreadEvent, { type: 'closed' }>;

/**
 * Takes a checkpoint whenever one of a conversation's calls starts or ends. What changes between two checkpoints is
 * Codex's only if a call was running. Events are handled in the order in which Codex reported them.
 */
export class TurnRecorder {
  private readonly id = randomUUID();
  private readonly queue = new SerialQueue();
  /** Absent while no turn or call is running. */
  private latest?: { readonly folder: string; readonly checkpoint: Checkpoint };
  private calls: RunningCalls = new Map();
  /** What Codex has done since `latest`, apart from the running `calls`. */
  private activity: IntervalActivity = {};
  /**
   * A patch's end, held until the next event. The user's hooks start right after it without waiting for us, and a
   * checkpoint that covers only the patch would take their changes for the user's own.
   */
  private heldPatch?: { readonly endedAt: number; release(): Promise<void> };
  /** When each call ended, since the model last got results. Their hooks continue from the last checkpoint. */
  private readonly endTimes = new Map<string, number>();
  private liveTurn?: TurnRef;
  private lastTurn?: TurnRef;
  /** Maps each subagent's thread to the turn that started it. */
  private readonly subagentOwners = new Map<string, TurnRef>();
  private isPrepared = false;
  private outlivesUs = false;
  private warmedAt = -Infinity;

  constructor(
    private readonly conversationId: string,
    /** A function, because the folder can change between turns. */
    private readonly getFolder: () => string,
    private readonly services: TurnRecorderParts,
  ) {}

  turnChanges(turnId: string): TurnChanges | undefined {
    return this.services.turns.card(turnId);
  }

  unsentNotes(): UndoNote[] {
    return this.services.undos.notes(this.conversationId);
  }

  markNotesSent(notes: readonly UndoNote[]): void {
    this.services.undos.deleteNotes(notes);
  }

  /** The first scan reads every file. Running it while the user types keeps their message from waiting for it. */
  warmUp(): void {
    if (performance.now() - this.warmedAt < WARM_INTERVAL_MS) return;
    this.warmedAt = performance.now();
    void this.enqueue(() => this.services.checkpoints.take(this.getFolder()));
  }

  /** Resolves when a turn of ours may start. Never rejects. */
  beforeTurn(): Promise<void> {
    return this.enqueue(async () => {
      // Also waits for an undo that is being written.
      await this.services.transactions.recover().catch((error: unknown) => this.logError(error));
      await this.services.writer.recover().catch((error: unknown) => this.logError(error));
      this.isPrepared = true;
      await this.takeBaseline();
    });
  }

  /** Call it if the turn that `beforeTurn` prepared for does not start after all. */
  cancelTurn(): void {
    void this.enqueue(() => ((this.isPrepared = false), this.publish()));
  }

  beginTurn(turnId: string): void {
    const startedAt = Date.now();
    void this.enqueue(async () => {
      if (!this.isPrepared) await this.takeBaseline();
      this.isPrepared = false;
      this.liveTurn = this.lastTurn = { turnId, startedAt };
      await this.publish();
    });
  }

  /** Resolves when Codex may go on. Never rejects. */
  onToolUse(event: ToolUseEvent, isSandboxed: boolean): Promise<void> {
    const { use } = event;
    const handle = (): Promise<void> => this.handle(event, isSandboxed);
    return this.run(async () => {
      if (use.step !== 'userHook' || !this.calls.get(use.follows)?.endsWithHooks) await this.releasePatch();
      if (use.step === 'ended' && use.patches && use.at && awaitsHooks(this.calls, use.callId))
        this.heldPatch = { endedAt: use.at, release: handle };
      else await handle();
    });
  }

  /** Call it when Codex unloads the thread or stops. */
  close({ hasCrashed, leftRunning }: ClosedEvent): void {
    void this.enqueue(async () => {
      // Calls can outlive a crash, and what they wrote after the last checkpoint could not be undone.
      if (hasCrashed) await endOrphanedCalls(this.calls);
      await this.recordUnfinishedPatches(new Map());
      await this.advance(new Map());
      this.subagentOwners.clear();
      this.endTimes.clear();
      await this.endTurn(leftRunning ? [LEFT_RUNNING_NOTE] : []);
    });
  }

  /** Resolves when all of Codex's changes so far are recorded, including those of running commands. */
  flush(): Promise<void> {
    return this.enqueue(() => runningCommands(this.calls) && this.advance(this.calls));
  }

  settled(): Promise<void> {
    return this.enqueue(() => {});
  }

  private async handle({ use, isSubagent, isWaiting }: ToolUseEvent, isSandboxed: boolean): Promise<void> {
    if (use.step === 'turnStarted') {
      this.outlivesUs = use.outlivesUs;
      if (isSubagent && this.lastTurn) this.subagentOwners.set(use.threadId, this.lastTurn);
      return;
    }
    if (use.step === 'reviewed') {
      const isAlone = [...this.calls.keys()].every((id) => id === use.callId);
      if (isAlone) this.activity = { ...this.activity, idle: use.during };
      return;
    }
    // `beginTurn` was never called for a turn that was already running when we joined its thread.
    if (!isSubagent && 'turnId' in use && !this.liveTurn)
      this.liveTurn = this.lastTurn = { turnId: use.turnId, startedAt: Date.now() };
    const turn = this.subagentOwners.get(use.threadId) ?? this.lastTurn;
    if (!turn) return;

    const known = 'callId' in use ? this.calls.get(use.callId ?? '') : undefined;
    const next = nextCalls(this.calls, use, { turn, isSandboxed });
    if (use.step === 'userHook') {
      const delay = use.at - (this.endTimes.get(use.follows) ?? -Infinity);
      if (this.heldPatch || delay <= HOOK_DELAY_MS) return this.addHook(next);
    }
    if (use.step === 'ended' && use.at && known?.state === 'running') this.endTimes.set(use.callId, use.at);
    const applied = use.step === 'ended' && use.patches;
    if (applied) await this.recordPatches(known?.turn ?? turn, applied, false);
    else await this.recordUnfinishedPatches(next);
    if (use.step === 'started' && !known) {
      // No hook ran, and a checkpoint now could come after the call has written.
      this.activity = { ...this.activity, doubt: DOUBTS.unannounced };
      this.calls = next;
      await (this.latest ? this.publish() : this.takeBaseline());
    } else if (use.step === 'ended' && use.hasRun && known?.state === 'waiting') {
      // Another client of the server approved the call, so it ran without a checkpoint before it.
      this.activity = { ...this.activity, doubt: DOUBTS.unannounced };
      this.calls = new Map(this.calls).set(use.callId, { ...known, state: 'running' });
      await this.advance(next);
    } else if (needsCheckpoint(this.calls, next) || applied) {
      await this.advance(next, use.step === 'announced' ? isWaiting : undefined);
    } else {
      this.calls = next;
    }
    if (use.step !== 'returned' && use.step !== 'turnEnded') return;
    this.endTimes.clear();
    if (use.step === 'turnEnded' && !isSubagent) await this.endTurn();
    else if (this.latest && !this.liveTurn) await this.publish();
  }

  private async releasePatch(): Promise<void> {
    const { heldPatch } = this;
    this.heldPatch = undefined;
    await heldPatch?.release().catch((error: unknown) => this.logError(error));
  }

  /** Counts a hook as running since its call ended. A checkpoint now could come after the hook has written. */
  private async addHook(next: RunningCalls): Promise<void> {
    const { heldPatch, latest } = this;
    const commands = runningCommands(this.calls) ?? this.activity.commands;
    if (heldPatch && latest && !commands)
      this.activity = { ...this.activity, idle: { from: latest.checkpoint.at, to: heldPatch.endedAt } };
    else if (heldPatch && commands?.inBackground)
      this.activity = { ...this.activity, doubt: DOUBTS.background };
    this.calls = next;
    await this.publish();
  }

  /** A patch that fails or is interrupted may have written some of its files. */
  private async recordUnfinishedPatches(next: RunningCalls): Promise<void> {
    for (const [id, { turn, state, patches }] of this.calls)
      if (patches && state === 'running' && !next.has(id)) await this.recordPatches(turn, patches, true);
  }

  private async recordPatches(
    turn: TurnRef,
    applied: readonly AppliedPatch[],
    isUnfinished: boolean,
  ): Promise<void> {
    if (!this.latest) return;
    const { folder, checkpoint } = this.latest;
    const located = await Promise.all(applied.map((patch) => locatePatch(folder, checkpoint.at, patch)));
    const added = located.map((patch) => ({ ...patch, isUnfinished }));
    const list = [...(this.activity.patches?.list ?? []), ...added];
    this.activity = { ...this.activity, patches: { turn, list } };
  }

  /** Takes a checkpoint and records the changes since the last one. `next` become the running calls. */
  private async advance(next: RunningCalls, isInTime = (): boolean => true): Promise<void> {
    const { latest, conversationId } = this;
    const { checkpoints, writer } = this.services;
    const commands = runningCommands(this.calls) ?? this.activity.commands;
    this.calls = next;
    if (!latest) return next.size > 0 ? this.takeBaseline() : undefined;

    const { folder, checkpoint: from } = latest;
    const to = await checkpoints.take(folder, from);
    const activity = { ...this.activity, commands };
    if (!isInTime() || (from.snapshot && !to.snapshot && this.calls.size > 0)) {
      // The scan failed, or the call may have written before it. Let the next checkpoint cover this time too.
      this.activity = { ...activity, doubt: DOUBTS.unannounced };
    } else {
      const doubt = activity.doubt ?? (checkpoints.hadOverlap(this.id, from) ? DOUBTS.overlap : undefined);
      const interval = { folder, from, to, activity: { ...activity, doubt } };
      await writer.record(conversationId, interval, this.liveTurn?.turnId);
      this.latest = { folder, checkpoint: to };
      this.activity = {};
    }
    await this.publish();
  }

  /** Rereads the ignore rules. They stay fixed for the turn, so that editing them does not look like file changes. */
  private async takeBaseline(): Promise<void> {
    if (this.latest && (runningCommands(this.calls) ?? this.activity.commands))
      await this.advance(this.calls);
    const folder = this.getFolder();
    const checkpoint = await this.services.checkpoints.take(folder);
    this.warmedAt = performance.now();
    await this.services.writer.keepUserCommits(folder);
    this.latest = { folder, checkpoint };
    await this.publish();
  }

  private async endTurn(remarks: readonly string[] = []): Promise<void> {
    const { liveTurn, latest, conversationId } = this;
    this.liveTurn = undefined;
    if (liveTurn && latest)
      await this.services.writer.finish({ ...liveTurn, conversationId, folder: latest.folder }, remarks);
    await this.publish();
  }

  private async publish(): Promise<void> {
    const { id, conversationId, liveTurn, calls } = this;
    if (!liveTurn && !this.isPrepared && calls.size + this.endTimes.size === 0) this.latest = undefined;
    const commands = runningCommands(calls);
    const open: OpenCheckpoint | undefined = this.latest && {
      id,
      conversationId,
      ...this.latest,
      liveTurn,
      mayWrite: this.outlivesUs || [...calls.values()].some(({ state }) => state !== 'waiting'),
      runsCommand: commands?.inBackground === false,
      mayCommit: mayCommit(commands),
    };
    await this.services.writer.publish(id, open);
  }

  private enqueue(task: () => unknown): Promise<void> {
    return this.run(() => this.releasePatch().then(task));
  }

  private run(task: () => unknown): Promise<void> {
    return this.queue.run(async () => void (await task())).catch((error: unknown) => this.logError(error));
  }

  private logError(error: unknown): void {
    this.services.log.error(`Could not record the changes in ${this.getFolder()}: ${messageOf(error)}`);
  }
}
