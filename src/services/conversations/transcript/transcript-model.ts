import { isDeepStrictEqual } from 'node:util';
import { patchTurns, type TurnsPatch } from '../../../shared/patches';
import type { TurnChanges } from '../../../shared/review';
import { REDACTED } from '../../../shared/redact';
import {
  containsMessage,
  OUTPUT_TAIL_CHARS,
  type DividerItem,
  type Item,
  type NoticeItem,
  type Turn,
  type TurnPage,
} from '../../../shared/transcript';
import type { StoredTurns, ThreadHistory, TranscriptEvent } from '../../codex/protocol';
import { Emitter } from '../../platform/events';
import { SerialQueue } from '../../platform/serial-queue';
import type { DividerStore } from '../store/divider-store';
import type { OutboxReader } from '../store/outbox';
import { CommandOutputs, type OutputUpdate } from './command-outputs';
import { mergeTurns } from './merge-turns';

/** Ten messages: five of the user's, and the reply to each. */
const FIRST_PAGE_TURNS = 5;
/** The key of the stored notice that has the provider's words for a failure, where history lacks them or has a key in them. */
const FAILURE_WORDS = 'failure';
const NO_TURNS: StoredTurns = { turns: [], outputs: new Map() };
const EMPTY: TurnPage = { turns: [], hasEarlier: false };

/** What keeps another process's copy of the transcript current. */
export type TranscriptUpdate = TurnsPatch | OutputUpdate;

/** A reader or a search that has gone far back gets longer pages, up to the most that Codex returns at once. */
export function earlierPageTurns(turnsRead: number): number {
  return Math.min(Math.max(20, Math.floor(turnsRead / 5)), 100);
}

/** The turns of one conversation that the host has loaded: the latest ones, and as many earlier ones as were read. */
export class TranscriptModel {
  readonly outputs = new CommandOutputs();
  private readonly patched = new Emitter<TurnsPatch>();
  private readonly reads = new SerialQueue();
  private page = EMPTY;
  /** The thread that `page` was last read from. */
  private threadId?: string;
  private earlierCursor?: string;
  /** Warnings that came before any turn could show them. */
  private readonly earlyWarnings: ((turnId: string) => void)[] = [];

  readonly onPatch = this.patched.event;

  constructor(
    private readonly history: ThreadHistory,
    private readonly outbox: OutboxReader,
    private readonly dividers: DividerStore,
    private readonly changesOf: (turnId: string) => TurnChanges | undefined,
  ) {}

  onUpdate(listener: (update: TranscriptUpdate) => void): void {
    this.outputs.onUpdate(listener);
    this.onPatch(listener);
  }

  /** What brings a copy that was read from history up to date. */
  asUpdates(): TranscriptUpdate[] {
    const commands = this.lastTurn?.items.filter(({ kind }) => kind === 'command') ?? [];
    const outputs = commands.map(
      ({ id }) => ({ op: 'setOutput', itemId: id, text: this.outputs.get(id) }) as const,
    );
    return [...outputs, { op: 'page', page: this.latestPage() }];
  }

  applyRelayed(update: TranscriptUpdate): void {
    if ('text' in update)
      return void this.outputs[update.op === 'setOutput' ? 'set' : 'append'](update.itemId, update.text);
    if (update.op !== 'page') return this.apply(update);
    // Each process has read as far back as its own views wanted, so only the latest turns are replaced.
    const latest = update.page.turns.slice(-FIRST_PAGE_TURNS);
    const start = this.page.turns.findIndex((turn) => latest.some(({ id }) => id === turn.id));
    const turns = [...this.page.turns.slice(0, start < 0 ? undefined : start), ...latest];
    if (latest.length > 0) this.apply({ op: 'page', page: { ...this.page, turns } });
  }

  get lastTurn(): Turn | undefined {
    return this.page.turns.at(-1);
  }

  get lastFinishedTurn(): Turn | undefined {
    return this.page.turns.findLast(({ status }) => status !== 'running');
  }

  /** The client id of the latest message, if it came from us. */
  get lastMessageId(): string | undefined {
    return this.page.turns.flatMap(({ items }) => items).findLast((item) => item.kind === 'user')?.clientId;
  }

  turn(turnId: string): Turn | undefined {
    return this.page.turns.findLast(({ id }) => id === turnId);
  }

  turnAfter(turnId: string): Turn | undefined {
    return this.page.turns.find((_turn, index, turns) => turns[index - 1]?.id === turnId);
  }

  turnWithItem(itemId: string): Turn | undefined {
    return this.page.turns.find(({ items }) => items.some(({ id }) => id === itemId));
  }

  /** The turn that contains the message and those after it, or none. */
  turnsFrom(clientId: string): readonly Turn[] {
    const index = this.page.turns.findLastIndex((turn) => containsMessage(turn, clientId));
    return index < 0 ? [] : this.page.turns.slice(index);
  }

  beginsWith(turnId: string): boolean {
    return !this.page.hasEarlier && this.page.turns[0]?.id === turnId;
  }

  /** Reads the card of this turn again, or of all. */
  refreshChanges(turnId?: string): void {
    for (const turn of this.page.turns.filter(({ id }) => id === (turnId ?? id))) {
      const changes = this.changesOf(turn.id);
      if (!isDeepStrictEqual(changes, turn.changes)) this.apply({ op: 'changes', turnId: turn.id, changes });
    }
  }

  latestPage(): TurnPage {
    return this.slice(this.page.turns.length, FIRST_PAGE_TURNS);
  }

  pageBefore(turnId: string): Promise<TurnPage> {
    return this.reads.run(async () => {
      if (this.page.turns[0]?.id === turnId) await this.readEarlier(turnId);
      const end = this.page.turns.findIndex(({ id }) => id === turnId);
      return end < 0 ? EMPTY : this.slice(end, earlierPageTurns(this.page.turns.length - end));
    });
  }

  /** Catches up with history. Another process's running turn reads as interrupted, hence `runsElsewhere`. */
  refresh(threadId: string | undefined, runsElsewhere = (): boolean => false): Promise<void> {
    return this.reads.run(async () => {
      const stored = threadId ? await this.history.turns(threadId, FIRST_PAGE_TURNS) : NO_TURNS;
      // A fork shares turn ids with the thread that it came from, but not its cursors.
      const isSameThread = threadId === (this.threadId ?? threadId);
      this.threadId = threadId;
      const latest = this.withLocalData(stored);
      const last = latest.at(-1);
      if (last?.status === 'interrupted' && runsElsewhere())
        latest[latest.length - 1] = { ...last, status: 'running' };

      const merged = isSameThread ? mergeTurns(this.page.turns, latest) : undefined;
      if (merged === this.page.turns || (latest.length === 0 && !this.lastTurn)) return;
      if (!merged) this.earlierCursor = stored.nextCursor;
      this.apply({
        op: 'page',
        page: { turns: merged ?? latest, hasEarlier: this.earlierCursor !== undefined },
      });
    });
  }

  /** Frees the memory. The next `refresh` starts over. */
  clear(): void {
    this.page = EMPTY;
    this.earlierCursor = undefined;
    this.outputs.clear();
  }

  receive(event: TranscriptEvent): void {
    switch (event.type) {
      case 'turnStarted':
        this.apply({ op: 'turnStarted', turn: event.turn });
        return this.earlyWarnings.splice(0).forEach((show) => show(event.turn.id));
      case 'turnEnded': {
        const { turnId, outcome } = event;
        const { unquotedStatus, detail = '' } = outcome.failure ?? {};
        // A later process may not know the key, and a refused one is soon replaced.
        if (unquotedStatus || detail.includes(REDACTED))
          this.dividers.add(turnId, warningItem(turnId, FAILURE_WORDS, detail), []);
        return this.apply({ op: 'turnEnded', turnId, outcome });
      }
      case 'wait': {
        const turn = this.lastTurn;
        return turn?.status === 'running'
          ? this.apply({ op: 'wait', turnId: turn.id, wait: event.wait })
          : undefined;
      }
      case 'item':
        if (event.output) this.outputs.set(event.item.id, event.output);
        return this.put(event.turnId, this.withPayload(event.item));
      case 'text':
        return this.apply({ op: 'text', turnId: event.turnId, itemId: event.itemId, delta: event.delta });
      case 'output':
        return this.appendOutput(event.turnId, event.itemId, event.delta);
      case 'progress': {
        const item = this.find(event.turnId, event.itemId);
        return item?.kind === 'tool' ? this.put(event.turnId, { ...item, output: event.message }) : undefined;
      }
      case 'warning':
        return this.addLiveWarning(event.key, event.text);
      case 'denial':
        return this.lastTurn && this.addStoredItem(this.lastTurn.id, event.item);
    }
  }

  /** Tells the user what we did to the running turn, or to the next. Unlike Codex's warnings, it is stored. */
  addWarning(key: string, text: string): void {
    this.inRunningTurn((turnId) => this.addStoredItem(turnId, warningItem(turnId, key, text)));
  }

  /** Adds an item that history will not have. */
  addStoredItem(turnId: string, item: DividerItem | NoticeItem): void {
    const before = this.turn(turnId)?.items ?? [];
    this.put(turnId, item);
    this.dividers.add(turnId, item, before);
  }

  notice(itemId: string): NoticeItem | undefined {
    return this.page.turns
      .flatMap(({ items }) => items)
      .filter((item) => item.kind === 'notice')
      .find(({ id }) => id === itemId);
  }

  /** For a stored notice. */
  replaceNotice(notice: NoticeItem): void {
    const turn = this.page.turns.find(({ items }) => items.some(({ id }) => id === notice.id));
    if (!turn) return;
    this.put(turn.id, notice);
    this.dividers.replace(turn.id, notice);
  }

  /** Ends a turn whose Codex is gone. Returns whether one was running. */
  interruptRunningTurn(): boolean {
    const turn = this.lastTurn;
    if (turn?.status !== 'running') return false;
    this.addLiveWarning('cutOff', 'Codex shut down in the middle of this turn.');
    this.apply({ op: 'turnEnded', turnId: turn.id, outcome: { status: 'interrupted' } });
    return true;
  }

  private async readEarlier(beforeTurnId: string): Promise<void> {
    if (!this.threadId || !this.earlierCursor) return;
    const count = earlierPageTurns(this.page.turns.length);
    const stored = await this.history.turns(this.threadId, count, this.earlierCursor);
    if (this.page.turns[0]?.id !== beforeTurnId) return;
    this.earlierCursor = stored.nextCursor;
    const page = { turns: this.withLocalData(stored), hasEarlier: this.earlierCursor !== undefined };
    // No patch is sent: each view asks for the earlier turns that it wants.
    this.page = patchTurns(this.page, { op: 'earlier', beforeTurnId, page });
  }

  /** A turn from history, with its failure in the words that were shown at the time. */
  withShownFailure(turn: Turn): Turn {
    if (!turn.failure) return turn;
    const { failure } = withFailureWords({ ...turn, items: this.dividers.placeIn(turn.id, []) });
    return { ...turn, failure };
  }

  private withLocalData({ turns, outputs }: StoredTurns): Turn[] {
    for (const [itemId, output] of outputs) this.outputs.set(itemId, output);
    return turns.map((turn) => {
      const items = this.dividers.placeIn(turn.id, turn.items).map((item) => this.withPayload(item));
      return withFailureWords({ ...turn, items, changes: this.changesOf(turn.id) });
    });
  }

  /** Codex keeps a message as flat text. The outbox still knows what was typed and what was attached. */
  private withPayload(item: Item): Item {
    if (item.kind !== 'user' || !item.clientId) return item;
    const { text, attachments, origin } = this.outbox.payloadOf(item.clientId) ?? item;
    return { ...item, text, attachments, origin };
  }

  private appendOutput(turnId: string, itemId: string, delta: string): void {
    const item = this.find(turnId, itemId);
    if (item?.kind !== 'command') return;
    const outputLength = this.outputs.append(itemId, delta);
    this.put(turnId, {
      ...item,
      outputLength,
      outputTail: (item.outputTail + delta).slice(-OUTPUT_TAIL_CHARS),
    });
  }

  private addLiveWarning(key: string, text: string): void {
    this.inRunningTurn((turnId) => this.put(turnId, warningItem(turnId, key, text)));
  }

  private inRunningTurn(show: (turnId: string) => void): void {
    const turn = this.lastTurn;
    if (turn?.status === 'running') show(turn.id);
    else this.earlyWarnings.push(show);
  }

  private find(turnId: string, itemId: string): Item | undefined {
    return this.turn(turnId)?.items.findLast(({ id }) => id === itemId);
  }

  private slice(end: number, count: number): TurnPage {
    const start = Math.max(0, end - count);
    return { turns: this.page.turns.slice(start, end), hasEarlier: start > 0 || this.page.hasEarlier };
  }

  private put(turnId: string, item: Item): void {
    this.apply({ op: 'item', turnId, item });
  }

  private apply(patch: TurnsPatch): void {
    this.page = patchTurns(this.page, patch);
    this.patched.fire(patch);
  }
}

function withFailureWords(turn: Turn): Turn {
  const { id } = warningItem(turn.id, FAILURE_WORDS, '');
  const words = turn.items.find((item) => item.id === id);
  if (words?.kind !== 'notice') return turn;
  const items = turn.items.filter((item) => item !== words);
  return { ...turn, items, failure: turn.failure && { ...turn.failure, detail: words.text } };
}

function warningItem(turnId: string, key: string, text: string): NoticeItem {
  return { kind: 'notice', id: `warning:${turnId}:${key}`, severity: 'warning', text };
}
