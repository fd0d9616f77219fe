import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ConversationAccount } from '../../shared/accounts';
import { messageOf } from '../../shared/errors';
import { fitModel } from '../../shared/model-choice';
import type { Answer } from '../../shared/prompts';
import type { Seating } from '../codex/accounts/seating';
import type { LiveThread } from '../codex/protocol/live-thread';
import type { Seat } from '../codex/protocol/seat';
import { askAside, type SideRequest } from '../codex/protocol/side-request';
import type { ThreadEvent } from '../codex/protocol/thread-events';
import type { ThreadHistory } from '../codex/protocol/thread-history';
import { OtherProviderError, ThreadMissingError, type ThreadSettings } from '../codex/protocol/threads';
import { Emitter } from '../platform/events';
import type { Log } from '../platform/log';
import type { ConversationMessage } from '../platform/peers/messages';
import type { Peer, Peers } from '../platform/peers/peers';
import type { PromptRules } from '../codex/prompt-rules/prompt-rules';
import type { Leases } from '../platform/peers/leases';
import type { Projects } from './projects';
import type { StoredConversation } from './stored-conversation';
import type { Tools } from './tools';
import type { Transcript } from './transcript';

const UNWATCHED =
  'This turn went on without a window. Review and Undo leave out what it changed from then on.';
const FORKED =
  'Codex cannot change the provider of a conversation, so this one goes on in a copy. The original is archived.';

export function leaseName(home: string, conversationId: string): string {
  return `conversation:${conversationId}:${home}`;
}

export interface CustodyServices {
  readonly home: string;
  readonly seating: Seating;
  readonly threadHistory: ThreadHistory;
  readonly leases: Leases;
  readonly peers: Peers;
  readonly tools: Tools;
  readonly promptRules: PromptRules;
  readonly projects: Projects;
  readonly log: Log;
}

/** Who writes to a conversation. Codex allows one process; the lease says which, so that it can be asked. */
export class Custody {
  private readonly received = new Emitter<ThreadEvent>();
  private readonly loaded = new Emitter<void>();
  private readonly explained = new Set<string>();
  private readonly lease: string;
  private live?: LiveThread;
  /** Where `live` is loaded. */
  private seat?: Seat;
  /** The system prompt that `live` was loaded with, unless Codex chose it. */
  private instructions?: string;
  /** As in `ThreadSettings`, when `live` was loaded. */
  private variables?: readonly string[];
  private otherPeer?: Peer;
  private readonly listener = (event: ThreadEvent): void => this.received.fire(event);

  /** What happens in the thread while this process holds it. */
  readonly onEvent = this.received.event;
  readonly onLoaded = this.loaded.event;

  constructor(
    private readonly stored: StoredConversation,
    private readonly transcript: Transcript,
    private readonly services: CustodyServices,
  ) {
    this.lease = leaseName(services.home, stored.id);
  }

  /** The thread, while this process holds it. */
  get thread(): LiveThread | undefined {
    return this.live?.isOpen ? this.live : undefined;
  }

  /** The account that the thread is loaded on. Nothing while there is only the default one. */
  get account(): ConversationAccount | undefined {
    const { thread, seat } = this;
    return thread && seat && this.services.seating.describe(seat, this.stored.id, thread.isAtWork);
  }

  /** The other process that held it when we last looked. */
  get other(): Peer | undefined {
    return this.otherPeer;
  }

  async look(): Promise<Peer | undefined> {
    this.otherPeer = await this.services.leases.otherHolder(this.lease);
    return this.otherPeer;
  }

  /** Returns false if no other process holds the conversation. */
  async askHolder(type: ConversationMessage['type']): Promise<boolean> {
    const { peers, home } = this.services;
    const holder = await this.look();
    if (holder) await peers.ask(holder, { type, home, conversationId: this.stored.id });
    return holder !== undefined;
  }

  async passAnswer(promptId: string, answer: Answer): Promise<void> {
    const { peers, home } = this.services;
    const holder = await this.look();
    if (holder)
      await peers.ask(holder, { type: 'answer', home, conversationId: this.stored.id, promptId, answer });
  }

  /** Has the other windows look at the conversation again. */
  tellOthers(type: 'changed' | 'draftChanged' = 'changed'): void {
    const { peers, home } = this.services;
    peers.broadcast({ type, home, conversationId: this.stored.id });
  }

  /**
   * Loads the thread here, starting it if need be, and moves it to the account of its next turn unless it is at work.
   * Returns nothing if another process holds it.
   */
  async acquire(): Promise<LiveThread | undefined> {
    if (this.thread?.isAtWork) return this.thread;
    this.otherPeer = this.thread ? undefined : await this.services.leases.acquire(this.lease);
    if (this.otherPeer) return undefined;
    try {
      const seat = await this.services.seating.seatFor(this.stored.id);
      if (this.thread?.isAtWork) return this.thread;
      if (this.services.seating.hasChoice) await this.fitModel(seat);
      const record = this.stored.read();
      const { instructions, warning } = await this.services.promptRules.promptFor(
        record.id,
        record.folder,
        record.settings.model,
        seat,
      );
      if (this.thread?.isAtWork) return this.thread;
      const { variables, settings } = this.stored.read();
      const isSame = instructions === this.instructions && isDeepStrictEqual(variables, this.variables);
      if (seat !== this.seat || !isSame || this.thread?.needsReloadFor(settings.access))
        await this.thread?.release();
      this.instructions = instructions;
      this.variables = variables;
      if (this.thread) return this.thread;
      await this.load(seat);
      this.loaded.fire();
      if (warning) this.transcript.explain('promptRules', warning);
      this.explainPolicy();
      return this.live;
    } catch (error) {
      await this.release();
      throw error;
    }
  }

  /** Goes to the account that the thread is loaded on, so that no other provider sees its text. */
  async askAside(request: SideRequest, signal: AbortSignal): Promise<string> {
    if (!this.thread || !this.seat) throw new Error('The conversation is not loaded here.');
    return askAside(await this.seat.server.connection(), request, signal);
  }

  /** On the account of the next turn, where `acquire` will look for it. Resolves with the new thread's id. */
  async forkBefore(threadId: string, turnId?: string): Promise<string> {
    const { threads } = await this.services.seating.seatFor(this.stored.id);
    return threads.forkBefore(threadId, this.stored.read().folder, this.threadSettings, turnId);
  }

  /** Takes up a turn that has outlived its window on a shared server. Returns whether there was one. */
  async rejoin(): Promise<boolean> {
    const { threadId } = this.stored.read();
    if (this.thread || !threadId || !(await this.services.seating.turnUnderWay(threadId))) return false;
    if (!(await this.acquire())) return false;
    this.transcript.explain('rejoined', UNWATCHED);
    return true;
  }

  async release(): Promise<void> {
    await this.thread?.release();
    this.services.leases.release(this.lease);
  }

  private get threadSettings(): ThreadSettings {
    const { settings, variables } = this.stored.read();
    return { ...settings, variables, instructions: this.instructions };
  }

  /** The log gets it too, since unattended work has nobody at the chat. */
  private explainPolicy(): void {
    const policy = this.live?.policy;
    const texts = [...(policy?.gaps ?? []), policy?.remarkOn(this.stored.read().settings.access)];
    for (const text of texts) {
      if (!text || this.explained.has(text)) continue;
      this.explained.add(text);
      this.transcript.explain(text, text);
      this.services.log.warn(text);
    }
  }

  private async load(seat: Seat): Promise<void> {
    this.seat = seat;
    const { threadId, folder, title } = this.stored.read();
    if (this.services.projects.nameOf(folder) === undefined) await mkdir(folder, { recursive: true });
    if (!existsSync(folder)) throw new Error(`The conversation’s folder no longer exists: ${folder}`);
    try {
      if (threadId) return await this.resume(seat, threadId);
    } catch (error) {
      // A thread that was lost before its first message held nothing, so another can take its place.
      if (!(error instanceof ThreadMissingError) || title !== '') throw error;
    }
    await this.start(seat);
  }

  private async resume(seat: Seat, threadId: string): Promise<void> {
    const { folder } = this.stored.read();
    if (this.services.seating.hasChoice && (await seat.threads.hasOtherProvider(threadId)))
      return this.fork(seat, threadId);
    try {
      this.live = await seat.threads.resume(threadId, folder, this.threadSettings, this.listener);
    } catch (error) {
      if (error instanceof OtherProviderError) return this.fork(seat, threadId);
      throw error;
    }
    await this.transcript.refresh(threadId);
  }

  /** All that we keep goes by the conversation's id and by turn ids, and neither changes. */
  private async fork(seat: Seat, threadId: string): Promise<void> {
    const { threadHistory, log } = this.services;
    await this.fitModel(seat);
    const { folder } = this.stored.read();
    const fork = await seat.threads.fork(threadId, folder, this.threadSettings, this.listener);
    this.live = fork;
    this.stored.moveTo(fork.id);
    await this.transcript.refresh(fork.id);
    this.transcript.explain('forked', FORKED);
    try {
      if ((await threadHistory.read(threadId))?.pinned) await threadHistory.setPinned(fork.id, true);
      await threadHistory.setArchived(threadId, true);
    } catch (error) {
      log.warn(`Could not archive thread ${threadId}: ${messageOf(error)}`);
    }
  }

  private async fitModel(seat: Seat): Promise<void> {
    const catalog = await seat.models.known();
    const { settings, notice } = fitModel(this.stored.read().settings, catalog) ?? {};
    if (settings) this.stored.update({ settings });
    if (notice) this.transcript.explain('model', notice);
  }

  private async start({ threads }: Seat): Promise<void> {
    const { tools } = this.services;
    const { folder, tools: toolNames } = this.stored.read();
    const { thread, model } = await threads.start(
      folder,
      this.threadSettings,
      tools.specsOf(toolNames),
      this.listener,
    );
    this.live = thread;
    // A thread keeps its model when the default changes, so the picker must keep it too.
    const current = this.stored.read().settings;
    this.stored.update({ threadId: thread.id, settings: { ...current, model: current.model ?? model } });
  }
}
