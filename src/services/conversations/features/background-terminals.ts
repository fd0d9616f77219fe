import type { BackgroundTerminal } from '../../../shared/conversation';
import type { ThreadEvent } from '../../codex/protocol';
import type { DriverParts, TurnController } from '../core/turn-controller';

/** The commands that go on after their turn, such as a development server. */
export class BackgroundTerminals {
  /** Commands that Codex has started and not reported the end of, by item id. The value is their turn. */
  private readonly unfinished = new Map<string, string>();

  constructor(
    private readonly parts: DriverParts,
    private readonly controller: TurnController,
  ) {
    parts.ownership.onEvent((event) => this.receive(event));
  }

  /** One that has ended meanwhile is no error. */
  stop(terminalId: string): Promise<void> {
    return this.controller.runExclusive(async () => {
      await this.parts.ownership.thread?.backgroundTasks.stopTerminal(terminalId);
      await this.refresh();
    });
  }

  private receive(event: ThreadEvent): void {
    if (event.type === 'item' && event.item.kind === 'command') {
      const { id, status } = event.item;
      if (status === 'running') return void this.unfinished.set(id, event.turnId);
      this.unfinished.delete(id);
      if (this.parts.presenter.state.terminals) this.show(this.parts.presenter.state.terminals);
    } else if (event.type === 'turnEnded' && this.unfinished.size > 0) {
      this.controller.inBackground(this.controller.runExclusive(() => this.refresh()));
    } else if (event.type === 'closed') {
      for (const itemId of this.unfinished.keys()) this.mark(itemId, 'stopped');
      this.unfinished.clear();
      this.show([]);
    }
  }

  private async refresh(): Promise<void> {
    const { thread } = this.parts.ownership;
    try {
      this.show((await thread?.backgroundTasks.terminals()) ?? []);
    } catch (error) {
      if (thread?.isOpen) throw error;
    }
  }

  /** Codex also lists the command that the running turn waits for. */
  private show(listed: readonly BackgroundTerminal[]): void {
    const { transcript, presenter } = this.parts;
    const terminals = listed.filter(({ itemId }) => {
      const turnId = this.unfinished.get(itemId);
      return turnId !== undefined && transcript.turn(turnId)?.status !== 'running';
    });
    for (const { itemId } of terminals) this.mark(itemId, 'running');
    presenter.show({ terminals: terminals.length > 0 ? terminals : undefined });
  }

  /** The end of a turn marks whatever it left running as stopped, which a terminal is not yet. */
  private mark(itemId: string, status: 'running' | 'stopped'): void {
    const { transcript } = this.parts;
    const turnId = this.unfinished.get(itemId) ?? '';
    const item = transcript.turn(turnId)?.items.find(({ id }) => id === itemId);
    if (item?.kind === 'command' && item.status !== status)
      transcript.receive({ type: 'item', turnId, item: { ...item, status } });
  }
}
