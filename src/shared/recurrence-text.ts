// Formats recurrences, and parses what people type for them. All times are local.
import { count } from './format';
import type { Recurrence, Weekday } from './schedules';

export const MAX_INTERVAL_MINUTES = 525_600;
const UNIT_MINUTES = { day: 1440, hour: 60, minute: 1 } as const;

export const WEEKDAY_NAMES: Readonly<Record<Weekday, string>> = {
  mon: 'Monday',
  tue: 'Tuesday',
  wed: 'Wednesday',
  thu: 'Thursday',
  fri: 'Friday',
  sat: 'Saturday',
  sun: 'Sunday',
};

export const EXPECTED_FORMATS = {
  time: 'a time of day, such as 09:00 or 5:30 pm',
  interval: 'an interval from a minute to a year, such as 15m, 2h or 1d',
  dateTime: 'a date and time such as 2030-01-31 09:00, or a time of day',
} as const;

export function describeRecurrence(when: Recurrence): string {
  switch (when.kind) {
    case 'once':
      return `Once, ${formatDateTime(when.at)}`;
    case 'interval':
      return `Every ${formatInterval(when.minutes).replace(/^1 /, '')}`;
    case 'daily':
      return `Daily at ${when.time}`;
    case 'weekdays':
      return `Weekdays at ${when.time}`;
    case 'weekly':
      return `${WEEKDAY_NAMES[when.weekday]}s at ${when.time}`;
    case 'cron':
      return `Cron ${when.expression}`;
  }
}

/** `parseInterval` can parse the result. */
export function formatInterval(minutes: number): string {
  const [unit, size] = Object.entries(UNIT_MINUTES).find(([, each]) => minutes % each === 0) ?? ['minute', 1];
  return count(minutes / size, unit).replaceAll(',', '');
}

/** Formats as `2030-01-31 09:00`, which `parseDateTime` can parse. */
export function formatDateTime(at: number): string {
  const date = new Date(at);
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join('-');
  return `${day} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** Returns `HH:MM`. */
export function parseTime(typed: string): string | undefined {
  const [, hours, minutes, half] = /^(\d\d?)(?:[:.]([0-5]\d))?\s*(?:([ap])m)?$/.exec(normalize(typed)) ?? [];
  const hour = Number(hours);
  if (!(half ? hour >= 1 && hour <= 12 : hour <= 23)) return undefined;
  return `${twoDigits(half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour)}:${minutes ?? '00'}`;
}

/** Returns minutes. A number without a unit means minutes. */
export function parseInterval(typed: string): number | undefined {
  const [, amount, unit = 'm'] =
    /^(\d+)\s*(m|mins?|minutes?|h|hrs?|hours?|d|days?)?$/.exec(normalize(typed)) ?? [];
  const size = Object.entries(UNIT_MINUTES).find(([name]) => name[0] === unit[0])?.[1] ?? 1;
  const minutes = Number(amount) * size;
  return minutes >= 1 && minutes <= MAX_INTERVAL_MINUTES ? minutes : undefined;
}

/** A time alone means the next time that the clock shows it. */
export function parseDateTime(typed: string, now: number): number | undefined {
  const [, day, rest = ''] = /^(?:(\d{4}-\d\d-\d\d)(?:t|\s+))?(.*)$/.exec(normalize(typed)) ?? [];
  const time = parseTime(rest);
  if (!time) return undefined;
  const wanted = day ?? formatDateTime(now).slice(0, 10);
  const date = new Date(`${wanted}T${time}`);
  // A date such as 30 February would roll over.
  if (!formatDateTime(date.getTime()).startsWith(wanted)) return undefined;
  if (!day && date.getTime() <= now) date.setDate(date.getDate() + 1);
  return date.getTime();
}

/** Accepts a weekday's name, or at least its first three letters. */
export function parseWeekday(typed: string): Weekday | undefined {
  const word = normalize(typed);
  const found = Object.entries(WEEKDAY_NAMES).find(([, name]) => `${name.toLowerCase()}s`.startsWith(word));
  return word.length >= 3 ? (found?.[0] as Weekday | undefined) : undefined;
}

function normalize(typed: string): string {
  return typed.trim().toLowerCase();
}

function twoDigits(value: number): string {
  return String(value).padStart(2, '0');
}
