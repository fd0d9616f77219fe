import type { Schedules } from '../../../services/automation/schedules';
import { messageOf } from '../../../shared/errors';
import {
  EXPECTED_FORMATS,
  formatDateTime,
  formatInterval,
  parseDateTime,
  parseInterval,
  parseTime,
  WEEKDAY_NAMES,
} from '../../../shared/recurrence-text';
import { WEEKDAYS, type Recurrence } from '../../../shared/schedules';
import { ifSet, type Wizard } from '../../ui/wizard';

type Answer = Promise<Recurrence | undefined>;

/** The answers are prefilled from `old`. */
export function askRecurrence(ask: Wizard, schedules: Schedules, old?: Recurrence): Answer {
  async function input(
    expected: string,
    value: string,
    parse: (text: string) => Recurrence | undefined,
  ): Answer {
    const prompt = `Give ${expected}.`;
    const validate = (text: string): string | undefined => {
      const when = parse(text);
      try {
        return when ? void schedules.firstRun(when) : prompt;
      } catch (error) {
        return messageOf(error);
      }
    };
    return ifSet(await ask.text({ prompt, value, validate }), parse);
  }
  const atTime = (build: (time: string) => Recurrence): Answer =>
    input(EXPECTED_FORMATS.time, old && 'time' in old ? old.time : '09:00', (text) =>
      ifSet(parseTime(text), build),
    );
  const days = WEEKDAYS.map((weekday) => ({
    label: WEEKDAY_NAMES[weekday],
    choose: () => atTime((time) => ({ kind: 'weekly', weekday, time })),
  }));
  const interval = formatInterval(old?.kind === 'interval' ? old.minutes : 60);
  const cron = old?.kind === 'cron' ? old.expression : '0 9 1 * *';

  return ask.pick<Recurrence>('When should it run?', [
    { label: 'Daily', choose: () => atTime((time) => ({ kind: 'daily', time })) },
    {
      label: 'Weekdays',
      description: 'Monday to Friday',
      choose: () => atTime((time) => ({ kind: 'weekdays', time })),
    },
    { label: 'Weekly', choose: () => ask.pick('On which day?', days) },
    {
      label: 'At an interval',
      choose: () =>
        input(EXPECTED_FORMATS.interval, interval, (text) =>
          ifSet(parseInterval(text), (minutes) => ({ kind: 'interval', minutes })),
        ),
    },
    {
      label: 'Once',
      choose: () =>
        input(
          EXPECTED_FORMATS.dateTime,
          formatDateTime(old?.kind === 'once' ? old.at : Date.now() + 3_600_000),
          (text) => ifSet(parseDateTime(text, Date.now()), (at) => ({ kind: 'once', at })),
        ),
    },
    {
      label: 'By a cron expression',
      choose: () =>
        input('the minute, hour, day, month and weekday', cron, (expression) => ({
          kind: 'cron',
          expression,
        })),
    },
  ]);
}
