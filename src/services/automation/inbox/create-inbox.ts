import type { Monitor } from '../../../shared/monitors';
import type { Approvals, Projects } from '../../conversations';
import type { Runs } from '../../gate';
import type { FromPlatform } from '../../platform/platform';
import type { Worktrees } from '../../worktrees';
import type { Attempts } from '../attempts';
import type { JobQueue } from '../jobs';
import type { Monitors } from '../monitors';
import type { Schedules } from '../schedules';
import { Inbox } from './inbox';
import type { InboxState } from './inbox-items';
import { InboxMarkers } from './inbox-markers';
import { InboxNotifier, type NotifierParts } from './inbox-notifier';
import { InboxStore } from './inbox-store';
import { NotifyUrlFile } from './notify-url';

export interface InboxSources {
  readonly approvals: Approvals;
  readonly runs: Runs;
  readonly attempts: Attempts;
  readonly jobs: JobQueue;
  readonly monitors: Monitors;
  readonly schedules: Schedules;
  readonly worktrees: Worktrees;
  readonly projects: Projects;
}

type Parts = FromPlatform<'data' | 'database' | 'peers' | 'leases' | 'log'> &
  Pick<NotifierParts, 'proxyEnv' | 'maskSecrets'> & { readonly home: string };

export function createInbox(parts: Parts, sources: InboxSources): Inbox {
  const { data, database, peers, home } = parts;
  const store = new InboxStore(database, home);
  const notifier = new InboxNotifier({ ...parts, store, url: new NotifyUrlFile(data) });
  const markers = new InboxMarkers(data);
  const inbox = new Inbox({ ...parts, store, notifier, markers, readState: () => readState(sources) });

  const { approvals, runs, attempts, jobs, monitors, schedules, worktrees } = sources;
  const invalidate = (): void => inbox.invalidate();
  for (const source of [approvals, runs, attempts, jobs, monitors, schedules, worktrees])
    source.onChange(invalidate);
  peers.onPeerExit(invalidate);
  peers.on('inboxChanged', invalidate);
  return inbox;
}

async function readState(sources: InboxSources): Promise<InboxState> {
  const { jobs, projects } = sources;
  const [approvals, runs, groups, monitors, schedules] = await Promise.all([
    sources.approvals.list(),
    sources.runs.listWaiting(),
    sources.attempts.listWaiting(),
    sources.monitors.list(),
    sources.schedules.list(),
  ]);
  const worktrees = jobs.listChangedWorktrees().map((changed) => {
    const { outcome, isKept } = jobs.get(changed.jobId) ?? {};
    return { ...changed, isUnfinished: outcome?.status !== 'done' && !isKept };
  });
  const needsDeliveries = ({ id, failed, retrying }: Monitor): boolean =>
    failed + retrying > 0 || worktrees.some(({ owner, isUnfinished }) => owner === id && isUnfinished);
  const openJobs = await Promise.all(
    [...monitors, ...schedules].flatMap(({ id, owner }) =>
      // A paused monitor has no owner, but its jobs go on.
      jobs.listOpen(id).map(async (job) => ({ ...job, isCutOff: !owner && !(await jobs.isRunning(job.id)) })),
    ),
  );
  return {
    approvals,
    runs,
    groups,
    schedules,
    worktrees,
    monitors: monitors.map((monitor) => ({
      ...monitor,
      deliveries: needsDeliveries(monitor) ? sources.monitors.deliveries(monitor.id) : [],
    })),
    openJobs,
    locate: (folder) => ({
      folder: projects.worktreeOf(folder)?.origin ?? folder,
      project: projects.nameOf(folder),
    }),
  };
}
