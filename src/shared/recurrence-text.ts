// Formats recurrences, and parses what people type for them. All times are local.
import { count } from './format';
import type { Recurrence, Weekday } from './schedules';

export const MAX_INTERVAL_MINUTES = 525_600;
const UNIT_MINUTES = { day: 1440, hour: 60, minute: 1 } as const;
/** The spellings of each unit and its length in seconds, in the order in which they are written. */
const TYPED_UNITS = [
  ['w|wks?|weeks?', 604_800],
  ['d|days?', 86_400],
  ['h|hrs?|hours?', 3600],
  ['m|mins?|minutes?', 60],
  ['s|secs?|seconds?', 1],
] as const;
const INTERVAL = new RegExp(
  `^${TYPED_UNITS.map(([names]) => String.raw`(?:(\d+(?:\.\d+)?) ?(?:${names}),? ?(?:and )?)?`).join('')}$`,
);
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d(?::?\d\d)?)?$/;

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
  interval: 'an interval from a minute to a year, such as 15m, 1h30m, 1d or 2w (for months, use cron)',
  dateTime: 'a date and time such as 2030-01-31 09:00, a date, or a time of day',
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
  const text = normalize(typed)
    .replace(/^noon$/, '12')
    .replace(/^midnight$/, '0');
  const [, hours, minutes, half] =
    /^(\d\d?)(?:[:.]([0-5]\d)(?::00)?)? ?(?:([ap])\.? ?m\.?)?$/.exec(text) ?? [];
  const hour = Number(hours);
  if (!(half ? hour >= 1 && hour <= 12 : hour <= 23)) return undefined;
  return `${twoDigits(half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour)}:${minutes ?? '00'}`;
}

/** Returns minutes. A number without a unit means minutes, alone or after hours. */
export function parseInterval(typed: string): number | undefined {
  // Many programs read a capital M as months.
  if (/^[^h]*\d\s*M(?![a-z])/.test(typed.replace(/[A-LN-Z]/g, normalize))) return undefined;
  const text = normalize(typed)
    .replace(/^every /, '')
    .replace(/^(?:an? )?(?=minute$|hour$|day$|week$)/, '1')
    .replace(/^(\d+|.*h ?\d\d?)$/, '$1m');
  const amounts = INTERVAL.exec(text)?.slice(1) ?? [];
  const seconds = TYPED_UNITS.reduce((sum, [, size], index) => sum + Number(amounts[index] ?? 0) * size, 0);
  const minutes = Math.round(seconds) / 60;
  return Number.isInteger(minutes) && minutes >= 1 && minutes <= MAX_INTERVAL_MINUTES ? minutes : undefined;
}

/** A time alone means the next time that the clock shows it, and a date alone the start of that day. */
export function parseDateTime(typed: string, now: number): number | undefined {
  const text = normalize(typed);
  const [, isoDay, isoTime, zone = ''] = ISO_TIME.exec(text) ?? [];
  if (isoDay && isoTime) return toMoment(isoDay, isoTime, zone.replace(/^([+-]\d\d):?(\d\d)?$/, toOffset));
  if (text.startsWith('in ')) {
    const minutes = parseInterval(typed.trim().slice('in '.length));
    return minutes && now + minutes * 60_000;
  }
  const [, day, rest = ''] =
    /^(?:(\d{4}-\d\d-\d\d|today|tomorrow)(?:$|t|,? ))?(?:at )?(.*)$/.exec(text) ?? [];
  const time = day && rest === '' ? '00:00' : parseTime(rest);
  if (!time) return undefined;
  if (day && day !== 'today' && day !== 'tomorrow') return toMoment(day, time);
  const [today, tomorrow] = [0, 1].map((days) => toMoment(dayAfter(now, days), time));
  return day === 'today' || (!day && today !== undefined && today > now) ? today : tomorrow;
}

/** Without a zone the time is local. */
function toMoment(day: string, time: string, zone = ''): number | undefined {
  const at = Date.parse(`${day}T${time}${zone.toUpperCase()}`);
  // A date such as 30 February would roll over.
  return Number.isNaN(at) || !new Date(day).toISOString().startsWith(day) ? undefined : at;
}

function toOffset(_whole: string, hours: string, minutes = '00'): string {
  return `${hours}:${minutes}`;
}

function dayAfter(at: number, days: number): string {
  const date = new Date(at);
  return formatDateTime(date.setDate(date.getDate() + days)).slice(0, 10);
}

/** Accepts a weekday's name, or at least its first three letters. */
export function parseWeekday(typed: string): Weekday | undefined {
  const word = normalize(typed);
  const found = Object.entries(WEEKDAY_NAMES).find(([, name]) => `${name.toLowerCase()}s`.startsWith(word));
  return word.length >= 3 ? (found?.[0] as Weekday | undefined) : undefined;
}

function normalize(typed: string): string {
  return typed.trim().toLowerCase().replace(/\s+/g, ' ');
}

function twoDigits(value: number): string {
  return String(value).padStart(2, '0');
}
