import { messageOf } from '../../../shared/errors';
import { DisconnectedError } from '../../codex/protocol';
import type { Log } from '../../platform/log';
import { SerialQueue } from '../../platform/serial-queue';

/** Whatever loads, writes to or releases a conversation's thread runs here, one operation at a time. */
export class ThreadLock extends SerialQueue {
  /** For the failure of work that has no caller to tell. */
  readonly logError = (error: unknown): void => {
    // A crash of Codex is reported elsewhere, and a window that closes disconnects on purpose.
    const level = error instanceof DisconnectedError ? 'warn' : 'error';
    this.log[level](`Conversation ${this.conversationId}: ${messageOf(error)}`);
  };

  constructor(
    private readonly conversationId: string,
    private readonly log: Log,
  ) {
    super();
  }

  runInBackground(work: () => Promise<unknown>): void {
    this.run(work).catch(this.logError);
  }
}
