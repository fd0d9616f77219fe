// When a schedule is due. All that is stored is `since`: the slots up to then are dealt with.
import { Cron } from 'croner';
import { WEEKDAYS, type Recurrence } from '../../../shared/schedules';

const MINUTE_MS = 60_000;
/** A clock that goes back by less repeats no slot. One that goes back by more had been wrong. */
const MAX_SETBACK_MS = 24 * 60 * MINUTE_MS;

/** The first slot after `since`, if there is one. Throws for a cron expression that is not valid. */
export function nextSlot(when: Recurrence, since: number): number | undefined {
  if (when.kind === 'once') return when.at > since ? when.at : undefined;
  if (when.kind === 'interval') return since + when.minutes * MINUTE_MS;
  return new Cron(cronOf(when), { mode: '5-part' }).nextRun(new Date(since))?.getTime();
}

/** `since` after a run that was due at `slot` starts now. It stands for every slot that was missed. */
export function sinceAfterRun(when: Recurrence, slot: number, now: number): number {
  // An interval that is about on time keeps its beat.
  return when.kind === 'interval' && now - slot < MINUTE_MS / 2 ? slot : now;
}

/** Keeps a clock that was set back from silencing the schedule until it has caught up. */
export function sinceByClock(when: Recurrence, since: number, now: number): number {
  if (when.kind === 'once') return since;
  return since - now > (when.kind === 'interval' ? 0 : MAX_SETBACK_MS) ? now : since;
}

function cronOf(when: Exclude<Recurrence, { kind: 'once' | 'interval' }>): string {
  if (when.kind === 'cron') return when.expression;
  const [hour, minute] = when.time.split(':').map(Number);
  if (when.kind === 'weekly') return `${minute} ${hour} * * ${WEEKDAYS.indexOf(when.weekday) + 1}`;
  return `${minute} ${hour} * * ${when.kind === 'daily' ? '*' : '1-5'}`;
}
