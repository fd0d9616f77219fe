import type { ConversationState } from './conversation';
import type { TurnChanges } from './review';
import type { Item, Turn, TurnOutcome, TurnPage, TurnWait } from './transcript';

/** The copy of a conversation that the host and each view keep. A view may have fewer of the earlier turns. */
export interface ConversationView extends TurnPage {
  readonly state: ConversationState;
}

export type TurnsPatch =
  /** Replaces all turns. */
  | { readonly op: 'page'; readonly page: TurnPage }
  | { readonly op: 'earlier'; readonly beforeTurnId: string; readonly page: TurnPage }
  | { readonly op: 'turnStarted'; readonly turn: Turn }
  | { readonly op: 'turnEnded'; readonly turnId: string; readonly outcome: TurnOutcome }
  | { readonly op: 'changes'; readonly turnId: string; readonly changes?: TurnChanges }
  | { readonly op: 'wait'; readonly turnId: string; readonly wait?: TurnWait }
  /** Adds the item, or replaces the one with its id. */
  | { readonly op: 'item'; readonly turnId: string; readonly item: Item }
  | { readonly op: 'text'; readonly turnId: string; readonly itemId: string; readonly delta: string };

export type Patch = TurnsPatch | { readonly op: 'state'; readonly state: ConversationState };

/** Unchanged objects keep their identity, so that a view can skip rendering them. */
export function applyPatch(view: ConversationView, patch: Patch): ConversationView {
  if (patch.op === 'state') return { ...view, state: patch.state };
  return { ...patchTurns(view, patch), state: view.state };
}

export function patchTurns(view: TurnPage, patch: TurnsPatch): TurnPage {
  switch (patch.op) {
    case 'page':
      return patch.page;
    case 'earlier':
      return view.turns[0]?.id === patch.beforeTurnId
        ? { turns: [...patch.page.turns, ...view.turns], hasEarlier: patch.page.hasEarlier }
        : view;
    case 'turnStarted':
      return view.turns.at(-1)?.id === patch.turn.id ? view : { ...view, turns: [...view.turns, patch.turn] };
    case 'turnEnded':
      return updateTurn(view, patch.turnId, (turn) => endTurn(turn, patch.outcome));
    case 'changes':
      return updateTurn(view, patch.turnId, (turn) => ({ ...turn, changes: patch.changes }));
    case 'wait':
      return updateTurn(view, patch.turnId, (turn) => ({ ...turn, wait: patch.wait }));
    case 'item':
      return updateTurn(view, patch.turnId, (turn) => ({ ...turn, items: putItem(turn.items, patch.item) }));
    case 'text':
      return updateTurn(view, patch.turnId, (turn) => appendText(turn, patch.itemId, patch.delta));
  }
}

/** Adds `patch` to a batch, merging it into the previous patch where that gives the same result. */
export function addToBatch(batch: Patch[], patch: Patch): void {
  const last = batch.at(-1);
  const merged = last && merge(last, patch);
  if (merged) batch[batch.length - 1] = merged;
  else batch.push(patch);
}

function merge(first: Patch, second: Patch): Patch | undefined {
  if (first.op === 'state' && second.op === 'state') return second;
  if (first.op === 'item' && second.op === 'item') {
    return first.turnId === second.turnId && first.item.id === second.item.id ? second : undefined;
  }
  if (first.op === 'text' && second.op === 'text') {
    const sameItem = first.turnId === second.turnId && first.itemId === second.itemId;
    return sameItem ? { ...first, delta: first.delta + second.delta } : undefined;
  }
  return undefined;
}

/** Sets a turn's outcome and closes the items that Codex left open. */
export function endTurn(turn: Turn, outcome: TurnOutcome): Turn {
  const close = (item: Item): Item =>
    'status' in item && item.status === 'running' ? { ...item, status: 'stopped' } : item;
  return { ...turn, ...outcome, items: turn.items.map(close), ...(turn.wait && { wait: undefined }) };
}

function updateTurn(view: TurnPage, turnId: string, update: (turn: Turn) => Turn): TurnPage {
  const index = view.turns.findLastIndex((turn) => turn.id === turnId);
  const turn = view.turns[index];
  return turn ? { ...view, turns: view.turns.with(index, update(turn)) } : view;
}

function putItem(items: readonly Item[], item: Item): readonly Item[] {
  const index = items.findLastIndex(({ id }) => id === item.id);
  return index < 0 ? [...items, item] : items.with(index, item);
}

function appendText(turn: Turn, itemId: string, delta: string): Turn {
  const item = turn.items.findLast(({ id }) => id === itemId);
  if (item?.kind !== 'reply' && item?.kind !== 'reasoning') return turn;
  return { ...turn, items: putItem(turn.items, { ...item, text: item.text + delta }) };
}
