import { messageOf } from '../../shared/errors';
import type { ChangedFile } from '../../shared/review';
import { Emitter } from '../events';
import type { Log } from '../log';
import { byPath, isInside } from '../paths';
import { Serial } from '../serial';
import type { Leases } from '../store/leases';
import { isRefusedWrite } from '../store/storage-error';
import type { Summary, TurnChange, TurnRecord, TurnStart, TurnStore } from '../store/turn-store';
import { countLines, toFileDiffs, type FileDiff } from './changed-files';
import { sameEntry, type Contents } from './content';
import { BORROWED, CUT_OFF, OVERLAP, STORED_LATE } from './notes';
import type { TurnMeter } from './turn-meter';
import type { Unreviewed } from './unreviewed';

const MAX_LISTED_FILES = 1000;
/** Codex's sandbox makes these, empty, for as long as a command runs, which can be past the end of its turn. */
const SANDBOX_FOLDERS = new Set(['.agents', '.aws', '.codex']);

/** The record of what turns did, from their start to their end, and after a crash. */
export class TurnLog {
  private readonly changed = new Emitter<{ conversationId: string; turnId?: string }>();
  private readonly finished = new Emitter<void>();
  /** The live turns that this process follows. A lease on each tells the others that it still does. */
  private readonly followed = new Set<string>();
  /** Turns that have begun, until the database has taken them. */
  private readonly unstored = new Map<string, Pick<TurnRecord, 'conversationId' | 'folder' | 'start'>>();
  /** Turns whose end the database refused. */
  private readonly unfinished = new Set<string>();

  /** A turn's card has changed. Without a turn id, any of the conversation's may have. */
  readonly onChange = this.changed.event;
  readonly onFinish = this.finished.event;
  /** Closes the turns of windows that died, and those whose end the database refused, with the folder as it is now. */
  readonly recover = new Serial().coalesce(() => this.closeAbandoned());

  constructor(
    private readonly store: TurnStore,
    private readonly meter: TurnMeter,
    private readonly contents: Contents,
    private readonly unreviewed: Unreviewed,
    private readonly leases: Leases,
    private readonly log: Log,
  ) {}

  /** Paths are relative to `folder`. Throws if the turn's content is gone. */
  filesOfTurn(turnId: string): { folder: string; files: FileDiff[] } {
    const turn = this.store.get(turnId);
    if (!turn || turn.state === 'expired') throw new Error('The content of that turn is no longer kept.');
    return { folder: turn.folder, files: toFileDiffs(turn.changes) };
  }

  /** Where the turn worked. Its conversation may have moved since. */
  folderOf(turnId: string): string {
    const turn = this.store.get(turnId);
    if (!turn) throw new Error('That turn changed no files.');
    return turn.folder;
  }

  /** Each file from before its first change to after its last, in the turns in `folder` that are in force. */
  filesOfConversation(conversationId: string, folder: string): FileDiff[] {
    const total = new Map<string, TurnChange>();
    for (const turn of this.store.ofConversation(conversationId)) {
      if (turn.state === 'undone' || turn.folder !== folder) continue;
      for (const change of turn.changes)
        total.set(change.path, { ...(total.get(change.path) ?? change), after: change.after });
    }
    const changes = [...total.values()].filter(({ before, after }) => !sameEntry(before, after));
    return toFileDiffs(changes.sort(byPath));
  }

  announce(conversationId: string, turnId?: string): void {
    this.changed.fire({ conversationId, turnId });
  }

  async begin(turnId: string, conversationId: string, folder: string, start: TurnStart): Promise<void> {
    this.followed.add(turnId);
    this.unstored.set(turnId, { conversationId, folder, start });
    await this.storeBeginning(turnId);
  }

  /** Brings a live turn's card up to date. Returns how the folder stands now. */
  async update(
    turnId: string,
    ranCommands: boolean,
    remarks: readonly string[] = [],
  ): Promise<TurnStart | undefined> {
    const turn = this.store.get(turnId);
    if (turn?.state !== 'live') return undefined;
    const { changes, notes, leftOut, end } = await this.meter.measure(turn, ranCommands);
    const summary = await this.summarize(changes, [...notes, ...remarks]);
    this.store.setChanges(turnId, changes, summary && { ...summary, leftOut });
    this.announce(turn.conversationId, turnId);
    return end;
  }

  /** Returns how the folder stands now. */
  async end(
    turnId: string,
    ranCommands: boolean,
    remarks?: readonly string[],
  ): Promise<TurnStart | undefined> {
    try {
      return await this.finish(turnId, ranCommands, remarks);
    } catch (error) {
      this.unfinished.add(turnId);
      throw error;
    } finally {
      this.followed.delete(turnId);
      this.leases.release(leaseOf(turnId));
      this.finished.fire();
    }
  }

  private async storeBeginning(turnId: string): Promise<void> {
    const beginning = this.unstored.get(turnId);
    if (!beginning) return;
    const { conversationId, folder, start } = beginning;
    await this.leases.acquire(leaseOf(turnId));
    this.store.begin(turnId, conversationId, folder, start);
    if (start.borrowed) this.store.setDoubt(turnId, BORROWED);
    for (const other of this.store.live()) {
      const sharesFiles = isInside(other.folder, folder) || isInside(folder, other.folder);
      if (other.conversationId === conversationId || !sharesFiles) continue;
      for (const id of [turnId, other.turnId]) this.store.setDoubt(id, OVERLAP);
    }
    this.unstored.delete(turnId);
  }

  private async finish(
    turnId: string,
    ranCommands: boolean,
    remarks?: readonly string[],
  ): Promise<TurnStart | undefined> {
    await this.storeBeginning(turnId);
    const end = await this.update(turnId, ranCommands, remarks).catch((error: unknown) =>
      this.noteFailure(turnId, error),
    );
    const turn = this.store.get(turnId);
    if (turn?.state !== 'live') return end;
    const restorable = turn.changes.filter(({ unrestorable }) => !unrestorable);
    await this.unreviewed
      .add(turn.folder, restorable, turn.conversationId, turn.start.git?.head)
      .catch((error: unknown) => {
        if (isRefusedWrite(error)) throw error;
        this.log.error(`Could not list the changes of turn ${turnId} for review: ${messageOf(error)}`);
      });
    this.store.finish(turnId);
    this.announce(turn.conversationId, turnId);
    return end;
  }

  private async closeAbandoned(): Promise<void> {
    for (const turnId of this.unstored.keys()) await this.storeBeginning(turnId);
    for (const { turnId } of this.store.live()) {
      if (this.followed.has(turnId) || (await this.leases.acquire(leaseOf(turnId)))) continue;
      const doubt = this.unfinished.has(turnId) ? STORED_LATE : CUT_OFF;
      if (this.store.get(turnId)?.state === 'live') this.store.setDoubt(turnId, doubt);
      await this.end(turnId, true);
    }
  }

  private async summarize(
    changes: readonly TurnChange[],
    notes: readonly string[],
  ): Promise<Summary | undefined> {
    const diffs = toFileDiffs(changes);
    const files: ChangedFile[] = [];
    for (const diff of diffs.slice(0, MAX_LISTED_FILES)) files.push(await countLines(diff, this.contents));
    const paths = changes.map(({ path }) => path).filter((path) => !SANDBOX_FOLDERS.has(path));
    const onlyFolders = diffs.length === 0 && paths.length > 0;
    const allNotes = onlyFolders ? [`Changed only folders: ${paths.join(', ')}.`, ...notes] : notes;
    return files.length + allNotes.length > 0
      ? { files, fileCount: diffs.length, notes: allNotes }
      : undefined;
  }

  /** A card must never suggest that a turn changed nothing when we merely could not look. */
  private noteFailure(turnId: string, error: unknown): undefined {
    this.log.error(`Could not read the changes of turn ${turnId}: ${messageOf(error)}`);
    const note = `The changes of this turn could not be read, so it cannot be undone: ${messageOf(error)}`;
    this.store.setChanges(turnId, [], { files: [], fileCount: 0, notes: [note] });
  }
}

function leaseOf(turnId: string): string {
  return `turn:${turnId}`;
}
