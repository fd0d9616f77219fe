import { messageOf } from '../../../shared/errors';
import { count } from '../../../shared/format';
import { describeFailedDeliveries, describeRetrying } from '../../../shared/monitor-text';
import type { Monitor, MonitorConfig, MonitorEvent, MonitorFinding } from '../../../shared/monitors';
import type { ConversationStore } from '../../conversations';
import { needsOurCodex, type CodexReadiness } from '../targets';
import { MAX_BACKLOG } from './delivery-loop';
import { MAX_BATCH_EVENTS, truncateEvent } from './event-batches';
import { sourceKey } from './monitor-config';
import type { MonitorStore } from './monitor-store';
import type { SourceTargetFactory } from './monitor-supervisor';
import { AGMSG_REPLY_TOOL } from './sources/agmsg/reply-tool';
import { isSpooled } from './sources/create-source';

export interface MonitorDryRun {
  /** Findings about the target and the cursor, plus any problems with the source. */
  readonly findings: readonly MonitorFinding[];
  /** The events that would be delivered next. */
  readonly events: readonly MonitorEvent[];
}

export interface MonitorDoctorParts extends SourceTargetFactory {
  readonly store: MonitorStore;
  readonly conversationStore: ConversationStore;
  readonly readiness: CodexReadiness;
}

/** Diagnoses a monitor, saved or not, without changing anything. */
export class MonitorDoctor {
  constructor(private readonly services: MonitorDoctorParts) {}

  async dryRun(id: string, config: MonitorConfig): Promise<MonitorDryRun> {
    const [source, target, { findings, events }] = await Promise.all([
      this.services.createSource(id, config).diagnose(),
      this.target(id, config),
      this.checkBacklog(id, config),
    ]);
    const isNewProblem = ({ status, message }: MonitorFinding): boolean =>
      status !== 'ok' && !findings.some((known) => known.message === message);
    return { findings: [...source.filter(isNewProblem), ...target, ...findings], events };
  }

  /** `monitors` is the current state of every monitor, saved or not. */
  async diagnose(id: string, config: MonitorConfig, monitors: readonly Monitor[]): Promise<MonitorFinding[]> {
    const parts = await Promise.all([
      this.services.createSource(id, config).diagnose(),
      this.target(id, config),
      this.checkBacklog(id, config).then(({ findings }) => findings),
      this.checkCodex(config),
    ]);
    const self = monitors.find((monitor) => monitor.id === id);
    const findings = [
      ...parts.flat(),
      ...this.checkReplies(config),
      ...workFindings(self),
      ...consumerFindings(id, config, monitors),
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
    const target = this.services.createTarget(id, config);
    return target.diagnose().finally(() => target.dispose());
  }

  private async checkBacklog(id: string, config: MonitorConfig): Promise<MonitorDryRun> {
    const source = this.services.createSource(id, config);
    const record = this.services.store.get(id);
    const stored = record && sourceKey(record.config) === sourceKey(config) ? record.cursor : undefined;
    try {
      const cursor = stored ?? (await source.firstCursor());
      const { events, fault } = await source.read(cursor, MAX_BACKLOG);
      const message = `${events.length === MAX_BACKLOG ? 'At least ' : ''}${count(events.length, 'event')} to deliver.`;
      return {
        findings: [
          { area: 'state', status: 'ok', message, facts: { key: id, cursor } },
          ...(fault ? [{ area: 'input', status: 'warn', message: fault } as const] : []),
        ],
        events: events.slice(0, MAX_BATCH_EVENTS).map(truncateEvent),
      };
    } catch (error) {
      return { findings: [{ area: 'state', status: 'error', message: messageOf(error) }], events: [] };
    }
  }

  private async checkCodex({ target }: MonitorConfig): Promise<MonitorFinding[]> {
    if (!needsOurCodex(target)) return [];
    const { reason } = await this.services.readiness.settled();
    return [{ area: 'codex', status: reason ? 'error' : 'ok', message: reason ?? 'Codex is ready.' }];
  }

  private checkReplies({ source, target }: MonitorConfig): MonitorFinding[] {
    if (source.kind !== 'agmsg' || !source.replies) return [];
    if (target.kind === 'work' && !target.work.profile) return [];
    if (target.kind === 'conversation') {
      const record = this.services.conversationStore.get(target.conversationId);
      if (!record?.threadId || record.tools.includes(AGMSG_REPLY_TOOL)) return [];
    }
    const message =
      'The agent has no reply tool here. Only a new conversation of Wheelhouse’s can be given it.';
    return [{ area: 'replies', status: 'warn', message }];
  }
}

function workFindings(monitor: Monitor | undefined): MonitorFinding[] {
  const { waitsForModel, detail = '', retrying = 0, failed = 0 } = monitor ?? {};
  const findings: MonitorFinding[] = [];
  if (waitsForModel)
    findings.push({ area: 'model', status: 'error', message: `${detail} ${describeRetrying(retrying)}` });
  if (failed > 0) findings.push({ area: 'work', status: 'warn', message: describeFailedDeliveries(failed) });
  return findings;
}

function consumerFindings(id: string, config: MonitorConfig, monitors: readonly Monitor[]): MonitorFinding[] {
  const finding = (status: MonitorFinding['status'], message: string): MonitorFinding[] => [
    { area: 'consumer', status, message },
  ];
  const self = monitors.find((monitor) => monitor.id === id);
  const isShared = !isSpooled(config.source);
  const duplicates = monitors.filter(
    (other) => isShared && other.id !== id && other.owner && sourceKey(other) === sourceKey(config),
  );
  const { owner, state, detail, lastError } = self ?? {};
  return [
    ...(owner
      ? finding('ok', `“${owner}” runs it.`)
      : finding('warn', state === 'paused' ? 'It is paused.' : 'No process runs it.')),
    ...(detail ? finding('warn', detail) : []),
    ...(state === 'failing' && lastError ? finding('error', lastError.message) : []),
    ...duplicates.flatMap(({ name }) => finding('warn', `“${name}” delivers the same events.`)),
  ];
}
