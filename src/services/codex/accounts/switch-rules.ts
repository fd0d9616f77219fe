// The rules of automatic account switching, as pure functions.
import {
  remainingPercent,
  type Account,
  type AccountsState,
  type AutoSwitch,
  type Quota,
} from '../../../shared/accounts';
import type { Exhaustion } from './account-store';

/** How long ChatGPT's quota figures may lag behind a usage limit that a turn has already hit. */
export const QUOTA_LAG_MS = 5 * 60_000;

export function nextActiveAccount(state: AccountsState): string {
  const { accounts, activeId, autoSwitch } = state;
  const active = accounts.find(({ id }) => id === activeId);
  if (!autoSwitch.enabled || isPinned(state) || (active && canKeepUsing(active, autoSwitch))) return activeId;
  const fallback = accounts.find(({ id, signedOut }) => id === autoSwitch.fallbackId && !signedOut);
  return (rankEligible(state)[0] ?? fallback)?.id ?? activeId;
}

/** The account for a conversation's next turn. `loads` counts the conversations that are using each. */
export function nextAccount(
  state: AccountsState,
  previousId: string | undefined,
  loads: ReadonlyMap<string, number>,
): string {
  if (!isLoadBalancing(state)) return state.activeId;
  const previous = state.accounts.find(({ id }) => id === previousId);
  if (previous && canKeepUsing(previous, state.autoSwitch)) return previous.id;
  const candidates = rankEligible(state);
  const best = candidates.filter(({ rules }) => rules.priority === candidates[0]?.rules.priority);
  const loadOf = ({ id }: Account): number => loads.get(id) ?? 0;
  return best.toSorted((a, b) => loadOf(a) - loadOf(b))[0]?.id ?? state.activeId;
}

/** The accounts to which a turn that ran out may move without the user. */
export function switchCandidates(state: AccountsState): Account[] {
  const { enabled, onExhaustion } = state.autoSwitch;
  return enabled && onExhaustion && !isPinned(state) ? state.accounts.filter(isInRotation) : [];
}

export function isLoadBalancing(state: AccountsState): boolean {
  return state.autoSwitch.enabled && state.autoSwitch.mode === 'concurrent' && !isPinned(state);
}

export function isInRotation({ chatGpt, signedOut, rules }: Account): boolean {
  return chatGpt !== undefined && !signedOut && rules.member;
}

export function isEligible(account: Account, autoSwitch: AutoSwitch): boolean {
  return isInRotation(account) && !isExhausted(account) && !isBelowThreshold(account, autoSwitch);
}

/** Clears the exhaustion once the remaining quota has risen, or is still above 0 after `QUOTA_LAG_MS`. */
export function updateExhaustion(exhaustion: Exhaustion | undefined, quota: Quota): Exhaustion | undefined {
  if (!exhaustion || quota.readAt < exhaustion.at) return exhaustion;
  const remaining = remainingPercent(quota) ?? 100;
  const { at, lowestPercent = remaining } = exhaustion;
  const hasRecovered = remaining > lowestPercent || (remaining > 0 && quota.readAt - at >= QUOTA_LAG_MS);
  return hasRecovered ? undefined : { at, lowestPercent: remaining };
}

/** The user selected an account that is not in the rotation, such as a provider. */
function isPinned({ accounts, activeId, automatic }: AccountsState): boolean {
  return !automatic && !accounts.some((account) => account.id === activeId && isInRotation(account));
}

function canKeepUsing(account: Account, autoSwitch: AutoSwitch): boolean {
  if (!isInRotation(account) || isBelowThreshold(account, autoSwitch)) return false;
  return !(autoSwitch.onExhaustion && isExhausted(account));
}

/** Within a priority, less remaining quota goes first, to use it up before it resets. Unknown quota goes last. */
function rankEligible({ accounts, autoSwitch }: AccountsState): Account[] {
  const remainder = ({ quota }: Account): number => remainingPercent(quota) ?? 101;
  const byRank = (a: Account, b: Account): number =>
    a.rules.priority - b.rules.priority || remainder(a) - remainder(b) || a.id.localeCompare(b.id);
  return accounts.filter((account) => isEligible(account, autoSwitch)).toSorted(byRank);
}

function isExhausted({ exhausted, quota }: Account): boolean {
  return exhausted || remainingPercent(quota) === 0;
}

function isBelowThreshold({ quota, rules }: Account, { thresholdPercent }: AutoSwitch): boolean {
  return (remainingPercent(quota) ?? 100) < Math.max(thresholdPercent, rules.thresholdPercent);
}
