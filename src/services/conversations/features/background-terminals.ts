import type { BackgroundTerminal } from '../../../shared/conversation';
import type { ThreadEvent } from '../../codex/protocol';
import type { ConversationFeature } from '../core/feature';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadLock } from '../core/thread-lock';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TranscriptModel } from '../transcript/transcript-model';

/** The commands that go on after their turn, such as a development server. */
export class BackgroundTerminals implements ConversationFeature {
  /** Commands that Codex has started and not reported the end of, by item id. The value is their turn. */
  private readonly unfinished = new Map<string, string>();

  constructor(
    private readonly state: ConversationStateModel,
    private readonly ownership: ThreadOwnership,
    private readonly lock: ThreadLock,
    private readonly transcript: TranscriptModel,
  ) {}

  /** One that has ended meanwhile is no error. */
  stop(terminalId: string): Promise<void> {
    return this.lock.run(async () => {
      await this.ownership.thread?.backgroundTasks.stopTerminal(terminalId);
      await this.refresh();
    });
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'item' && event.item.kind === 'command') {
      const { id, status } = event.item;
      if (status === 'running') return void this.unfinished.set(id, event.turnId);
      this.unfinished.delete(id);
      if (this.state.current.terminals) this.show(this.state.current.terminals);
    } else if (event.type === 'turnEnded' && this.unfinished.size > 0) {
      this.lock.runInBackground(() => this.refresh());
    } else if (event.type === 'closed') {
      for (const itemId of this.unfinished.keys()) this.mark(itemId, 'stopped');
      this.unfinished.clear();
      this.show([]);
    }
  }

  private async refresh(): Promise<void> {
    const { thread } = this.ownership;
    try {
      this.show((await thread?.backgroundTasks.terminals()) ?? []);
    } catch (error) {
      if (thread?.isOpen) throw error;
    }
  }

  /** Codex also lists the command that the running turn waits for. */
  private show(listed: readonly BackgroundTerminal[]): void {
    const terminals = listed.filter(({ itemId }) => {
      const turnId = this.unfinished.get(itemId);
      return turnId !== undefined && this.transcript.turn(turnId)?.status !== 'running';
    });
    for (const { itemId } of terminals) this.mark(itemId, 'running');
    this.state.setLocal({ terminals: terminals.length > 0 ? terminals : undefined });
  }

  /** The end of a turn marks whatever it left running as stopped, which a terminal is not yet. */
  private mark(itemId: string, status: 'running' | 'stopped'): void {
    const turnId = this.unfinished.get(itemId) ?? '';
    const item = this.transcript.turn(turnId)?.items.find(({ id }) => id === itemId);
    if (item?.kind === 'command' && item.status !== status)
      this.transcript.receive({ type: 'item', turnId, item: { ...item, status } });
  }
}
