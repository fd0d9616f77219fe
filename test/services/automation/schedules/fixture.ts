import { join } from 'node:path';
import type { Services } from '../../../../src/services/create-services';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { ScheduleStore } from '../../../../src/services/automation/schedules/schedule-store';
import type { Schedule } from '../../../../src/shared/schedules';
import { nextEvent } from '../../../support/codex-fixture';

type Window = Pick<Services, 'schedules' | 'codex'>;

export async function waitForSchedule(
  { schedules }: Window,
  id: string,
  predicate: (schedule: Schedule) => unknown,
) {
  for (;;) {
    const changed = nextEvent(schedules.onChange);
    const schedule = await schedules.get(id);
    if (predicate(schedule)) return schedule;
    await changed;
  }
}

/** Waits until that many runs have ended, and returns the last. */
export async function waitForRuns(window: Window, id: string, count = 1) {
  const ended = () => window.schedules.history(id).filter(({ status }) => status !== 'running');
  await waitForSchedule(window, id, () => ended().length >= count);
  return ended()[0]!;
}

/** Leaves a schedule as it would be after the machine had slept for that long. */
export function simulateSleep(
  { schedules, codex }: Window,
  dataFolder: string,
  id: string,
  minutes: number,
): void {
  const database = openDatabase(join(dataFolder, 'wheelhouse.db'), MIGRATIONS);
  new ScheduleStore(database, codex.home).update(id, { since: Date.now() - minutes * 60_000 });
  database.close();
  // This changes nothing, but makes every process refresh now instead of at its next tick.
  schedules.setPaused(id, false);
}
