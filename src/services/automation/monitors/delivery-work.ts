import type { MonitorConfig } from '../../../shared/monitors';
import { progressOf, type Conversations, type TurnProgress } from '../../conversations';
import type { ExternalServers } from '../../external-servers';
import type { JobQueue } from '../jobs';
import { monitorJobSettings, targetKey } from './monitor-config';
import type { StoredDelivery } from './monitor-store';

/** Inspects and resumes the work that a delivery started, even if the monitor's target has changed since. */
export class DeliveryWork {
  constructor(
    private readonly jobs: JobQueue,
    private readonly conversations: Conversations,
    private readonly servers: ExternalServers,
  ) {}

  /** Undefined if the progress cannot be known, as when an external server has gone. */
  async getProgress(sent: StoredDelivery): Promise<TurnProgress | undefined> {
    const { id, messageId = id, workId, conversationId, threadId, endpoint } = sent;
    const jobProgress = workId === undefined ? undefined : await this.jobs.getProgress(workId);
    if (jobProgress) return jobProgress;
    if (conversationId) {
      const found = await this.conversations.get(conversationId)?.tracker.progressOf(workId ?? messageId);
      return found ?? progressOf([], messageId);
    }
    if (!threadId || !endpoint) return undefined;
    const turns = await this.servers
      .withClient(endpoint, (client) => client.turnsFrom(threadId, messageId))
      .catch(() => []);
    return turns.length > 0 ? progressOf(turns, messageId) : undefined;
  }

  /** Continues the work with the monitor's current settings. False if the batch must be sent again instead. */
  async resume(sent: StoredDelivery, config: MonitorConfig, canContinue = false): Promise<boolean> {
    const { workId, conversationId, threadId, endpoint } = sent;
    if (isRetargeted(sent, config)) return false;
    const settings = monitorJobSettings(config);
    if (workId !== undefined) return settings !== undefined && this.jobs.retry(workId, settings);
    // A monitor that only steers starts no turn.
    if (!canContinue || config.mode === 'steer') return false;
    const conversation = this.conversations.get(conversationId ?? '');
    if (conversation) return conversation.retryTurn(config.variables ?? []).then(() => true);
    if (!threadId || !endpoint) return false;
    return this.servers.withClient(endpoint, (client) => client.retry(threadId));
  }

  /** For a person's Retry or Save while the turn waits for quota, which the conversation does by itself. */
  async endQuotaWait({ workId, conversationId = '' }: StoredDelivery, config: MonitorConfig): Promise<void> {
    const conversation = this.conversations.get(conversationId);
    if (conversation?.state.retry?.waitsForQuota)
      await conversation.retryTurn(workId === undefined ? (config.variables ?? []) : undefined);
  }

  /**
   * Applies new settings to a turn that keeps trying to reach the model. Returns false if it stopped the turn because
   * the events now belong to another target. It never stops a turn on an external server.
   */
  async reconfigure(sent: StoredDelivery, config: MonitorConfig): Promise<boolean> {
    const { workId, conversationId = '' } = sent;
    if (workId !== undefined) {
      const settings = monitorJobSettings(config);
      if (settings && (await this.jobs.reconfigure(workId, settings))) return true;
      return this.jobs.interrupt(workId).then(() => false);
    }
    const conversation = this.conversations.get(conversationId);
    if (!conversation || !isRetargeted(sent, config)) return true;
    return conversation.stop().then(() => false);
  }
}

export function isRetargeted({ destination }: StoredDelivery, config: MonitorConfig): boolean {
  return destination !== targetKey(config);
}
