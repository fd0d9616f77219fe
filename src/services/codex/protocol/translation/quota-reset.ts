import type { TurnFailure } from '../../../../shared/transcript';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
/** "3:05 PM" on the day of the failure, and otherwise "Jan 2nd, 2027 3:05 PM". */
const RESET_TIME = /try again at (?:(\w{3}) (\d{1,2})\w\w, (\d{4}) )?(\d{1,2}):(\d\d) ([AP])M/i;

/**
 * Codex gives one error code to a plan's quota, a spend cap and an empty balance. Only its message says which will
 * reset, and when: in local time, to the minute.
 */
export function parseQuotaReset(message: string, failedAt: number): TurnFailure['reset'] {
  if (!/try again (at|later)/i.test(message)) return undefined;
  const [, month, day, year, hour, minute, half] = RESET_TIME.exec(message) ?? [];
  if (!half || (month && !MONTHS.includes(month))) return {};
  const date = month ? new Date(Number(year), MONTHS.indexOf(month), Number(day)) : new Date(failedAt);
  return { at: date.setHours((Number(hour) % 12) + (half === 'P' ? 12 : 0), Number(minute), 0, 0) };
}
