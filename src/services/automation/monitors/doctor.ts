import { messageOf } from '../../../shared/errors';
import { count } from '../../../shared/format';
import { describeFailed, describeRetrying } from '../../../shared/monitor-text';
import type { Monitor, MonitorConfig, MonitorFinding } from '../../../shared/monitors';
import type { ConversationStore } from '../../conversations/conversation-store';
import type { MonitorStore } from './monitor-store';
import type { DryRun } from './api';
import type { Ends } from './attendance';
import { streamOf } from './config';
import { MAX_BACKLOG } from './courier';
import { MAX_PARCEL_EVENTS, withinLimits } from './parcels';
import { needsOurCodex, type Readiness } from '../targets/readiness';
import { AGMSG_REPLY_TOOL } from './sources/agmsg/reply-tool';

export interface DoctorServices extends Ends {
  readonly store: MonitorStore;
  readonly conversationStore: ConversationStore;
  readonly readiness: Readiness;
}

/** Diagnoses a monitor, saved or not, without changing anything. */
export class Doctor {
  constructor(private readonly services: DoctorServices) {}

  async dryRun(id: string, config: MonitorConfig): Promise<DryRun> {
    const [source, target, { findings, events }] = await Promise.all([
      this.services.sourceOf(id, config).diagnose(),
      this.target(id, config),
      this.unread(id, config),
    ]);
    const isNews = ({ status, message }: MonitorFinding): boolean =>
      status !== 'ok' && !findings.some((known) => known.message === message);
    return { findings: [...source.filter(isNews), ...target, ...findings], events };
  }

  /** `monitors` is the current state of every monitor, saved or not. */
  async diagnose(id: string, config: MonitorConfig, monitors: readonly Monitor[]): Promise<MonitorFinding[]> {
    const parts = await Promise.all([
      this.services.sourceOf(id, config).diagnose(),
      this.target(id, config),
      this.unread(id, config).then(({ findings }) => findings),
      this.codex(config),
    ]);
    const self = monitors.find((monitor) => monitor.id === id);
    const findings = [
      ...parts.flat(),
      ...this.replies(config),
      ...workFindings(self),
      ...consumers(id, config, monitors),
    ];
    // The source and the monitor's owner may report the same message. Keep the more severe finding.
    const isRepeat = (finding: MonitorFinding, index: number): boolean =>
      finding.status === 'warn' &&
      findings.some(
        ({ status, message }, at) => message === finding.message && (status === 'error' || at < index),
      );
    return findings.filter((finding, index) => !isRepeat(finding, index));
  }

  private async target(id: string, config: MonitorConfig): Promise<MonitorFinding[]> {
    const target = this.services.targetOf(id, config);
    return target.diagnose().finally(() => target.dispose());
  }

  private async unread(id: string, config: MonitorConfig): Promise<DryRun> {
    const source = this.services.sourceOf(id, config);
    const record = this.services.store.get(id);
    const stored = record && streamOf(record.config) === streamOf(config) ? record.cursor : undefined;
    try {
      const cursor = stored ?? (await source.firstCursor());
      const { events, fault } = await source.read(cursor, MAX_BACKLOG);
      const message = `${events.length === MAX_BACKLOG ? 'At least ' : ''}${count(events.length, 'event')} to deliver.`;
      return {
        findings: [
          { area: 'state', status: 'ok', message, facts: { key: id, cursor } },
          ...(fault ? [{ area: 'input', status: 'warn', message: fault } as const] : []),
        ],
        events: events.slice(0, MAX_PARCEL_EVENTS).map(withinLimits),
      };
    } catch (error) {
      return { findings: [{ area: 'state', status: 'error', message: messageOf(error) }], events: [] };
    }
  }

  private async codex({ target }: MonitorConfig): Promise<MonitorFinding[]> {
    if (!needsOurCodex(target)) return [];
    const { reason } = await this.services.readiness.settled();
    return [{ area: 'codex', status: reason ? 'error' : 'ok', message: reason ?? 'Codex is ready.' }];
  }

  private replies({ source, target }: MonitorConfig): MonitorFinding[] {
    if (source.kind !== 'agmsg' || !source.replies) return [];
    if (target.kind === 'work' && !target.work.profile) return [];
    const record =
      target.kind === 'conversation' ? this.services.conversationStore.get(target.conversationId) : undefined;
    if (target.kind === 'conversation' && (!record?.threadId || record.tools.includes(AGMSG_REPLY_TOOL)))
      return [];
    const message =
      'The agent has no reply tool here. Only a new conversation of Wheelhouse’s can be given it.';
    return [{ area: 'replies', status: 'warn', message }];
  }
}

function workFindings(monitor: Monitor | undefined): MonitorFinding[] {
  const { waitsForModel, detail = '', retrying = 0, failed = 0 } = monitor ?? {};
  const findings: MonitorFinding[] = waitsForModel
    ? [{ area: 'model', status: 'error', message: `${detail} ${describeRetrying(retrying)}` }]
    : [];
  return failed > 0
    ? [...findings, { area: 'work', status: 'warn', message: describeFailed(failed) }]
    : findings;
}

function consumers(id: string, config: MonitorConfig, monitors: readonly Monitor[]): MonitorFinding[] {
  const finding = (status: MonitorFinding['status'], message: string): MonitorFinding[] => [
    { area: 'consumer', status, message },
  ];
  const self = monitors.find((monitor) => monitor.id === id);
  const isShared = config.source.kind === 'agmsg' || config.source.kind === 'file';
  const twins = monitors.filter(
    (other) => isShared && other.id !== id && other.owner && streamOf(other) === streamOf(config),
  );
  const { owner, state, detail, lastError } = self ?? {};
  return [
    ...(owner
      ? finding('ok', `“${owner}” runs it.`)
      : finding('warn', state === 'paused' ? 'It is paused.' : 'No process runs it.')),
    ...(detail ? finding('warn', detail) : []),
    ...(state === 'failing' && lastError ? finding('error', lastError.message) : []),
    ...twins.flatMap(({ name }) => finding('warn', `“${name}” delivers the same events.`)),
  ];
}
