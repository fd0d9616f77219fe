import { isDeepStrictEqual } from 'node:util';
import { effectiveAccess, type AccessOptions } from '../../../shared/access-choices';
import { isTurnActive, type Activity, type ConversationState } from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import { Emitter, type Disposable } from '../../platform/events';
import type { Log } from '../../platform/log';
import { titleFromMessage, titleFromText } from '../store/message-text';
import type { Projects } from '../store/projects';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { ThreadOwnership } from './thread-ownership';

/** The part of the state that lives only in this process. */
interface LocalState extends Pick<ConversationState, 'goal' | 'retry' | 'terminals' | 'prompts'> {
  readonly accessOptions?: AccessOptions;
  /** A failed turn is about to run again, with no countdown. */
  readonly isFailingOver?: boolean;
}

/** The activity of a conversation in the process that owns it. Other processes read a stored copy. */
function ownerActivity(local: LocalState, isThreadWorking: boolean, hasLastTurnFailed: boolean): Activity {
  if (local.prompts.length > 0) return 'waiting';
  if (isThreadWorking || local.isFailingOver) return 'running';
  if (local.retry) return 'retrying';
  return hasLastTurnFailed ? 'failed' : 'idle';
}

/** The one owner of a conversation's state: it computes it, publishes it, and alone stores its activity. */
export class ConversationStateModel {
  private readonly changed = new Emitter<ConversationState>();
  private readonly updated = new Emitter<void>();
  private local: LocalState = { prompts: [] };
  private published: ConversationState;
  private openChanges = 0;
  private watchers = 0;
  private isLoaded = false;
  private loadError?: string;

  readonly onChange = this.changed.event;
  /** Fires after each `update`, even one that changed nothing visible. */
  readonly onUpdate = this.updated.event;

  constructor(
    private readonly stored: StoredConversation,
    private readonly ownership: ThreadOwnership,
    private readonly transcript: TranscriptModel,
    private readonly projects: Projects,
    private readonly log: Log,
  ) {
    this.published = this.compute();
  }

  /** As last published. */
  get current(): ConversationState {
    return this.published;
  }

  /** As it is this moment, which may be ahead of `current`. */
  get activity(): Activity {
    return this.isOwnedHere ? this.liveActivity() : this.stored.read().activity;
  }

  get isTurnActive(): boolean {
    return isTurnActive(this.activity);
  }

  /** Also true while a retry moves the thread to another account, which unloads it for a moment. */
  get isOwnedHere(): boolean {
    return this.ownership.thread !== undefined || this.isRetryPending;
  }

  get isRetryPending(): boolean {
    return Boolean(this.local.retry ?? this.local.isFailingOver);
  }

  get isWatched(): boolean {
    return this.watchers > 0;
  }

  /** Makes a change, then publishes it, notifies other processes and wakes the sender. Nested calls do so once. */
  update<T>(change?: () => T): T {
    return this.apply(change, true);
  }

  /** Like `update`, but it does not wake the sender, so it never starts a turn or takes the conversation. */
  refresh(change?: () => void): void {
    this.apply(change, false);
  }

  setLocal(changes: Partial<LocalState>): void {
    this.refresh(() => (this.local = { ...this.local, ...changes }));
  }

  /** Other windows merely read this copy, so a refused write must not stop this one. */
  storeActivity(): void {
    if (this.ownership.otherOwner) return;
    const [activity, { prompts, retry }] = [this.liveActivity(), this.local];
    try {
      const stored = this.stored.read();
      const before = JSON.stringify([stored.activity, stored.prompts, stored.retry]);
      if (before !== JSON.stringify([activity, prompts, retry]))
        this.stored.setActivity(activity, prompts, retry);
    } catch (error) {
      this.log.error(`Could not store the state of conversation ${this.stored.id}: ${messageOf(error)}`);
    }
  }

  /** For a conversation that has no owner to store its activity. */
  resetActivity(activity: Activity): void {
    this.refresh(() => this.stored.setActivity(activity, []));
  }

  watch(): Disposable {
    this.watchers++;
    return {
      dispose: () => {
        this.watchers--;
        this.dropUnusedTranscript();
      },
    };
  }

  dropUnusedTranscript(): void {
    if (this.isWatched || this.ownership.thread) return;
    this.transcript.clear();
    this.isLoaded = false;
    this.published = this.compute();
  }

  async loadHistory(): Promise<void> {
    const { threadId, activity } = this.stored.read();
    try {
      // A turn may end, or start, while history is being read.
      await this.transcript.refresh(threadId, () => isTurnActive(activity) || this.isTurnActive);
      this.loadError = undefined;
    } catch (error) {
      // What is on screen stays readable, and a banner says what is wrong with Codex.
      if (!this.isLoaded) this.loadError = messageOf(error);
    }
    this.isLoaded = this.loadError === undefined;
  }

  private apply<T>(change: (() => T) | undefined, isUpdate: boolean): T {
    let result: T | undefined;
    this.openChanges++;
    try {
      result = change?.();
    } finally {
      this.openChanges--;
    }
    if (this.openChanges === 0) this.publish(isUpdate || change !== undefined);
    if (this.openChanges === 0 && isUpdate) this.updated.fire();
    return result as T;
  }

  private publish(isOurChange: boolean): void {
    const isOwner = this.ownership.thread !== undefined;
    if (isOwner) this.storeActivity();
    const state = this.compute();
    if (isDeepStrictEqual(state, this.published)) return;
    this.published = state;
    this.changed.fire(state);
    if (isOurChange || isOwner) this.ownership.notifyPeers();
  }

  private liveActivity(): Activity {
    const isWorking = this.ownership.thread?.isWorking ?? false;
    return ownerActivity(this.local, isWorking, this.transcript.lastTurn?.status === 'failed');
  }

  private compute(): ConversationState {
    const record = this.stored.read();
    const { id, folder, settings, context, attachments, archived } = record;
    const { goal, retry, terminals, prompts, accessOptions } = this.local;
    const { thread, account, otherOwner } = this.ownership;
    const pending = this.stored.outbox.pending();
    this.isLoaded ||= thread !== undefined || !record.threadId;
    const asIs = { id, folder, settings, context, attachments, archived, goal, terminals, account };
    return {
      ...asIs,
      pending,
      activity: this.isOwnedHere ? this.liveActivity() : record.activity,
      title:
        titleFromText(record.labels?.name ?? '') ||
        record.title ||
        (pending[0] ? titleFromMessage(pending[0]) : ''),
      project: this.projects.nameOf(folder),
      prompts: otherOwner ? record.prompts : prompts,
      retry: otherOwner ? record.retry : retry,
      access: accessOptions && {
        choices: accessOptions.choices,
        current: effectiveAccess(settings.access, accessOptions, record.variables !== undefined),
      },
      ownedBy: otherOwner?.label,
      loading: !this.isLoaded && this.loadError === undefined,
      loadError: thread ? undefined : this.loadError,
    };
  }
}
