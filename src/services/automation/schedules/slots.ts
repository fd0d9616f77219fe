// A slot is a time at which a schedule is due. Only `since` is stored: the slots up to that time are done.
import { Cron } from 'croner';
import { messageOf } from '../../../shared/errors';
import { formatDateTime } from '../../../shared/recurrence-text';
import { WEEKDAYS, type Recurrence } from '../../../shared/schedules';
import { InputError } from '../../platform/input-error';

const MINUTE_MS = 60_000;
/** If the clock goes back by less than this, no slot repeats. If by more, the earlier time is taken to be wrong. */
const MAX_SETBACK_MS = 24 * 60 * MINUTE_MS;

/** The first slot after `since`, if there is one. Throws for a cron expression that is not valid. */
export function nextSlot(when: Recurrence, since: number): number | undefined {
  if (when.kind === 'once') return when.at > since ? when.at : undefined;
  if (when.kind === 'interval') return since + when.minutes * MINUTE_MS;
  return new Cron(toCron(when), { mode: '5-part' }).nextRun(new Date(since))?.getTime();
}

/** Throws if the schedule would never run. */
export function firstSlot(when: Recurrence, now: number): number {
  const slot = when.kind === 'cron' ? firstCronSlot(when.expression, now) : nextSlot(when, now);
  if (slot !== undefined) return slot;
  if (when.kind === 'once') throw new InputError(`${formatDateTime(when.at)} has passed.`);
  throw new InputError('That date never comes.');
}

function firstCronSlot(expression: string, now: number): number | undefined {
  const advice = 'It needs five fields, as in “0 9 * * 1-5”: minute, hour, day, month and weekday.';
  // Croner would take anything with a colon for a date.
  if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4})$/.test(expression))
    throw new InputError(`That is not a cron expression. ${advice}`);
  try {
    return nextSlot({ kind: 'cron', expression }, now);
  } catch (error) {
    throw new InputError(`That is not a cron expression. ${messageOf(error).replace(/^CronPattern: /, '')}`);
  }
}

/** The new `since` when the run due at `slot` starts at `now`. That one run covers every missed slot. */
export function sinceAfterRun(when: Recurrence, slot: number, now: number): number {
  // An interval that starts roughly on time counts from its slot, so that it does not drift.
  return when.kind === 'interval' && now - slot < MINUTE_MS / 2 ? slot : now;
}

/** Resets `since` after the clock was set back, or the schedule would not run until the clock caught up. */
export function clampSince(when: Recurrence, since: number, now: number): number {
  if (when.kind === 'once') return since;
  return since - now > (when.kind === 'interval' ? 0 : MAX_SETBACK_MS) ? now : since;
}

function toCron(when: Exclude<Recurrence, { kind: 'once' | 'interval' }>): string {
  if (when.kind === 'cron') return when.expression;
  const [hour, minute] = when.time.split(':').map(Number);
  if (when.kind === 'weekly') return `${minute} ${hour} * * ${WEEKDAYS.indexOf(when.weekday) + 1}`;
  return `${minute} ${hour} * * ${when.kind === 'daily' ? '*' : '1-5'}`;
}
