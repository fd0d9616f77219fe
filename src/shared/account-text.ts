// Text for accounts and their quota, shared by the chat, the status bar and the CLI.
import { remainingPercent, type Account, type QuotaWindow } from './accounts';

const HOUR_MINUTES = 60;
const DAY_MINUTES = 24 * HOUR_MINUTES;
const DAY_MS = DAY_MINUTES * 60_000;

/** Returns the name of a codicon. */
export function accountIcon({ kind }: Account): string {
  return { default: 'account', chatgpt: 'account', apiKey: 'key', provider: 'server' }[kind];
}

/** A one-line description, such as "ChatGPT Plus · ada@example.com". */
export function describeAccount({ kind, name, chatGpt, provider }: Account): string {
  if (kind === 'apiKey') return 'OpenAI API key';
  const host = provider && URL.parse(provider.baseUrl)?.host;
  if (provider) return host && host !== name ? host : 'Provider';
  if (kind === 'default' && !chatGpt) return 'Codex’s own login and configuration';
  const plan = chatGpt?.plan?.replace(/^./, (first) => first.toUpperCase());
  const email = chatGpt?.email !== name && chatGpt?.email;
  return [plan ? `ChatGPT ${plan}` : 'ChatGPT', email].filter(Boolean).join(' · ');
}

/** The remaining quota, shown beside the account's name, such as "62%". */
export function quotaBadge({ signedOut, exhausted, quota }: Account): string | undefined {
  if (signedOut) return undefined;
  const remaining = exhausted ? 0 : remainingPercent(quota);
  return remaining === undefined ? undefined : formatPercent(remaining);
}

export function isUnusable({ signedOut, exhausted, quota }: Account): boolean {
  return signedOut || exhausted || remainingPercent(quota) === 0;
}

/** Why the account is unusable, if it is, then a line for each quota window. */
export function accountStatusLines(account: Account, now: number): string[] {
  const { kind, signedOut, quota, quotaError } = account;
  if (signedOut) return [kind === 'apiKey' || kind === 'provider' ? 'Needs a key' : 'Signed out'];
  return [
    ...(isUnusable(account) ? ['Out of quota'] : []),
    ...(quota?.windows ?? []).map((window) => windowLine(window, now)),
    ...(quotaError === undefined ? [] : [`The quota could not be read: ${quotaError}`]),
  ];
}

function windowLine({ remainingPercent, minutes, resetsAt }: QuotaWindow, now: number): string {
  const left = `${minutes ? `${windowName(minutes)}: ` : ''}${formatPercent(remainingPercent)} left`;
  if (resetsAt === undefined) return left;
  return `${left}, ${resetsAt > now ? `resets ${formatResetTime(resetsAt, now)}` : 'reset since the last refresh'}`;
}

function windowName(minutes: number): string {
  if (minutes === 7 * DAY_MINUTES) return 'Week';
  if (minutes >= 2 * DAY_MINUTES) return `${Math.round(minutes / DAY_MINUTES)} days`;
  return minutes >= HOUR_MINUTES ? `${Math.round(minutes / HOUR_MINUTES)} h` : `${minutes} min`;
}

/** Shows at least 1% while any quota remains. */
function formatPercent(value: number): string {
  return `${value > 0 ? Math.max(1, Math.floor(value)) : 0}%`;
}

/** Gives a clock time, since a countdown would need a timer to stay correct. */
export function formatResetTime(at: number, now: number): string {
  const date = new Date(at);
  const time = date.toLocaleTimeString('en-GB', { timeStyle: 'short' });
  if (date.toDateString() === new Date(now).toDateString()) return time;
  const day =
    at - now < 6 * DAY_MS ? { weekday: 'short' as const } : ({ month: 'short', day: 'numeric' } as const);
  return `${date.toLocaleDateString('en-US', day)} ${time}`;
}
