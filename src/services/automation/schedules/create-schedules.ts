import type { Codex } from '../../codex/setup';
import type { Database } from '../../platform/database/database';
import type { DataFolder } from '../../platform/files/data-folder';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import type { Peers } from '../../platform/peers/peers';
import { WakeMarkers } from '../jobs';
import { CodexReadiness, createTarget, type TargetServices } from '../targets';
import { checkSchedule } from './check-schedule';
import { ScheduleRepository } from './schedule-repository';
import { ScheduleRunner } from './schedule-runner';
import { ScheduleStore } from './schedule-store';
import { Scheduler } from './scheduler';
import { Schedules } from './schedules';

export interface SchedulesFeatureParts extends TargetServices {
  readonly label: string;
  readonly data: DataFolder;
  readonly database: Database;
  readonly codex: Codex;
  readonly leases: Leases;
  readonly peers: Peers;
  readonly log: Log;
}

export interface SchedulesFeature {
  readonly schedules: Schedules;
  readonly repository: ScheduleRepository;
  dispose(): Promise<void>;
}

export function createSchedules(services: SchedulesFeatureParts): SchedulesFeature {
  const { label, data, database, codex, git, jobs, leases, peers, log } = services;
  const { home } = codex;
  const lease = `schedules:${home}`;
  const repository = new ScheduleRepository(
    new ScheduleStore(database, home),
    new WakeMarkers(data.path),
    peers,
    home,
  );
  const readiness = new CodexReadiness(codex);
  const runner = new ScheduleRunner(
    repository,
    jobs,
    (owner) => createTarget(owner, services, readiness),
    leases,
    log,
  );
  const blockedReason = async (): Promise<string | undefined> => (await readiness.settled()).reason;
  const scheduler = new Scheduler({ repository, runner, leases, lease, log, blockedReason });

  peers.on('schedulesChanged', (message) => message.home === home && repository.onPeerChange());
  peers.onPeerExit(() => repository.onPeerChange());
  repository.onChange(() => scheduler.refresh());
  codex.setup.onChange(({ ready }) => ready && scheduler.refresh());

  const schedules = new Schedules({
    repository,
    scheduler,
    runner,
    check: (config) => checkSchedule(config, git, services.conversations),
    ownerLabel: async () =>
      (await leases.otherOwner(lease))?.label ?? ((await leases.isOwned(lease)) ? label : undefined),
  });
  return {
    schedules,
    repository,
    dispose() {
      scheduler.dispose();
      runner.dispose();
      return repository.dispose();
    },
  };
}
