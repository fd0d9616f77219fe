import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import type { PeerMessage } from './peer-messages';

export const MESSAGE_METHOD = 'message';
export const PING_METHOD = 'ping';

/** A connection to another process. A suspended process still accepts connections, but answers no ping. */
export class PeerConnection {
  private ping?: { readonly sentAt: number; readonly answered: Promise<boolean> };

  constructor(private readonly connection: MessageConnection) {}

  /**
   * Resolves with the reply once the process has acted on the message, and with nothing if a ping has gone unanswered
   * for `timeoutMs`. The message then stays in the socket until the process resumes.
   */
  async send(message: PeerMessage, timeoutMs: number): Promise<unknown> {
    const answer = this.connection.sendRequest(MESSAGE_METHOD, message).then((reply) => reply ?? false);
    return Promise.race([
      answer,
      this.responds(timeoutMs).then((responds) => (responds ? answer : undefined)),
    ]);
  }

  /** Calls share one outstanding ping, so that a suspended process costs the timeout only once. */
  private responds(withinMs: number): Promise<boolean> {
    const onAnswer = (): boolean => {
      this.ping = undefined;
      return true;
    };
    const { sentAt, answered } = (this.ping ??= {
      sentAt: performance.now(),
      answered: this.connection.sendRequest(PING_METHOD).then(onAnswer, onAnswer),
    });
    const leftMs = Math.max(0, sentAt + withinMs - performance.now());
    return Promise.race([answered, sleep(leftMs, false, { ref: false })]);
  }
}
