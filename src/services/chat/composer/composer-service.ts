import { randomUUID } from 'node:crypto';
import type { CaptureAttachment, Mention } from '../../../shared/attachments';
import type { ComposerCapture, ComposerMessage, ComposerRequest, ImageBytes } from '../../../shared/composer';
import { messageOf } from '../../../shared/errors';
import { isOpenRun } from '../../../shared/status-label';
import type { Conversation, Conversations } from '../../conversations';
import type { Runs } from '../../gate';
import type { Disposable } from '../../platform/events';
import type { FromPlatform } from '../../platform/platform';
import { BetweenTurnTasks } from './between-turn-tasks';
import type { ImageStore } from './image-store';
import type { MentionSearch } from './mention-search';
import { sentTexts } from './sent-texts';
import type { TitleAndSuggestions } from './title-and-suggestions';

/** Throws, with the reason, if there is nothing to attach. */
export type CaptureReader = (
  source: ComposerCapture,
  conversation: Conversation,
) => Promise<CaptureAttachment>;

export interface ComposerServiceParts extends FromPlatform<'log'> {
  readonly conversations: Conversations;
  readonly images: ImageStore;
  readonly search: MentionSearch;
  readonly titleAndSuggestions: TitleAndSuggestions;
  readonly runs: Pick<Runs, 'list'>;
}

/** Serves the message box's features other than text: images, mentions, compaction, suggestions and project changes. */
export class ComposerService {
  readonly search: MentionSearch;
  private readonly tasks = new WeakMap<Conversation, BetweenTurnTasks>();
  private imageCleanup?: Promise<void>;
  private readCapture?: CaptureReader;

  constructor(private readonly parts: ComposerServiceParts) {
    this.search = parts.search;
    parts.conversations.onSummaryChange((conversation) => this.betweenTurns(conversation));
  }

  setCaptureReader(reader: CaptureReader): Disposable {
    this.readCapture = reader;
    return { dispose: () => (this.readCapture = undefined) };
  }

  betweenTurns(conversation: Conversation): BetweenTurnTasks {
    const tasks =
      this.tasks.get(conversation) ?? new BetweenTurnTasks(conversation, this.parts.titleAndSuggestions);
    this.tasks.set(conversation, tasks);
    return tasks;
  }

  /** Resolves with the response, if the request has one. */
  async handle(request: ComposerRequest, conversation: Conversation): Promise<ComposerMessage | undefined> {
    switch (request.type) {
      case 'attachImages': {
        const attaching = this.attachImages(conversation, request.images);
        const refusal = await attaching.then(() => undefined, messageOf);
        return { type: 'imagesTaken', requestId: request.requestId, refusal };
      }
      case 'attach':
        return void this.attachMention(conversation, request.mention, request.mentionedAs);
      case 'capture': {
        const refusal = await this.capture(conversation, request).then(() => undefined, messageOf);
        return { type: 'captured', requestId: request.requestId, refusal };
      }
      case 'listSent':
        return { type: 'sentMessages', conversationId: conversation.id, texts: sentTexts(conversation) };
      case 'restoreText':
        return void conversation.composer.restoreToDraft({ text: request.text, attachments: [] });
      case 'review':
        return void (await this.review(conversation, request.instructions));
      case 'lookUp': {
        const { trigger, query } = request;
        const found =
          trigger === '/' ? this.search.skills(conversation) : this.search.mentions(conversation, query);
        // Only log a failure: a banner already reports problems with Codex, and typing must not be interrupted.
        const candidates = await found.catch((error: unknown) => this.warn('Mention search failed', error));
        return { type: 'candidates', trigger, query, candidates: candidates ?? [] };
      }
      case 'compact':
        if (request.wanted) await this.betweenTurns(conversation).compact();
        else this.betweenTurns(conversation).cancelCompaction();
        return undefined;
    }
  }

  attachMention({ composer }: Conversation, mention: Mention, mentionedAs?: string): void {
    composer.attach([{ ...mention, id: randomUUID(), mentionedAs }]);
  }

  async attachImages({ composer }: Conversation, images: readonly ImageBytes[]): Promise<void> {
    composer.attach(await this.parts.images.save(images));
    this.imageCleanup ??= this.parts.images
      .deleteUnused()
      .catch((error: unknown) => this.warn('Old images could not be deleted', error));
  }

  /** Without a folder, the conversation continues in a scratch folder. */
  async changeProject(conversation: Conversation, folder: string | undefined): Promise<void> {
    const runs = await this.parts.runs.list([conversation.state.folder]);
    if (runs.some((run) => run.conversationId === conversation.id && isOpenRun(run)))
      throw new Error('A gated run works in this conversation. Let it finish, or cancel it.');
    await conversation.moveTo(folder);
  }

  async dispose(): Promise<void> {
    for (const conversation of this.parts.conversations.all()) this.tasks.get(conversation)?.dispose();
    await this.imageCleanup;
  }

  private async capture(
    conversation: Conversation,
    { source, mentionedAs }: Extract<ComposerRequest, { type: 'capture' }>,
  ): Promise<void> {
    if (!this.readCapture) throw new Error('Only an editor can attach that.');
    const captured = await this.readCapture(source, conversation);
    const { composer, state } = conversation;
    // The older capture is out of date, unless it is of another terminal command.
    for (const old of state.attachments)
      if (
        old.kind === 'capture' &&
        old.source === source &&
        (source !== 'terminal' || old.name === captured.name)
      )
        composer.detach(old.id);
    composer.attach([{ ...captured, mentionedAs }]);
  }

  private async review(conversation: Conversation, instructions: string): Promise<void> {
    try {
      await conversation.startReview({ kind: 'custom', instructions });
    } catch (error) {
      conversation.composer.restoreToDraft({ text: `/review ${instructions}`, attachments: [] });
      throw error;
    }
  }

  private warn(what: string, error: unknown): undefined {
    this.parts.log.warn(`${what}: ${messageOf(error)}`);
  }
}
