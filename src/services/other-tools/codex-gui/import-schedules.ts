import { createHash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { ScheduleRepository } from '../../automation/schedules';
import { readGuiTasks, type GuiTask } from './tasks-file';

const MISSED = 'Its scheduled time has passed without a run. Run it by hand, or give it another time.';

export interface ImportedSchedule {
  readonly id: string;
  readonly name: string;
  /** `known` means that an earlier import added the task, and it is left unchanged. */
  readonly outcome: 'added' | 'known';
  readonly note?: string;
}

export interface ScheduleDestination {
  readonly schedules: Pick<ScheduleRepository, 'write'>;
  readonly home: string;
  /** A task without a folder gets one in here. */
  readonly scratch: string;
}

/** Imports the tasks, all or none. Runs that were missed in Codex GUI are not made up for. */
export async function importGuiSchedules(
  file: string,
  { schedules, home, scratch }: ScheduleDestination,
  paused: boolean,
): Promise<ImportedSchedule[]> {
  const tasks = await readGuiTasks(file);
  return schedules.write((store) =>
    tasks.map((task) => {
      const id = createHash('sha256').update(`${home}\0${task.id}`).digest('hex').slice(0, 8);
      const name = task.title.trim();
      if (store.get(id)) return { id, name, outcome: 'known' };
      const folder = task.cwd?.trim() ? task.cwd : join(scratch, `schedule-${id}`);
      if (!task.cwd?.trim()) mkdirSync(folder, { recursive: true });
      const folderExists = isAbsolute(folder) && existsSync(folder);
      store.put({
        id,
        name,
        folder,
        prompt: task.prompt,
        when: task.schedule,
        since: initialSince(task, Date.now()),
        target: { kind: 'work', work: { access: 'default' } },
        paused: paused || !folderExists || (task.status !== 'active' && !isCompleted(task)),
      });
      const folderNote = folderExists ? undefined : `It is paused, because there is no folder at ${folder}.`;
      return { id, name, outcome: 'added', note: isMissed(task) ? MISSED : folderNote };
    }),
  );
}

function isCompleted({ schedule, status }: GuiTask): boolean {
  return schedule.kind === 'once' && status === 'completed';
}

function isMissed({ schedule, status }: GuiTask): boolean {
  return schedule.kind === 'once' && status !== 'completed' && schedule.at <= Date.now();
}

function initialSince({ schedule, status, nextRunAt }: GuiTask, now: number): number {
  if (schedule.kind === 'once' && status === 'completed') return schedule.at;
  if (schedule.kind !== 'interval' || !nextRunAt || nextRunAt <= now) return now;
  return Math.min(now, nextRunAt - schedule.minutes * 60_000);
}
