import type { Runs } from '../../gate';
import { WakeMarkers } from '../jobs';
import { CodexReadiness, createTarget, type AutomationParts } from '../targets';
import { checkSchedule } from './check-schedule';
import { Heartbeats, type CreateTarget } from './heartbeats';
import { RunFollower } from './run-follower';
import { ScheduleRepository } from './schedule-repository';
import { ScheduleRunner } from './schedule-runner';
import { ScheduleStore } from './schedule-store';
import { Scheduler } from './scheduler';
import { Schedules } from './schedules';

export interface SchedulesFeature {
  readonly schedules: Schedules;
  readonly repository: ScheduleRepository;
  dispose(): Promise<void>;
}

export function createSchedules(services: AutomationParts & { readonly runs: Runs }): SchedulesFeature {
  const { label, data, database, codex, git, jobs, leases, peers, log } = services;
  const { home } = codex;
  const lease = `schedules:${home}`;
  const store = new ScheduleStore(database, home);
  const repository = new ScheduleRepository(store, new WakeMarkers(data.path), peers, home);
  const readiness = new CodexReadiness(codex);
  const targetFor: CreateTarget = (owner) => createTarget(owner, services, readiness);
  const heartbeats = new Heartbeats(targetFor, services.conversations, services.servers);
  const follower = new RunFollower(repository, services.runs, jobs);
  const runner = new ScheduleRunner(repository, jobs, heartbeats, leases, log);
  const blockedReason = async (): Promise<string | undefined> => (await readiness.settled()).reason;
  const scheduler = new Scheduler({ repository, runner, leases, lease, log, blockedReason });

  peers.on('schedulesChanged', (message) => message.home === home && repository.onPeerChange());
  peers.onPeerExit(() => repository.onPeerChange());
  repository.onChange(() => scheduler.refresh());
  // What this misses is caught up on when the schedules are next read.
  const following = services.runs.onChange((runId) => void follower.follow(runId).catch(() => undefined));
  const continuing = services.conversations.onSummaryChange((each) => follower.followConversation(each));
  codex.setup.onChange(({ ready }) => ready && scheduler.refresh());

  const schedules = new Schedules({
    repository,
    scheduler,
    runner,
    follower,
    check: (config) => checkSchedule(config, git, services.conversations),
    ownerLabel: async () =>
      (await leases.otherOwner(lease))?.label ?? ((await leases.isOwned(lease)) ? label : undefined),
  });
  return {
    schedules,
    repository,
    dispose() {
      following.dispose();
      continuing.dispose();
      scheduler.dispose();
      runner.dispose();
      return repository.dispose();
    },
  };
}
