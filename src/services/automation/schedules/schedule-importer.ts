import { createHash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { readGuiTasks, type GuiTask } from './gui-tasks';
import type { ScheduleRepository } from './schedule-repository';
import type { ScheduleRecord } from './schedule-store';

const MISSED = 'Its scheduled time has passed without a run. Run it by hand, or give it another time.';

export interface ImportedSchedule {
  readonly id: string;
  readonly name: string;
  /** `known` means that an earlier import added the task, and it is left unchanged. */
  readonly outcome: 'added' | 'known';
  readonly note?: string;
}

/** Imports Codex GUI's tasks, all or none. Runs that were missed there are not made up for. */
export class ScheduleImporter {
  constructor(
    private readonly repository: ScheduleRepository,
    private readonly home: string,
    private readonly scratch: string,
    readonly defaultFile: string,
  ) {}

  async import(path: string, { paused = false } = {}): Promise<ImportedSchedule[]> {
    const tasks = await readGuiTasks(path);
    return this.repository.write((store) =>
      tasks.map((task) => {
        const id = createHash('sha256').update(`${this.home}\0${task.id}`).digest('hex').slice(0, 8);
        const name = task.title.trim();
        if (store.get(id)) return { id, name, outcome: 'known' };
        const folder = task.cwd?.trim() ? task.cwd : this.scratchFolder(id);
        const folderExists = isAbsolute(folder) && existsSync(folder);
        const record: ScheduleRecord = {
          id,
          name,
          folder,
          prompt: task.prompt,
          when: task.schedule,
          since: initialSince(task, Date.now()),
          target: { kind: 'work', work: { access: 'default' } },
          paused: paused || !folderExists || (task.status !== 'active' && !isCompleted(task)),
        };
        store.put(record);
        const missingFolderNote = folderExists
          ? undefined
          : `It is paused, because there is no folder at ${folder}.`;
        return { id, name, outcome: 'added', note: isMissed(task) ? MISSED : missingFolderNote };
      }),
    );
  }

  private scratchFolder(id: string): string {
    const folder = join(this.scratch, `schedule-${id}`);
    mkdirSync(folder, { recursive: true });
    return folder;
  }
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
