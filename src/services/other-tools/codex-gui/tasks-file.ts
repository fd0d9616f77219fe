// Reads `switch-scheduled-tasks.json`, in which Codex GUI keeps its scheduled tasks.
import * as z from 'zod';
import { EXPECTED_FORMATS, MAX_INTERVAL_MINUTES, parseTime } from '../../../shared/recurrence-text';
import { MAX_NAME_CHARS, MAX_PROMPT_CHARS, SCHEDULE_STATUSES, WEEKDAYS } from '../../../shared/schedules';
import { readJsonFile } from '../../platform/files/json-file';

/** The largest time that a `Date` can hold. */
const MAX_TIME = 8.64e15;

const text = (max: number): z.ZodType<string> =>
  z
    .string('must be text')
    .regex(/\S/, 'must not be empty')
    .refine((value) => [...value].length <= max, `must have at most ${max} characters`);
const wholeNumber = (min: number, max: number, meaning: string): z.ZodType<number> =>
  z.int(`must be ${meaning}`).min(min, `must be ${meaning}`).max(max, `must be ${meaning}`);
const lowerCase = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase() : value;

const moment = wholeNumber(1e11, MAX_TIME, 'a time in milliseconds since 1970');
const timeText = z.string(`must be ${EXPECTED_FORMATS.time}`);
const time = timeText.transform(parseTime).pipe(timeText);
const weekday = wholeNumber(0, 6, 'from 0 for Monday to 6 for Sunday')
  .transform((day) => WEEKDAYS[day])
  .pipe(z.enum(WEEKDAYS));

const SCHEDULE = z.discriminatedUnion(
  'kind',
  [
    z.object({ kind: z.literal('once'), at: moment }),
    z.object({
      kind: z.literal('interval'),
      minutes: wholeNumber(1, MAX_INTERVAL_MINUTES, `a whole number from 1 to ${MAX_INTERVAL_MINUTES}`),
    }),
    z.object({ kind: z.enum(['daily', 'weekdays']), time }),
    z.object({ kind: z.literal('weekly'), time, weekday }),
  ],
  'must be of the kind once, interval, daily, weekdays or weekly',
);

const TASK = z.object(
  {
    id: text(200),
    title: text(MAX_NAME_CHARS),
    prompt: text(MAX_PROMPT_CHARS),
    cwd: z.string('must be text').nullable(),
    schedule: SCHEDULE,
    status: z.preprocess(lowerCase, z.enum(SCHEDULE_STATUSES, 'must be active, paused or completed')),
    nextRunAt: moment.nullish(),
  },
  'must be a task',
);

export type GuiTask = z.infer<typeof TASK>;

/** Throws a `FileError` for the first fault. */
export async function readGuiTasks(path: string): Promise<GuiTask[]> {
  const file = await readJsonFile(path);
  const tasks = file.read(z.array(TASK, 'must be a list of tasks'));
  const repeated = tasks.findIndex(({ id }, index) => tasks.findIndex((other) => other.id === id) < index);
  if (repeated >= 0) throw file.errorAtPath([repeated, 'id'], 'is that of an earlier task');
  return tasks;
}
