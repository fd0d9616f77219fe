import { WakeMarkers } from '../jobs';
import { CodexReadiness, createTarget, type AutomationParts } from '../targets';
import { checkSchedule } from './check-schedule';
import { ScheduleRepository } from './schedule-repository';
import { ScheduleRunner, type CreateTarget } from './schedule-runner';
import { ScheduleStore } from './schedule-store';
import { Scheduler } from './scheduler';
import { Schedules } from './schedules';

export interface SchedulesFeature {
  readonly schedules: Schedules;
  readonly repository: ScheduleRepository;
  dispose(): Promise<void>;
}

export function createSchedules(services: AutomationParts): SchedulesFeature {
  const { label, data, database, codex, git, jobs, leases, peers, log } = services;
  const { home } = codex;
  const lease = `schedules:${home}`;
  const store = new ScheduleStore(database, home);
  const repository = new ScheduleRepository(store, new WakeMarkers(data.path), peers, home);
  const readiness = new CodexReadiness(codex);
  const targetFor: CreateTarget = (owner) => createTarget(owner, services, readiness);
  const runner = new ScheduleRunner(repository, jobs, targetFor, leases, log);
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
