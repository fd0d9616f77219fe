import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ConversationState, TurnSettings } from '../../../shared/conversation';
import type { DividerItem, ModelAndEffort, NoticeItem } from '../../../shared/transcript';
import { RefusedError, type LiveThread, type ThreadEvent } from '../../codex/protocol';
import type { CodexSetup } from '../../codex/setup';
import type { ConversationFeature } from '../core/feature';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadLock } from '../core/thread-lock';
import type { ThreadOwnership } from '../core/thread-ownership';
import type { TurnConditions } from '../core/turn-starter';
import type { TranscriptModel } from '../transcript/transcript-model';

/** Takes a change of the pickers, made in any window, to the turn that runs and to a goal's later turns. */
export class ModelSwitch implements ConversationFeature {
  private chosen: TurnSettings;
  private running?: { readonly turnId: string; settings: TurnSettings };
  /** The choice changed when Codex had acknowledged a turn and not yet started it. */
  private waitsForStart = false;

  constructor(
    private readonly state: ConversationStateModel,
    private readonly ownership: ThreadOwnership,
    private readonly lock: ThreadLock,
    private readonly transcript: TranscriptModel,
    private readonly conditions: TurnConditions,
    private readonly setup: CodexSetup,
  ) {
    this.chosen = state.current.settings;
  }

  onThreadEvent(event: ThreadEvent): void {
    if (event.type === 'turnEnded' || event.type === 'closed') this.running = undefined;
    if (event.type !== 'turnStarted') return;
    const settings = this.ownership.thread?.settings ?? this.conditions.settings();
    this.running = { turnId: event.turn.id, settings };
    if (this.waitsForStart) this.lock.runInBackground(() => this.apply());
  }

  onStateChange({ settings }: ConversationState): void {
    if (isDeepStrictEqual(settings, this.chosen)) return;
    this.chosen = settings;
    if (this.ownership.thread) this.lock.runInBackground(() => this.apply());
  }

  private async apply(): Promise<void> {
    const { thread, account } = this.ownership;
    // During a pending switch the pickers offer the next account's models, which this one may lack.
    if (!thread || account?.pending !== undefined) return;
    this.waitsForStart = thread.isBusy && !this.running;
    const settings = this.conditions.settings();
    // Any other turn states its settings as it starts.
    if (this.state.current.goal?.status === 'active') await thread.configure(settings);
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
    this.transcript.addStoredItem(turnId, item);
    this.ownership.notifyPeers();
  }

  private describe({ model, effort }: TurnSettings): ModelAndEffort {
    const listed = this.setup.current.models.find(({ id }) => id === model);
    return { model: listed?.name ?? model ?? 'Default model', effort };
  }
}

function isSameModel(a: TurnSettings, b: TurnSettings): boolean {
  return a.model === b.model && a.effort === b.effort;
}
