import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { TurnSettings } from '../../../shared/conversation';
import type { DividerItem, ModelAndEffort, NoticeItem } from '../../../shared/transcript';
import { RefusedError, type LiveThread } from '../../codex/protocol';
import type { CodexSetup } from '../../codex/setup';
import type { DriverParts, TurnController } from '../core/turn-controller';

/** Takes a change of the pickers, made in any window, to the turn that runs and to a goal's later turns. */
export class ModelSwitch {
  private chosen: TurnSettings;
  private running?: { readonly turnId: string; settings: TurnSettings };
  /** The choice changed when Codex had acknowledged a turn and not yet started it. */
  private waitsForStart = false;

  constructor(
    private readonly parts: DriverParts,
    private readonly controller: TurnController,
    private readonly setup: CodexSetup,
  ) {
    const { ownership, presenter } = parts;
    this.chosen = presenter.state.settings;
    ownership.onEvent((event) => {
      if (event.type === 'turnEnded' || event.type === 'closed') this.running = undefined;
      if (event.type !== 'turnStarted') return;
      this.running = {
        turnId: event.turn.id,
        settings: ownership.thread?.settings ?? controller.turnSettings(),
      };
      if (this.waitsForStart) this.follow();
    });
    presenter.onChange(({ settings }) => {
      if (isDeepStrictEqual(settings, this.chosen)) return;
      this.chosen = settings;
      if (ownership.thread) this.follow();
    });
  }

  private follow(): void {
    this.controller.inBackground(this.controller.runExclusive(() => this.apply()));
  }

  private async apply(): Promise<void> {
    const { ownership, presenter } = this.parts;
    const { thread } = ownership;
    // During a pending switch the pickers offer the next account's models, which this one may lack.
    if (!thread || ownership.account?.pending !== undefined) return;
    this.waitsForStart = thread.isBusy && !this.running;
    const settings = this.controller.turnSettings();
    // Any other turn states its settings as it starts.
    if (presenter.state.goal?.status === 'active') await thread.configure(settings);
    await this.switchRunningTurn(thread, settings);
  }

  private async switchRunningTurn(thread: LiveThread, settings: TurnSettings): Promise<void> {
    const { running } = this;
    if (!running || isSameModel(running.settings, settings)) return;
    const { turnId } = running;
    const [from, to] = [this.describe(running.settings), this.describe(settings)];
    const id = `switch:${randomUUID()}`;
    try {
      if (!(await thread.switchModel(turnId, settings))) return;
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error;
      const what = from.model === to.model ? 'the effort' : `to ${to.model}`;
      const text = `Codex cannot change ${what} in the middle of this turn. Your choice applies from the next turn.`;
      return this.show(turnId, { kind: 'notice', id: `switch:${turnId}`, severity: 'warning', text });
    }
    running.settings = settings;
    this.show(turnId, { kind: 'divider', id, from, to });
  }

  private show(turnId: string, item: DividerItem | NoticeItem): void {
    this.parts.transcript.addStoredItem(turnId, item);
    this.parts.ownership.notifyPeers();
  }

  private describe({ model, effort }: TurnSettings): ModelAndEffort {
    const listed = this.setup.current.models.find(({ id }) => id === model);
    return { model: listed?.name ?? model ?? 'Default model', effort };
  }
}

function isSameModel(a: TurnSettings, b: TurnSettings): boolean {
  return a.model === b.model && a.effort === b.effort;
}
