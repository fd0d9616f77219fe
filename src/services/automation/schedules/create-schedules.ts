import type { DataFolder } from '../../platform/files/data-folder';
import { Duties } from '../jobs/duties';
import type { Log } from '../../platform/log';
import { Readiness } from '../targets/readiness';
import { createTarget, type TargetServices } from '../targets/create-target';
import type { Peers } from '../../platform/peers/peers';
import type { Codex } from '../../codex/setup/create-codex';
import type { Database } from '../../platform/database/database';
import type { Leases } from '../../platform/peers/leases';
import { ScheduleStore } from './schedule-store';
import { checkSchedule } from './check';
import { guiTasksFile } from './codex-gui';
import { Importer } from './importer';
import { Runner } from './runner';
import { Schedules } from './schedules';
import { Timekeeper } from './timekeeper';
import { Timetable } from './timetable';

export interface SchedulingServices extends TargetServices {
  readonly label: string;
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  readonly data: DataFolder;
  readonly database: Database;
  readonly codex: Codex;
  readonly leases: Leases;
  readonly peers: Peers;
  readonly log: Log;
}

export interface Scheduling {
  readonly schedules: Schedules;
  hear(): void;
  dispose(): Promise<void>;
}

export function createSchedules(services: SchedulingServices): Scheduling {
  const { label, env, userHome, data, database, codex, git, work, leases, peers, log } = services;
  const { home } = codex;
  const lease = `schedules:${home}`;
  const timetable = new Timetable(new ScheduleStore(database, home), new Duties(data.path), peers, home);
  const readiness = new Readiness(codex);
  const runner = new Runner(
    timetable,
    work,
    (owner) => createTarget(owner, services, readiness),
    leases,
    log,
  );
  const obstacle = async (): Promise<string | undefined> => (await readiness.settled()).reason;
  const timekeeper = new Timekeeper({ timetable, runner, leases, lease, log, obstacle });

  peers.onGone(() => timetable.hear());
  timetable.onChange(() => timekeeper.look());
  codex.setup.onChange(({ ready }) => ready && timekeeper.look());

  const schedules = new Schedules({
    timetable,
    timekeeper,
    runner,
    importer: new Importer(timetable, home, data.scratch, guiTasksFile(env, userHome)),
    check: (config) => checkSchedule(config, git, services.conversations),
    ownerLabel: async () =>
      (await leases.otherHolder(lease))?.label ?? ((await leases.isHeld(lease)) ? label : undefined),
  });
  return {
    schedules,
    hear: () => timetable.hear(),
    dispose() {
      timekeeper.dispose();
      runner.dispose();
      return timetable.dispose();
    },
  };
}
