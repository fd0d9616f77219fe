import type { ConversationState, PendingMessage, PendingRetry } from '../../shared/conversation';
import { shownItems } from '../../shared/plan-reply';
import type { Prompt } from '../../shared/prompts';
import type { TurnChanges } from '../../shared/review';
import type { Item, Turn, TurnFailure, TurnWait } from '../../shared/transcript';

/** One line or card of the transcript. Rows are flat, so that the items of a long turn are virtualised too. */
export type TranscriptRow = {
  readonly id: string;
  /** The turn whose tokens and cost show below this row. */
  readonly usageTurnId?: string;
} & (
  | {
      readonly kind: 'item';
      readonly item: Item;
      /** `work` is inside an open fold, and `result` is what a finished turn always shows. */
      readonly place: 'live' | 'work' | 'result';
      /** The id of the finished turn that this message started. The user can restore to before it. */
      readonly startsTurnId?: string;
      /** Shows a patch as a one-line step, because the turn's changes card lists its files. */
      readonly asStep?: boolean;
    }
  | { readonly kind: 'changes'; readonly turnId: string; readonly changes: TurnChanges }
  | {
      readonly kind: 'fold';
      readonly turnId: string;
      readonly open: boolean;
      readonly steps: number;
      readonly durationMs?: number;
    }
  | {
      readonly kind: 'failure';
      readonly failure?: TurnFailure;
      readonly actionable: boolean;
      readonly retry?: PendingRetry;
    }
  | { readonly kind: 'atCapacity'; readonly times: number }
  | { readonly kind: 'interrupted'; readonly actionable: boolean }
  | { readonly kind: 'outgoing'; readonly message: PendingMessage }
  | {
      readonly kind: 'working';
      readonly waiting: boolean;
      readonly startedAt?: number;
      readonly wait?: TurnWait;
    }
);

export interface RowSource {
  readonly turns: readonly Turn[];
  readonly outgoing: readonly PendingMessage[];
  readonly state: Pick<ConversationState, 'archived' | 'prompts' | 'retry'>;
  readonly openTurns: ReadonlySet<string>;
  /** Hides Continue and Retry: the run's card resumes the work, since a chat turn counts toward no task or limit. */
  readonly hasOpenRun?: boolean;
}

export function buildRows({ turns, outgoing, state, openTurns, hasOpenRun }: RowSource): TranscriptRow[] {
  const rows: TranscriptRow[] = [];
  const last = turns.at(-1);
  for (const turn of turns) {
    for (const row of cachedItemRows(turn, openTurns.has(turn.id))) {
      if (row.kind !== 'item' || !awaitsApproval(row.item, state.prompts)) rows.push(row);
    }
    const { id: turnId, changes } = turn;
    if (changes) rows.push({ id: `changes ${turnId}`, kind: 'changes', turnId, changes });
    const actionable = turn === last && outgoing.length === 0 && !state.archived && !hasOpenRun;
    const id = `end ${turn.id}`;
    const { failure } = turn;
    const retry = turn === last && outgoing.length === 0 ? state.retry : undefined;
    if (failure?.limit === 'capacity' && turn !== last) addCapacityRow(rows, id);
    else if (turn.status === 'failed')
      rows.push({ id, usageTurnId: turnId, kind: 'failure', failure, actionable, retry });
    if (turn.status === 'interrupted')
      rows.push({ id, usageTurnId: turnId, kind: 'interrupted', actionable });
  }
  for (const message of outgoing) rows.push({ id: `outgoing ${message.id}`, kind: 'outgoing', message });

  const running = last?.status === 'running' ? last : undefined;
  if (running || outgoing.some((message) => message.state === 'sending')) {
    const waiting = state.prompts.length > 0;
    const { startedAt, wait } = running ?? {};
    rows.push({
      id: 'working',
      kind: 'working',
      waiting,
      startedAt,
      ...(wait && { wait }),
      usageTurnId: running?.id,
    });
  }
  return rows;
}

/** Merges consecutive capacity failures into one row. */
function addCapacityRow(rows: TranscriptRow[], id: string): void {
  const previous = rows.at(-1);
  if (previous?.kind === 'atCapacity') rows[rows.length - 1] = { ...previous, times: previous.times + 1 };
  else rows.push({ id, kind: 'atCapacity', times: 1 });
}

export function itemRowId(turnId: string, item: Item): string {
  return `item ${turnId} ${item.id}`;
}

/** Returns undefined unless the row shows an item. */
export function rowTurnId({ kind, id }: TranscriptRow): string | undefined {
  return kind === 'item' ? id.split(' ')[1] : undefined;
}

/** The index of the last card whose changes can be undone, or -1. A turn's card comes after its messages. */
export function lastChangedRow(rows: readonly TranscriptRow[]): number {
  return rows.findLastIndex((row) => row.kind === 'changes' && row.changes.state === 'done');
}

/** Codex reports a step that awaits approval as running. We hide it, since its prompt already shows it. */
function awaitsApproval(item: Item, prompts: readonly Prompt[]): boolean {
  if (!('status' in item) || item.status !== 'running') return false;
  return prompts.some((prompt) =>
    prompt.kind === 'command'
      ? item.kind === 'command' && item.command === prompt.command && item.outputLength === 0
      : prompt.kind === 'fileChange' &&
        item.kind === 'fileChange' &&
        item.edits[0]?.path === prompt.edits[0]?.path,
  );
}

/** Unchanged turns keep their identity across patches, so a delta rebuilds only its own turn's rows. */
const cache = new WeakMap<Turn, { readonly open: boolean; readonly rows: readonly TranscriptRow[] }>();

function cachedItemRows(turn: Turn, open: boolean): readonly TranscriptRow[] {
  const cached = cache.get(turn);
  if (cached?.open === open) return cached.rows;
  const rows = itemRows(turn, open);
  const last = rows.at(-1);
  if (last && turn.status === 'completed') rows[rows.length - 1] = { ...last, usageTurnId: turn.id };
  cache.set(turn, { open, rows });
  return rows;
}

function itemRows(turn: Turn, open: boolean): TranscriptRow[] {
  const items = shownItems(turn).filter(hasContent);
  const opening = turn.status === 'running' ? undefined : items.find(({ kind }) => kind === 'user');
  const isListed = (item: Item): boolean => item.kind === 'fileChange' && turn.changes !== undefined;
  const isWork = (item: Item): boolean => isStep(item) || isListed(item);
  const row = (item: Item, place: 'live' | 'work' | 'result'): TranscriptRow => {
    const startsTurnId = item === opening ? turn.id : undefined;
    return { id: itemRowId(turn.id, item), kind: 'item', item, place, startsTurnId, asStep: isListed(item) };
  };
  if (turn.status === 'running') return items.map((item) => row(item, 'live'));

  const steps = items.filter(isWork).length;
  const folded = steps > 0 ? foldedItems(items, isWork) : new Set<Item>();
  const first = items.find((item) => folded.has(item));
  const rows: TranscriptRow[] = [];
  for (const item of items) {
    if (item === first) {
      const { id: turnId, durationMs } = turn;
      rows.push({ id: `fold ${turnId}`, kind: 'fold', turnId, open, steps, durationMs });
    }
    if (!folded.has(item)) rows.push(row(item, 'result'));
    else if (open) rows.push(row(item, 'work'));
  }
  return rows;
}

/** Folds steps, info notices and replies that precede more work. The last reply is never folded. */
function foldedItems(items: readonly Item[], isWork: (item: Item) => boolean): Set<Item> {
  const lastReply = items.findLast((item) => item.kind === 'reply');
  const folded = new Set<Item>();
  let workFollows = false;
  for (const item of items.toReversed()) {
    if (item.kind === 'user') workFollows = false;
    else if (isStep(item) || item.kind === 'fileChange') workFollows = true;

    const isCommentary =
      item.kind === 'reply' &&
      workFollows &&
      item !== lastReply &&
      !item.questions?.length &&
      !item.isProposal;
    const isInfoNotice = item.kind === 'notice' && item.severity === 'info';
    if (isWork(item) || isCommentary || isInfoNotice) folded.add(item);
  }
  return folded;
}

function isStep(item: Item): boolean {
  switch (item.kind) {
    case 'user':
    case 'reply':
    case 'notice':
    case 'divider':
    case 'fileChange':
      return false;
    case 'image':
      return item.source === 'viewed';
    case 'reasoning':
    case 'command':
    case 'tool':
    case 'search':
    case 'subagent':
    case 'plan':
    case 'unknown':
      return true;
  }
}

function hasContent(item: Item): boolean {
  if (item.kind === 'reasoning') return item.status === 'running' || /\S/.test(item.text);
  if (item.kind === 'reply') return /\S/.test(item.text) || Boolean(item.questions?.length);
  return true;
}

/** In pixels, until the row has been measured. */
export function estimateHeight(row: TranscriptRow | undefined): number {
  if (row?.kind === 'changes') return 84 + 24 * Math.min(row.changes.files.length, 3);
  if (row?.kind !== 'item') return 30;
  const { item } = row;
  if (item.kind === 'user') return 60;
  return item.kind === 'reply' ? 36 + Math.min(item.text.length / 3, 2000) : 26;
}
