import { messageOf } from '../../shared/errors';
import type { TurnChanges } from '../../shared/review';
import type { AppliedPatch } from '../codex/file-edits';
import type { TranscriptEvent } from '../codex/thread-events';
import type { Log } from '../log';
import { Serial } from '../serial';
import type { TurnStart, TurnStore } from '../store/turn-store';
import type { Note, UndoStore } from '../store/undo-store';
import { LEFT_RUNNING } from './notes';
import type { Transactions } from './transactions';
import type { TurnLog } from './turn-log';
import type { TurnMeter } from './turn-meter';
import type { UserEdits } from './user-edits';

/** While the user types, the folder is scanned at most this often. */
const WARM_INTERVAL_MS = 60_000;
/** A goal's turn follows the last one at once, so the snapshot between them is as good as its own. */
const SEAMLESS_MS = 1000;
/** Steps after which the card is brought up to date. */
const MAY_CHANGE_FILES: ReadonlySet<string> = new Set(['command', 'fileChange', 'tool', 'subagent']);

export interface RecorderServices {
  readonly turns: TurnLog;
  readonly store: TurnStore;
  readonly undos: UndoStore;
  readonly transactions: Transactions;
  readonly meter: TurnMeter;
  readonly userEdits: UserEdits;
  readonly log: Log;
}

/** Takes the snapshots around one conversation's turns, in the order in which things happened. */
export class TurnRecorder {
  private readonly serial = new Serial();
  private readonly update = this.serial.coalesce(async () => {
    if (this.liveTurnId) await this.services.turns.update(this.liveTurnId, this.ranCommands);
  });
  private latest?: { readonly folder: string; readonly start: TurnStart };
  private prepared?: { readonly start: TurnStart; readonly release: () => void };
  private liveTurnId?: string;
  /** In the live turn. A tool or a subagent counts, since it can write files with no patch. */
  private ranCommands = false;
  private warmedAt = -Infinity;
  private endedAt = -Infinity;

  constructor(
    private readonly conversationId: string,
    /** It can change between turns. */
    private readonly folderOf: () => string,
    private readonly services: RecorderServices,
  ) {}

  private get folder(): string {
    return this.folderOf();
  }

  changesOf(turnId: string): TurnChanges | undefined {
    return this.services.store.card(turnId);
  }

  /** What Codex has yet to hear about undone work. */
  notes(): Note[] {
    return this.services.undos.notes(this.conversationId);
  }

  markTold(notes: readonly Note[]): void {
    this.services.undos.deleteNotes(notes);
  }

  /** A first scan reads every file. Doing it while the user types keeps their message from waiting for it. */
  warm(): void {
    if (performance.now() - this.warmedAt < WARM_INTERVAL_MS) return;
    this.warmedAt = performance.now();
    this.inOrder(async () => void (await this.services.meter.survey(this.folder)));
  }

  /** Resolves when a turn of ours may start. Never rejects. */
  beforeTurn(): Promise<void> {
    return this.serial.run(async () => {
      // Also waits for an undo that is being written.
      await this.services.transactions.recover().catch((error: unknown) => this.report(error));
      await this.services.turns.recover().catch((error: unknown) => this.report(error));
      this.abandon();
      const { folder } = this;
      const release = this.services.userEdits.expectTurn(folder);
      const start = await this.services.meter.survey(folder);
      this.latest = { folder, start };
      this.prepared = { start, release };
      this.warmedAt = performance.now();
    });
  }

  /** The turn that `beforeTurn` prepared for does not start after all. */
  abandon(): void {
    this.prepared?.release();
    this.prepared = undefined;
  }

  receive(event: TranscriptEvent, hasGoal: boolean): void {
    const isSeamless = hasGoal && performance.now() - this.endedAt < SEAMLESS_MS;
    if (event.type === 'turnStarted') this.inOrder(() => this.begin(event.turn.id, isSeamless));
    if (event.type === 'turnEnded') this.endTurn();
    if (event.type !== 'item' || !MAY_CHANGE_FILES.has(event.item.kind)) return;
    const { patches = [], item } = event;
    if (item.kind !== 'fileChange') this.inOrder(() => void (this.ranCommands = true));
    if (patches.length > 0) this.inOrder(() => this.notePatches(patches));
    if ('status' in item && item.status !== 'running')
      this.update().catch((error: unknown) => this.report(error));
  }

  /** However the turn ended. Does nothing if none runs. */
  endTurn(leftRunning = false): void {
    this.endedAt = performance.now();
    this.inOrder(async () => {
      const turnId = this.liveTurnId;
      this.liveTurnId = undefined;
      const notes = leftRunning ? [LEFT_RUNNING] : [];
      const start = turnId && (await this.services.turns.end(turnId, this.ranCommands, notes));
      if (start && this.latest) this.latest = { ...this.latest, start };
    });
  }

  settled(): Promise<void> {
    return this.serial.run(() => Promise.resolve());
  }

  private async begin(turnId: string, isSeamless: boolean): Promise<void> {
    const { prepared, latest, conversationId, folder } = this;
    this.prepared = undefined;
    this.liveTurnId = turnId;
    this.ranCommands = false;
    const start = prepared?.start ?? {
      ...(latest?.folder === folder ? latest.start : await this.services.meter.survey(folder)),
      borrowed: !isSeamless,
    };
    this.latest = { folder, start };
    await this.services.turns.begin(turnId, conversationId, folder, start).finally(prepared?.release);
  }

  private async notePatches(patches: readonly AppliedPatch[]): Promise<void> {
    const { store, meter } = this.services;
    const turn = store.get(this.liveTurnId ?? '');
    if (!turn) return;
    for (const patch of patches) store.addPatch(turn.turnId, await meter.loosen(turn, patch));
  }

  private inOrder(task: () => Promise<void> | void): void {
    this.serial.run(async () => task()).catch((error: unknown) => this.report(error));
  }

  private report(error: unknown): void {
    this.services.log.error(`Could not follow the changes in ${this.folder}: ${messageOf(error)}`);
  }
}
