import type { MonitorConfig } from '../../../shared/monitors';
import type { ConversationStore } from '../../conversations';
import type { Runs } from '../../gate';
import { Emitter } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import { checkJob, WakeMarkers, withFetchedBranch } from '../jobs';
import { CodexReadiness, createTarget, type AutomationParts } from '../targets';
import { DeliveryWork } from './delivery-work';
import { MonitorDoctor } from './monitor-doctor';
import { MonitorStore } from './monitor-store';
import { MonitorSupervisor, type SupervisorParts } from './monitor-supervisor';
import { Monitors } from './monitors';
import { DEFAULT_RATE_LIMITS, type RateLimits } from './rate-limits';
import { AGMSG_REPLY_TOOL, agmsgReplyTool } from './sources/agmsg/reply-tool';
import { createSource } from './sources/create-source';
import type { HostEnvironment } from './sources/monitor-source';
import { Spool } from './sources/spool';

export interface MonitorsFeatureParts extends AutomationParts, HostEnvironment {
  readonly conversationStore: ConversationStore;
  readonly runs: Runs;
  readonly limits?: Partial<RateLimits>;
  readonly maskSecrets: (text: string) => string;
}

export interface MonitorsFeature {
  readonly monitors: Monitors;
  dispose(): Promise<void>;
}

export function createMonitors(services: MonitorsFeatureParts): MonitorsFeature {
  const { label, data, database, codex, conversations, conversationStore, env, userHome } = services;
  const { leases, peers, jobs, log } = services;
  const { home } = codex;
  const store = new MonitorStore(database, home);
  const changed = new Emitter<string>();
  const readiness = new CodexReadiness(codex);

  const onMonitorChange = (id: string): Promise<void> => {
    changed.fire(id);
    return supervisor.sync(id);
  };
  const shared: SupervisorParts = {
    store,
    leases,
    peers,
    jobs,
    deliveryWork: new DeliveryWork(jobs, conversations, services.servers),
    workChanges: [
      jobs.onChange,
      services.runs.onChange,
      (listener: (id: string) => void) => conversations.onSummaryChange(({ id }) => listener(id)),
    ],
    readiness,
    log,
    limits: { ...DEFAULT_RATE_LIMITS, ...services.limits },
    maskSecrets: services.maskSecrets,
    notify: (monitorId) =>
      Promise.all([onMonitorChange(monitorId), peers.notifyAll({ type: 'monitorChanged', monitorId })]),
    createSource: (monitorId, { source, folder }) =>
      createSource(source, { monitorId, folder, env, userHome, data, database }),
    createTarget: (id, config) =>
      createTarget({ ...config, id, tools: toolsFor(config) }, services, readiness),
  };
  const supervisor = new MonitorSupervisor(shared);

  async function prepareTarget(config: MonitorConfig): Promise<MonitorConfig['target']> {
    const { target, folder } = config;
    if (target.kind === 'conversation') prepareConversation(target.conversationId, config);
    if (target.kind !== 'work') return target;
    await checkJob(target.work, folder, services.git);
    return { ...target, work: await withFetchedBranch(target.work, folder, services.git) };
  }

  function prepareConversation(conversationId: string, config: MonitorConfig): void {
    const conversation = conversations.get(conversationId);
    if (!conversation) throw new InputError(`There is no conversation with the id ${conversationId}.`);
    // A blank conversation has no row until it is configured, and other processes must find it.
    if (!conversationStore.get(conversation.id)) conversation.configure(conversation.state.settings);
    const record = conversationStore.get(conversation.id);
    if (record && !record.threadId)
      conversationStore.update(record, { tools: [...new Set([...record.tools, ...toolsFor(config)])] });
  }

  function findMonitorsFor(conversationId: string): MonitorConfig[] {
    const isSame = (each: { conversationId?: string }): boolean => each.conversationId === conversationId;
    return store
      .all()
      .filter(({ id, saved }) => saved || supervisor.has(id))
      .filter(({ id, config: { target } }) =>
        target.kind === 'conversation'
          ? isSame(target)
          : [...jobs.listOpen(id), ...store.deliveries(id)].some(isSame),
      )
      .map(({ config }) => config);
  }

  conversations.tools.register(agmsgReplyTool(findMonitorsFor, { env, userHome }));
  // An exited peer's monitors are unattended until a standby takes over, so refresh their state.
  peers.onPeerExit(() => store.all().forEach(({ id }) => changed.fire(id)));

  const monitors = new Monitors({
    ...shared,
    home,
    label,
    supervisor,
    prepareTarget,
    doctor: new MonitorDoctor({ ...shared, conversationStore }),
    wakeMarkers: new WakeMarkers(data.path),
    onChange: changed.event,
    spool: (monitorId, events) => database.writeOrDefer(() => new Spool(database, monitorId).add(events)),
    async wake(monitorId) {
      supervisor.wake(monitorId);
      await peers.notifyAll({ type: 'monitorFed', monitorId });
    },
    clearSpool: (monitorId) => new Spool(database, monitorId).clear(),
  });
  peers.on('monitorFed', ({ monitorId }) => supervisor.wake(monitorId));
  peers.on('monitorChanged', ({ monitorId }) => onMonitorChange(monitorId));
  return { monitors, dispose: () => supervisor.dispose() };
}

function toolsFor({ source }: MonitorConfig): string[] {
  return source.kind === 'agmsg' && source.replies ? [AGMSG_REPLY_TOOL] : [];
}
