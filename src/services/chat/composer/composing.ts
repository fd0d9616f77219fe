import { randomUUID } from 'node:crypto';
import type { Mention } from '../../../shared/attachments';
import type { ComposingMessage, ComposingRequest, ImageBytes } from '../../../shared/composing';
import { messageOf } from '../../../shared/errors';
import { isOpenRun } from '../../../shared/run-standing';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';
import type { Runs } from '../../gate/api';
import type { Log } from '../../platform/log';
import type { Finder } from './finder';
import type { Hints } from './hints';
import type { Images } from './images';
import { Interlude } from './interlude';

export interface ComposingParts {
  readonly conversations: Conversations;
  readonly images: Images;
  readonly finder: Finder;
  readonly hints: Hints;
  readonly runs: Pick<Runs, 'list'>;
  readonly log: Log;
}

/** Serves the message box's features other than text: images, mentions, compaction, suggestions and project changes. */
export class Composing {
  readonly finder: Finder;
  private readonly interludes = new Map<Conversation, Interlude>();
  private sweeping?: Promise<void>;

  constructor(private readonly parts: ComposingParts) {
    this.finder = parts.finder;
    parts.conversations.onSummaryChange((conversation) => this.interludeOf(conversation));
  }

  interludeOf(conversation: Conversation): Interlude {
    const interlude = this.interludes.get(conversation) ?? new Interlude(conversation, this.parts.hints);
    this.interludes.set(conversation, interlude);
    return interlude;
  }

  /** Resolves with the response, if the request has one. */
  async perform(
    request: ComposingRequest,
    conversation: Conversation,
  ): Promise<ComposingMessage | undefined> {
    switch (request.type) {
      case 'attachImages': {
        const refusal = await this.attachImages(conversation, request.images).then(
          () => undefined,
          messageOf,
        );
        return { type: 'imagesTaken', requestId: request.requestId, refusal };
      }
      case 'attach':
        return void this.mention(conversation, request.mention);
      case 'lookUp': {
        const { trigger, query } = request;
        const found =
          trigger === '/' ? this.finder.skills(conversation) : this.finder.mentions(conversation, query);
        // Only log a failure: a banner already reports problems with Codex, and typing must not be interrupted.
        const candidates = await found.catch((error: unknown) => this.warn('Mention search failed', error));
        return { type: 'candidates', trigger, query, candidates: candidates ?? [] };
      }
      case 'compact':
        if (request.wanted) await this.interludeOf(conversation).compact();
        else this.interludeOf(conversation).cancelCompaction();
        return undefined;
    }
  }

  mention({ composer }: Conversation, mention: Mention): void {
    composer.attach([{ ...mention, id: randomUUID() }]);
  }

  async attachImages({ composer }: Conversation, images: readonly ImageBytes[]): Promise<void> {
    composer.attach(await this.parts.images.keep(images));
    this.sweeping ??= this.parts.images
      .sweep()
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
    for (const interlude of this.interludes.values()) interlude.dispose();
    await this.sweeping;
  }

  private warn(what: string, error: unknown): undefined {
    this.parts.log.warn(`${what}: ${messageOf(error)}`);
  }
}
