import type { Checkout } from '../../../shared/checkout';
import type { ComposerRequest } from '../../../shared/composer';
import { messageOf } from '../../../shared/errors';
import type { ConversationRequest, EditorRequest, ToWebview } from '../../../shared/messages';
import type { RunCard } from '../../../shared/run-card';
import type { Accounts } from '../../codex/accounts';
import type { CodexSetup } from '../../codex/setup';
import type { Conversation, Conversations, History } from '../../conversations';
import type { Runs } from '../../gate';
import { Emitter, type Disposable } from '../../platform/events';
import type { FromPlatform } from '../../platform/platform';
import type { UsageTracker } from '../../usage';
import type { Checkouts } from '../../worktrees';
import { isComposerRequest, type ComposerService } from '../composer';
import { PatchBatcher } from './patch-batcher';
import { carryOutPlan, commentOnPlan } from './plan-requests';
import { fromWebview, isEditorRequest } from './request-schema';
import { watchRecent } from './watch-recent';
import { watchRun } from './watch-run';

/** The editor's side of one chat view. */
export interface ChatPort {
  post(message: ToWebview): void;
  perform(request: EditorRequest, conversation: Conversation): Promise<void>;
}

export interface ChatServices extends FromPlatform<'log'> {
  readonly conversations: Conversations;
  readonly history: History;
  readonly setup: CodexSetup;
  readonly accounts: Accounts;
  readonly checkouts: Pick<Checkouts, 'watch'>;
  readonly runs: Runs;
  readonly usage: UsageTracker;
  readonly composer: ComposerService;
}

/** Keeps one view in sync with one conversation at a time. Sends a page of turns first, then patches. */
export class ChatSession {
  private readonly batcher = new PatchBatcher((patches) => this.port.post({ type: 'patches', patches }));
  private readonly ready = new Emitter<void>();
  private readonly setupChanges: Disposable;
  private readonly accountChanges: Disposable;
  private subscriptions: Disposable[] = [];
  /** False until the page has loaded, and again while it is destroyed. */
  private connected = false;
  private checkout?: Checkout;
  private run?: RunCard;
  /** Set only while the page is connected. */
  private pageSubscriptions: Disposable[] = [];

  /** Fires when the page has loaded and has been sent the conversation. */
  readonly onReady = this.ready.event;

  constructor(
    private readonly port: ChatPort,
    private shown: Conversation,
    private readonly services: ChatServices,
  ) {
    const { setup, accounts } = services;
    this.setupChanges = setup.onChange((current) => this.post({ type: 'setup', setup: current }));
    this.accountChanges = accounts.onChange((state) => this.post({ type: 'accounts', accounts: state }));
    this.subscribe(shown);
  }

  get conversation(): Conversation {
    return this.shown;
  }

  show(conversation: Conversation): void {
    if (conversation === this.shown) return;
    this.subscribe(conversation);
    this.sendPage();
  }

  /** Resumes sending after `disconnect`. */
  connect(): void {
    if (this.connected) return;
    this.connected = true;
    this.post({ type: 'setup', setup: this.services.setup.current });
    this.post({ type: 'accounts', accounts: this.services.accounts.state });
    this.sendPage();
  }

  /** Stops sending messages while the view is hidden. */
  disconnect(): void {
    this.connected = false;
    this.watchForPage();
    this.batcher.drain();
  }

  /** Never rejects: a failure is reported to the view. */
  async receive(raw: unknown): Promise<void> {
    const message = fromWebview.safeParse(raw).data;
    if (!message) return this.services.log.warn('The chat sent a message that is not valid.');
    if (message.type === 'ready') return this.onPageLoad();
    if (message.type === 'reloadWindow') return;
    try {
      const conversation = this.services.conversations.get(message.conversationId);
      if (!conversation) throw new Error('That conversation no longer exists.');
      await this.dispatch(message, conversation);
    } catch (error) {
      this.services.log.warn(`${message.type} failed: ${messageOf(error)}`);
      const isShown = message.conversationId === this.shown.id;
      if (message.type === 'send' && isShown) this.post({ type: 'draft', text: message.text });
      this.post({ type: 'error', message: messageOf(error) });
    }
  }

  dispose(): void {
    this.disconnect();
    for (const subscription of [this.setupChanges, this.accountChanges, ...this.subscriptions])
      subscription.dispose();
  }

  private dispatch(
    request: ConversationRequest | EditorRequest,
    conversation: Conversation,
  ): Promise<void> | void {
    const { composer, queue } = conversation;
    const { outputs } = conversation.transcript;
    if (isComposerRequest(request)) return this.handleComposerRequest(request, conversation);
    if (isEditorRequest(request)) return this.port.perform(request, conversation);
    switch (request.type) {
      case 'draft':
        return composer.setDraft(request.text, this);
      case 'formDraft':
        return conversation.forms.set(request.key, request.draft, this);
      case 'send':
        return void composer.send(request.text, request.mode, this, request.activeFile);
      case 'sendOption':
        return void composer.sendText(request.text);
      case 'carryOutPlan':
        return carryOutPlan(conversation, request.planId, request.edited);
      case 'commentOnPlan':
        commentOnPlan(conversation, request.quote);
        return this.post({ type: 'focusComposer' });
      case 'removeAttachment':
        return composer.detach(request.attachmentId);
      case 'markEditing':
        return queue.setEditing(request.messageId, request.editing);
      case 'editPending':
        return composer.edit(request.messageId, request.text);
      case 'removePending':
        return composer.remove(request.messageId);
      case 'movePending':
        return queue.move(request.messageId, request.direction);
      case 'sendPendingNow':
        return queue.sendNow(request.messageId);
      case 'resumeQueue':
        return queue.resume();
      case 'configure':
        return conversation.configure(request.settings);
      case 'stop':
        return conversation.stop();
      case 'setGoal':
        return conversation.setGoal(request);
      case 'goalAction':
        return conversation.goals.perform(request.action);
      case 'stopTerminal':
        return conversation.terminals.stop(request.terminalId);
      case 'continue':
        return conversation.continue();
      case 'waitForQuota':
        return conversation.quota.request();
      case 'switchNow':
        return conversation.switchAccountNow();
      case 'answer':
        return conversation.answer(request.promptId, request.answer).then(() => undefined);
      case 'overrule':
        return conversation.overrule(request.itemId);
      case 'takeOver':
        return conversation.takeOver();
      case 'restore':
        return this.services.conversations.restore(conversation);
      case 'reload':
        return conversation.resume();
      case 'loadEarlier':
        return this.sendEarlier(conversation, request.beforeTurnId);
      case 'readOutput': {
        const { itemId, page } = request;
        return this.post({ type: 'output', itemId, page, text: outputs.page(itemId, page) });
      }
      case 'findInOutputs':
        return this.post({ type: 'outputHits', query: request.query, hits: outputs.find(request.query) });
      case 'copyOutput':
        return this.port.perform({ type: 'copy', text: outputs.get(request.itemId) }, conversation);
    }
  }

  private subscribe(conversation: Conversation): void {
    const previous = this.subscriptions;
    const { checkouts, runs, composer, log } = this.services;
    const { folder } = conversation.state;
    this.shown = conversation;
    this.checkout = undefined;
    this.run = undefined;
    this.subscriptions = [
      conversation.watch(),
      checkouts.watch(folder, (checkout) => {
        this.checkout = checkout;
        this.post({ type: 'checkout', checkout });
      }),
      watchRun(runs, conversation, log, (run) => {
        this.run = run;
        this.post({ type: 'run', run });
      }),
      conversation.onPatch((patch) => this.connected && this.batcher.add(patch)),
      conversation.onPatch(() => conversation.state.folder !== folder && this.onProjectChange()),
      composer.betweenTurns(conversation).watch((composing) => this.post({ type: 'composing', composing })),
      conversation.forms.onChange(({ key, draft, source }) => {
        if (source !== this)
          this.postAfterPatches({ type: 'formDraft', conversationId: conversation.id, key, draft });
      }),
      conversation.composer.onDraft(
        ({ text, source }) => source !== this && this.post({ type: 'draft', text }),
      ),
    ];
    // Dispose these last, so that resubscribing to the same conversation does not unload its transcript.
    for (const subscription of previous) subscription.dispose();
  }

  private onProjectChange(): void {
    this.subscribe(this.shown);
    this.post({ type: 'checkout', checkout: this.checkout });
    this.post({ type: 'run', run: this.run });
    this.watchForPage();
  }

  private async handleComposerRequest(request: ComposerRequest, conversation: Conversation): Promise<void> {
    const response = await this.services.composer.handle(request, conversation);
    if (response) this.postAfterPatches(response);
  }

  /** For a message that goes with a change of the state, such as new attachments or a saved edit. */
  private postAfterPatches(message: ToWebview): void {
    const patches = this.batcher.drain();
    if (patches.length > 0) this.post({ type: 'patches', patches });
    this.post(message);
  }

  private onPageLoad(): void {
    this.disconnect();
    this.connect();
    this.ready.fire();
  }

  private sendPage(): void {
    // Discard batched patches, since the page that is sent below already includes them.
    this.batcher.drain();
    const { state, transcript, composer, forms } = this.shown;
    this.post({
      type: 'show',
      conversation: { state, ...transcript.latestPage() },
      draft: composer.draft,
      forms: forms.all,
    });
    this.post({ type: 'checkout', checkout: this.checkout });
    this.post({ type: 'composing', composing: this.services.composer.betweenTurns(this.shown).state });
    if (this.run) this.post({ type: 'run', run: this.run });
    this.watchForPage();
  }

  private watchForPage(): void {
    for (const subscription of this.pageSubscriptions.splice(0)) subscription.dispose();
    if (!this.connected) return;
    const { usage, history, log } = this.services;
    this.pageSubscriptions = [
      usage.watch(this.shown.id, (used) => this.post({ type: 'usage', usage: used })),
      watchRecent(history, this.shown, log, (recent) => this.post({ type: 'recent', recent })),
    ];
  }

  private async sendEarlier(conversation: Conversation, beforeTurnId: string): Promise<void> {
    const page = await conversation.transcript.pageBefore(beforeTurnId);
    if (this.connected && conversation === this.shown)
      this.batcher.add({ op: 'earlier', beforeTurnId, page });
  }

  private post(message: ToWebview): void {
    if (this.connected) this.port.post(message);
  }
}
