import type { BackgroundTerminal } from '../../../../shared/conversation';
import { ignoring, type Connection } from '../rpc/connection';
import type { ThreadEvent } from './thread-events';

/** Tracks a thread's commands and subagents, which Codex leaves running when it interrupts a turn. */
export class BackgroundTasks {
  /** The latest turn's command item ids. A server that an earlier turn started should keep running. */
  private readonly commands = new Set<string>();
  /** The running turn of each subagent, by its thread. */
  private readonly subagentTurns = new Map<string, string>();

  constructor(
    private readonly threadId: string,
    private readonly connection: Connection,
  ) {}

  get hasSubagents(): boolean {
    return this.subagentTurns.size > 0;
  }

  receive(event: ThreadEvent): void {
    if (event.type === 'turnStarted') this.commands.clear();
    if (event.type === 'item' && event.item.kind === 'command') this.commands.add(event.item.id);
    if (event.type === 'closed') this.subagentTurns.clear();
    if (event.type !== 'subagent') return;
    if (event.runningTurnId) this.subagentTurns.set(event.threadId, event.runningTurnId);
    else this.subagentTurns.delete(event.threadId);
  }

  async stopCommands(): Promise<void> {
    if (this.commands.size === 0) return;
    for (const { id, itemId } of await this.terminals()) {
      if (this.commands.delete(itemId)) await this.stopTerminal(id);
    }
  }

  /** Every command that is still running, including one that a turn is waiting for. */
  async terminals(): Promise<BackgroundTerminal[]> {
    const { threadId } = this;
    const { data } = await this.connection.request('thread/backgroundTerminals/list', { threadId });
    return data.map(({ processId: id, itemId, command, cwd }) => ({ id, itemId, command, folder: cwd }));
  }

  async stopTerminal(processId: string): Promise<void> {
    const { threadId } = this;
    await this.connection.request('thread/backgroundTerminals/terminate', { threadId, processId });
  }

  async stopSubagents(): Promise<void> {
    // A map's iterator also reaches the subagents that start meanwhile.
    for (const [threadId, turnId] of this.subagentTurns) {
      await interruptTurn(this.connection, threadId, turnId);
      await this.connection.request('thread/backgroundTerminals/clean', { threadId });
      this.subagentTurns.delete(threadId);
    }
  }
}

export async function interruptTurn(connection: Connection, threadId: string, turnId: string): Promise<void> {
  await connection.request('turn/interrupt', { threadId, turnId }).catch(ignoring(/active turn/));
}
