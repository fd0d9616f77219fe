import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ConversationAccount } from '../../../shared/accounts';
import { withAvailableModel } from '../../../shared/model-choice';
import type { Answer } from '../../../shared/prompts';
import type { AccountRouter } from '../../codex/accounts';
import type { PromptRules } from '../../codex/prompt-rules';
import {
  OtherProviderError,
  sideRequest,
  ThreadMissingError,
  type AccountServer,
  type LiveThread,
  type SideRequest,
  type ThreadEvent,
  type ThreadHistory,
  type ThreadSettings,
} from '../../codex/protocol';
import { Emitter } from '../../platform/events';
import { refuseReplacedFolder } from '../../platform/files/folder-links';
import type { ConversationTopic } from '../../platform/peers/peer-messages';
import type { Peer } from '../../platform/peers/peers';
import type { FromPlatform } from '../../platform/platform';
import type { Projects } from '../store/projects';
import type { StoredConversation } from '../store/stored-conversation';
import type { TranscriptModel } from '../transcript/transcript-model';
import type { AgentToolRegistry } from './agent-tool-registry';
import { ThreadSwitch } from './thread-switch';

const REJOINED =
  'This turn went on without a window. Review and Undo leave out what it changed from then on.';
const FORKED =
  'Codex cannot change the provider of a conversation, so this one goes on in a copy. History keeps the original under it.';

export function conversationLeaseName(home: string, conversationId: string): string {
  return `conversation:${conversationId}:${home}`;
}

export interface OwnershipServices extends FromPlatform<'leases' | 'peers' | 'log'> {
  readonly home: string;
  readonly accountRouter: AccountRouter;
  readonly threadHistory: ThreadHistory;
  readonly tools: AgentToolRegistry;
  readonly promptRules: PromptRules;
  readonly projects: Projects;
}

/** Who writes to a conversation. Codex allows one process; the lease says which, so that it can be asked. */
export class ThreadOwnership {
  private readonly received = new Emitter<ThreadEvent>();
  private readonly loaded = new Emitter<void>();
  private readonly warnings = new Set<string>();
  private readonly lease: string;
  private live?: LiveThread;
  /** Where `live` is loaded. */
  private server?: AccountServer;
  /** The system prompt that `live` was loaded with, unless Codex chose it. */
  private instructions?: string;
  /** As in `ThreadSettings`, when `live` was loaded. */
  private variables?: readonly string[];
  private otherPeer?: Peer;
  private readonly listener = (event: ThreadEvent): void => this.received.fire(event);

  /** What happens in the thread while this process owns it. */
  readonly onEvent = this.received.event;
  readonly onLoaded = this.loaded.event;
  readonly threadSwitch: ThreadSwitch;

  constructor(
    private readonly stored: StoredConversation,
    private readonly transcript: TranscriptModel,
    private readonly services: OwnershipServices,
  ) {
    this.lease = conversationLeaseName(services.home, stored.id);
    this.threadSwitch = new ThreadSwitch(stored, services.threadHistory, services.log);
  }

  /** The thread, while this process owns it. */
  get thread(): LiveThread | undefined {
    return this.live?.isOpen ? this.live : undefined;
  }

  /** The account that the thread is loaded on. Nothing while there is only the default one. */
  get account(): ConversationAccount | undefined {
    const { thread, server } = this;
    return thread && server && this.services.accountRouter.describe(server, this.stored.id, thread.isWorking);
  }

  /** The other process that owned it when we last checked. */
  get otherOwner(): Peer | undefined {
    return this.otherPeer;
  }

  async findOtherOwner(): Promise<Peer | undefined> {
    this.otherPeer = await this.services.leases.otherOwner(this.lease);
    return this.otherPeer;
  }

  /** Returns false if no other process owns the conversation. */
  async askOwner(type: ConversationTopic): Promise<boolean> {
    const { peers, home } = this.services;
    const owner = await this.findOtherOwner();
    if (owner) await peers.request(owner, { type, home, conversationId: this.stored.id });
    return owner !== undefined;
  }

  async forwardAnswer(promptId: string, answer: Answer): Promise<boolean> {
    const { peers, home } = this.services;
    const owner = await this.findOtherOwner();
    if (!owner) return false;
    return peers.request(owner, { type: 'answer', home, conversationId: this.stored.id, promptId, answer });
  }

  /** Has the other windows read the conversation again. */
  notifyPeers(type: 'changed' | 'draftChanged' = 'changed'): void {
    const { peers, home } = this.services;
    peers.broadcast({ type, home, conversationId: this.stored.id });
  }

  /**
   * Loads the thread here, starting it if need be, and moves it to the account of its next turn unless it is working.
   * Returns nothing if another process owns it.
   */
  async acquire(): Promise<LiveThread | undefined> {
    const { leases, accountRouter, promptRules } = this.services;
    if (this.thread?.isWorking) return this.thread;
    const isOurs = this.thread ?? (await leases.tryAcquire(this.lease, (peer) => (this.otherPeer = peer)));
    if (!isOurs) return undefined;
    this.otherPeer = undefined;
    try {
      refuseReplacedFolder(this.stored.read().folder);
      const server = await accountRouter.serverFor(this.stored.id);
      if (this.thread?.isWorking) return this.thread;
      if (accountRouter.hasMultipleAccounts) await this.fitModel(server);
      const { id, folder, settings: chosen } = this.stored.read();
      const { instructions, warning } = await promptRules.promptFor(id, folder, chosen.model, server);
      if (this.thread?.isWorking) return this.thread;
      const { variables, settings } = this.stored.read();
      const isSame = instructions === this.instructions && isDeepStrictEqual(variables, this.variables);
      if (server !== this.server || !isSame || this.thread?.needsReloadFor(settings.access))
        await this.thread?.release();
      this.instructions = instructions;
      this.variables = variables;
      if (this.thread) return this.thread;
      await this.load(server);
      this.loaded.fire();
      if (warning) this.transcript.addWarning('promptRules', warning);
      this.warnOfPolicy();
      return this.live;
    } catch (error) {
      await this.release();
      throw error;
    }
  }

  /** Goes to the account that the thread is loaded on, so that no other provider sees its text. */
  async sideRequest(request: SideRequest, signal: AbortSignal): Promise<string> {
    if (!this.thread || !this.server) throw new Error('The conversation is not loaded here.');
    return sideRequest(await this.server.server.connection(), request, signal);
  }

  /** On the account of the next turn, where `acquire` will look for it. Resolves with the new thread's id. */
  async forkBefore(threadId: string, turnId?: string): Promise<string> {
    const { threads } = await this.services.accountRouter.serverFor(this.stored.id);
    return threads.forkBefore(threadId, this.stored.read().folder, this.threadSettings, turnId);
  }

  /** Joins a turn that has outlived its window on a shared server. Returns whether there was one. */
  async rejoin(): Promise<boolean> {
    const { threadId } = this.stored.read();
    if (this.thread || !threadId || !(await this.services.accountRouter.runningTurnId(threadId)))
      return false;
    if (!(await this.acquire())) return false;
    this.transcript.addWarning('rejoined', REJOINED);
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
  private warnOfPolicy(): void {
    const policy = this.live?.policy;
    const texts = [...(policy?.warnings ?? []), policy?.accessWarning(this.stored.read().settings.access)];
    for (const text of texts) {
      if (!text || this.warnings.has(text)) continue;
      this.warnings.add(text);
      this.transcript.addWarning(text, text);
      this.services.log.warn(text);
    }
  }

  private async load(server: AccountServer): Promise<void> {
    this.server = server;
    const { threadId, folder, title } = this.stored.read();
    if (this.services.projects.nameOf(folder) === undefined) await mkdir(folder, { recursive: true });
    if (!existsSync(folder)) throw new Error(`The conversation’s folder no longer exists: ${folder}`);
    try {
      if (threadId) return await this.resume(server, threadId);
    } catch (error) {
      // A thread that was lost before its first message was empty, so another can take its place.
      if (!(error instanceof ThreadMissingError) || title !== '') throw error;
    }
    await this.start(server);
  }

  private async resume(server: AccountServer, threadId: string): Promise<void> {
    const { folder } = this.stored.read();
    if (this.services.accountRouter.hasMultipleAccounts && (await server.threads.hasOtherProvider(threadId)))
      return this.fork(server, threadId);
    try {
      this.live = await server.threads.resume(threadId, folder, this.threadSettings, this.listener);
    } catch (error) {
      if (error instanceof OtherProviderError) return this.fork(server, threadId);
      throw error;
    }
    await this.transcript.refresh(threadId);
  }

  /** Our data is keyed by the conversation's id and by turn ids, and a fork changes neither. */
  private async fork(server: AccountServer, threadId: string): Promise<void> {
    await this.fitModel(server);
    const { folder } = this.stored.read();
    const labels = await this.threadSwitch.currentLabels();
    const fork = await server.threads.fork(threadId, folder, this.threadSettings, this.listener);
    this.live = fork;
    this.stored.moveTo(fork.id, labels);
    await this.transcript.refresh(fork.id);
    this.transcript.addWarning('forked', FORKED);
    await this.threadSwitch.finish(threadId);
  }

  private async fitModel(server: AccountServer): Promise<void> {
    const catalog = await server.models.cached();
    const { settings, notice } = withAvailableModel(this.stored.read().settings, catalog) ?? {};
    if (settings) this.stored.update({ settings });
    if (notice) this.transcript.addWarning('model', notice);
  }

  private async start({ threads }: AccountServer): Promise<void> {
    const { tools } = this.services;
    const { folder, tools: toolNames } = this.stored.read();
    const specs = tools.specsOf(toolNames);
    const { thread, model } = await threads.start(folder, this.threadSettings, specs, this.listener);
    this.live = thread;
    // A thread keeps its model when the default changes, so the picker must keep it too.
    const current = this.stored.read().settings;
    this.stored.update({ threadId: thread.id, settings: { ...current, model: current.model ?? model } });
  }
}
