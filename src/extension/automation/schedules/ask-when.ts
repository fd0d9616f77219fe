import type { Schedules } from '../../../services/automation/schedules/schedules';
import { messageOf } from '../../../shared/errors';
import {
  EXPECTED,
  formatInterval,
  formatMoment,
  parseInterval,
  parseMoment,
  parseTime,
  WEEKDAY_NAMES,
} from '../../../shared/recurrence-text';
import { WEEKDAYS, type Recurrence } from '../../../shared/schedules';
import { given, type Questions } from '../../ui/questions';

type Answer = Promise<Recurrence | undefined>;

/** The answers are prefilled from `old`. */
export function askWhen(ask: Questions, schedules: Schedules, old?: Recurrence): Answer {
  async function typed(
    expected: string,
    value: string,
    read: (text: string) => Recurrence | undefined,
  ): Answer {
    const prompt = `Give ${expected}.`;
    const validate = (text: string): string | undefined => {
      const when = read(text);
      try {
        return when ? void schedules.firstRun(when) : prompt;
      } catch (error) {
        return messageOf(error);
      }
    };
    return given(await ask.text({ prompt, value, validate }), read);
  }
  const atTime = (build: (time: string) => Recurrence): Answer =>
    typed(EXPECTED.time, old && 'time' in old ? old.time : '09:00', (text) => given(parseTime(text), build));
  const days = WEEKDAYS.map((weekday) => ({
    label: WEEKDAY_NAMES[weekday],
    choose: () => atTime((time) => ({ kind: 'weekly', weekday, time })),
  }));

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
        typed(EXPECTED.interval, formatInterval(old?.kind === 'interval' ? old.minutes : 60), (text) =>
          given(parseInterval(text), (minutes) => ({ kind: 'interval', minutes })),
        ),
    },
    {
      label: 'Once',
      choose: () =>
        typed(EXPECTED.moment, formatMoment(old?.kind === 'once' ? old.at : Date.now() + 3_600_000), (text) =>
          given(parseMoment(text, Date.now()), (at) => ({ kind: 'once', at })),
        ),
    },
    {
      label: 'By a cron expression',
      choose: () =>
        typed(
          'the minute, hour, day, month and weekday',
          old?.kind === 'cron' ? old.expression : '0 9 1 * *',
          (expression) => ({ kind: 'cron', expression }),
        ),
    },
  ]);
}
