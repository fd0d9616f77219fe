import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../shared/errors';
import type { ThreadHistory } from '../../codex/protocol';
import { Emitter } from '../../platform/events';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';
import type { ThreadLabels } from '../store/conversation-store';
import { titleFromText } from '../store/message-text';
import type { StoredConversation } from '../store/stored-conversation';

/**
 * Codex keeps the name and the pin on a thread. When a conversation changes threads they wait in its record,
 * until there is a thread with a message to take them.
 */
export class ThreadSwitch {
  private readonly changed = new Emitter<void>();

  /** Codex's list of threads has changed. */
  readonly onChange = this.changed.event;
  /** A failure is only logged: the record goes on holding them, and is what every list shows. */
  readonly applyLabels = new SerialQueue().coalesce(() => this.apply().catch((error) => this.warn(error)));

  constructor(
    private readonly stored: StoredConversation,
    private readonly history: ThreadHistory,
    private readonly log: Log,
  ) {}

  async currentLabels(): Promise<ThreadLabels | undefined> {
    const { threadId, labels } = this.stored.read();
    if (labels || !threadId) return labels;
    const thread = await this.history.read(threadId);
    return thread && { name: thread.name, pinned: thread.pinned };
  }

  /** Call it when the record names the new thread. To other programs, the one that was left is then archived. */
  async finish(leftId: string | undefined): Promise<void> {
    await this.applyLabels();
    try {
      const left = leftId ? await this.history.read(leftId) : undefined;
      if (left && !left.archived) await this.history.setArchived(left.threadId, true);
    } catch (error) {
      this.warn(error);
    }
    this.changed.fire();
  }

  private async apply(): Promise<void> {
    const { threadId, title, labels } = this.stored.read();
    const thread = labels && threadId && title !== '' ? await this.history.read(threadId) : undefined;
    if (!labels || !thread) return;
    const { name, pinned } = labels;
    if (name && name !== thread.name) await this.history.rename(thread.threadId, name);
    if (pinned !== thread.pinned) await this.history.setPinned(thread.threadId, pinned);
    const now = this.stored.read();
    if (now.threadId !== threadId || !isDeepStrictEqual(now.labels, labels)) return this.apply();
    this.stored.update({ labels: undefined, title: titleFromText(name ?? '') || now.title });
    this.changed.fire();
  }

  private warn(error: unknown): void {
    this.log.warn(`Could not finish the change of thread in ${this.stored.id}: ${messageOf(error)}`);
  }
}
