import { isDeepStrictEqual } from 'node:util';
import { effectiveAccess, type AccessOptions } from '../../../shared/access-choices';
import {
  activityWithoutOwner,
  isTurnActive,
  type Activity,
  type ConversationState,
} from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import { Emitter, type Disposable } from '../../platform/events';
import type { Log } from '../../platform/log';
import { titleFromMessage } from '../store/message-text';
import type { Outbox } from '../store/outbox';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { OpenPrompts } from './open-prompts';
import type { ThreadOwnership } from './thread-ownership';

type Reported = Pick<ConversationState, 'goal' | 'retry' | 'terminals'>;

/** Works out the state that views show of a conversation, and keeps it current when another window runs it. */
export class ConversationStateModel {
  private readonly changed = new Emitter<ConversationState>();
  private published: ConversationState;
  private watchers = 0;
  private loaded = false;
  private loadError?: string;
  private reported: Reported = {};
  private accessOptions?: AccessOptions;

  readonly onChange = this.changed.event;
  /** A turn has failed, and is about to be run again without the user. */
  isRetrying = false;

  constructor(
    private readonly stored: StoredConversation,
    private readonly outbox: Outbox,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly prompts: OpenPrompts,
    private readonly projectOf: (folder: string) => string | undefined,
    private readonly log: Log,
  ) {
    this.published = this.compute();
  }

  get state(): ConversationState {
    return this.published;
  }

  get isWatched(): boolean {
    return this.watchers > 0;
  }

  /** The transcript is dropped when nobody watches, unless this window holds the thread. */
  watch(): Disposable {
    this.watchers++;
    return {
      dispose: () => {
        this.watchers--;
        this.forgetIfUnwatched();
      },
    };
  }

  forgetIfUnwatched(): void {
    if (this.isWatched || this.ownership.thread) return;
    this.transcript.clear();
    this.loaded = false;
    this.published = this.compute();
  }

  /** For the parts of the state that others work out. */
  show(changes: Reported): void {
    this.reported = { ...this.reported, ...changes };
    this.announce();
  }

  showAccess(options: AccessOptions): void {
    this.accessOptions = options;
    this.publish();
  }

  /** Shows a change of ours here and in the other windows. */
  announce(): void {
    if (this.ownership.thread) this.storeActivity();
    if (this.publish()) this.ownership.notifyPeers();
  }

  /** Only the holder may call it. It is a copy for other windows, so a failure must not hold up this one. */
  storeActivity(): void {
    const activity = this.liveActivity();
    const prompts = this.prompts.list();
    try {
      const stored = this.stored.read();
      if (activity !== stored.activity || JSON.stringify(prompts) !== JSON.stringify(stored.prompts))
        this.stored.update({ activity, prompts });
    } catch (error) {
      this.log.error(`Could not store the state of conversation ${this.stored.id}: ${messageOf(error)}`);
    }
  }

  /** Returns whether anything changed. */
  publish(): boolean {
    const state = this.compute();
    if (isDeepStrictEqual(state, this.published)) return false;
    this.published = state;
    this.changed.fire(state);
    return true;
  }

  /** While we hold the thread, its events keep us current. Otherwise only the lease and history can. */
  async catchUp(): Promise<void> {
    if (!this.ownership.thread) {
      await this.noticeCutOff();
      this.publish();
      if (this.watchers > 0) await this.readHistory();
    }
    this.publish();
  }

  /** A turn or a countdown that is stored as running, with no holder, ended with its window. */
  async noticeCutOff(): Promise<void> {
    // Taken first: what the user sends while we look was not queued behind that turn.
    const queued = this.published.pending.filter(({ state, origin }) => state === 'queued' && !origin?.event);
    if (await this.ownership.findOtherOwner()) return;
    const { activity } = this.stored.read();
    if (activityWithoutOwner(activity) === activity) return;
    if (isTurnActive(activity)) for (const { id } of queued) this.outbox.transition(id, 'queued', 'paused');
    this.stored.update({ activity: activityWithoutOwner(activity), prompts: [] });
  }

  private async readHistory(): Promise<void> {
    const { threadId, activity } = this.stored.read();
    try {
      // A turn may end, or start, while history is being read.
      await this.transcript.refresh(
        threadId,
        () => isTurnActive(activity) || isTurnActive(this.stored.read().activity),
      );
      this.loadError = undefined;
    } catch (error) {
      // What is on screen stays readable, and a banner says what is wrong with Codex.
      if (!this.loaded) this.loadError = messageOf(error);
    }
    this.loaded = this.loadError === undefined;
  }

  private liveActivity(): Activity {
    if (this.prompts.list().length > 0) return 'waiting';
    if (this.ownership.thread?.isWorking || this.isRetrying) return 'running';
    if (this.reported.retry) return 'retrying';
    return this.transcript.lastTurn?.status === 'failed' ? 'failed' : 'idle';
  }

  private compute(): ConversationState {
    const {
      id,
      threadId,
      title,
      folder,
      activity,
      settings,
      context,
      attachments,
      archived,
      prompts,
      variables,
    } = this.stored.read();
    const options = this.accessOptions;
    const pending = this.outbox.pending();
    const isHeld = this.ownership.thread !== undefined;
    this.loaded ||= isHeld || !threadId;
    return {
      id,
      folder,
      settings,
      context,
      attachments,
      archived,
      pending,
      ...this.reported,
      activity: isHeld ? this.liveActivity() : activity,
      title: title || (pending[0] ? titleFromMessage(pending[0]) : ''),
      project: this.projectOf(folder),
      prompts: this.ownership.otherOwner ? prompts : this.prompts.list(),
      access: options && {
        choices: options.choices,
        current: effectiveAccess(settings.access, options, variables !== undefined),
      },
      account: this.ownership.account,
      ownedBy: this.ownership.otherOwner?.label,
      loading: !this.loaded && this.loadError === undefined,
      loadError: isHeld ? undefined : this.loadError,
    };
  }
}
