import type { MonitorConfig } from '../../../shared/monitors';
import type { DataFolder } from '../../platform/files/data-folder';
import { Duties } from '../jobs/duties';
import { Emitter } from '../../platform/events';
import type { Runs } from '../../gate/api';
import { InputError } from '../../platform/input-error';
import type { Log } from '../../platform/log';
import type { MonitorMessage } from '../../platform/peers/messages';
import type { Peers } from '../../platform/peers/peers';
import type { Codex } from '../../codex/setup/create-codex';
import type { ConversationStore } from '../../conversations/conversation-store';
import type { Database } from '../../platform/database/database';
import type { Leases } from '../../platform/peers/leases';
import { MonitorStore } from './monitor-store';
import { Spool } from './sources/spool';
import { checkWork } from '../jobs/check-work';
import type { Monitors } from './api';
import { Attendance, type AttendanceServices } from './attendance';
import { DeliveryWork } from './delivery-work';
import { Doctor } from './doctor';
import { MonitorService } from './monitor-service';
import { PACE, type Pace } from './pace';
import { Readiness } from '../targets/readiness';
import { AGMSG_REPLY_TOOL, agmsgReplyTool } from './sources/agmsg/reply-tool';
import { createSource } from './sources/create-source';
import type { Surroundings } from './sources/source';
import { createTarget, type TargetServices } from '../targets/create-target';

export interface MonitoringServices extends Surroundings, TargetServices {
  readonly label: string;
  readonly data: DataFolder;
  readonly database: Database;
  readonly codex: Codex;
  readonly conversationStore: ConversationStore;
  readonly runs: Runs;
  readonly leases: Leases;
  readonly peers: Peers;
  readonly log: Log;
  readonly pace?: Partial<Pace>;
  readonly maskSecrets: (text: string) => string;
}

export interface Monitoring {
  readonly monitors: Monitors;
  answerPeer(message: MonitorMessage): Promise<void>;
  dispose(): Promise<void>;
}

export function createMonitors(services: MonitoringServices): Monitoring {
  const { label, data, database, codex, conversations, conversationStore, env, userHome } = services;
  const { leases, peers, work, log } = services;
  const { home } = codex;
  const store = new MonitorStore(database, home);
  const changed = new Emitter<string>();
  const readiness = new Readiness(codex);

  const hear = (id: string): Promise<void> => {
    changed.fire(id);
    return attendance.follow(id);
  };
  const shared: AttendanceServices = {
    store,
    leases,
    peers,
    work,
    deliveryWork: new DeliveryWork(work, conversations, services.servers),
    workChanges: [
      work.onChange,
      services.runs.onChange,
      (listener: (id: string) => void) => conversations.onSummaryChange(({ id }) => listener(id)),
    ],
    readiness,
    log,
    pace: { ...PACE, ...services.pace },
    maskSecrets: services.maskSecrets,
    announce: (monitorId) =>
      Promise.all([hear(monitorId), peers.tellAll({ type: 'monitorChanged', monitorId })]),
    sourceOf: (monitorId, { source, folder }) =>
      createSource(source, { monitorId, folder, env, userHome, data, database }),
    targetOf: (id, config) => createTarget({ ...config, id, tools: toolsOf(config) }, services, readiness),
  };
  const attendance = new Attendance(shared);

  async function prepareTarget(config: MonitorConfig): Promise<void> {
    if (config.target.kind === 'work') await checkWork(config.target.work, config.folder, services.git);
    if (config.target.kind !== 'conversation') return;
    const conversation = conversations.get(config.target.conversationId);
    if (!conversation)
      throw new InputError(`There is no conversation with the id ${config.target.conversationId}.`);
    // A blank conversation has no row until it is configured, and other processes must find it.
    if (!conversationStore.get(conversation.id)) conversation.configure(conversation.state.settings);
    const record = conversationStore.get(conversation.id);
    if (record && !record.threadId)
      conversationStore.update(record, { tools: [...new Set([...record.tools, ...toolsOf(config)])] });
  }

  function monitorsOf(conversationId: string): MonitorConfig[] {
    const isIt = (each: { conversationId?: string }): boolean => each.conversationId === conversationId;
    return store
      .all()
      .filter(({ id, saved }) => saved || attendance.has(id))
      .filter(({ id, config: { target } }) =>
        target.kind === 'conversation'
          ? isIt(target)
          : [...work.open(id), ...store.deliveries(id)].some(isIt),
      )
      .map(({ config }) => config);
  }

  conversations.tools.register(agmsgReplyTool(monitorsOf, { env, userHome }));
  // An exited peer's monitors are unattended until a standby takes over, so refresh their state.
  peers.onGone(() => store.all().forEach(({ id }) => changed.fire(id)));

  const monitors = new MonitorService({
    ...shared,
    home,
    label,
    attendance,
    prepareTarget,
    doctor: new Doctor({ ...shared, conversationStore }),
    duties: new Duties(data.path),
    onChange: changed.event,
    spool: (monitorId, events) => database.eventually(() => new Spool(database, monitorId).add(events)),
    async wake(monitorId) {
      attendance.wake(monitorId);
      await peers.tellAll({ type: 'monitorFed', monitorId });
    },
    clearSpool: (monitorId) => new Spool(database, monitorId).clear(),
  });
  return {
    monitors,
    async answerPeer({ type, monitorId }) {
      if (type === 'monitorFed') attendance.wake(monitorId);
      else await hear(monitorId);
    },
    dispose: () => attendance.dispose(),
  };
}

function toolsOf({ source }: MonitorConfig): string[] {
  return source.kind === 'agmsg' && source.replies ? [AGMSG_REPLY_TOOL] : [];
}
