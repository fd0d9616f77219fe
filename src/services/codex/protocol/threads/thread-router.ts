import { randomUUID } from 'node:crypto';
import type { Answer } from '../../../../shared/prompts';
import type { FileEdit } from '../../../../shared/transcript';
import type { TomlTable } from '../../../platform/files/toml-table';
import type {
  RequestId,
  ServerNotification,
  ServerNotificationEnvelope,
  ServerRequest,
  v2,
} from '../generated';
import type { Connection } from '../rpc/connection';
import { toToolResponse } from '../translation/agent-tools';
import { toDenial } from '../translation/auto-review';
import { toProposedEdit } from '../translation/file-edits';
import { toPrompt, type PromptRequest } from '../translation/prompt-request';
import { DeniedCommands } from './denied-commands';
import type { LiveThread } from './live-thread';
import { toThreadEvent, type ThreadEvent } from './thread-events';
import { TokenCounter } from './token-counter';
import { toHookRun, ToolHook } from './tool-hook';
import { blockedCall, toToolUse, type ToolUse } from './tool-use';

/** A call that takes this long may well be cut off, before Codex has reported the request that made it. */
const LONG_CALL_MS = 3000;

/** Routes one Codex process's notifications and requests to the thread that they concern. */
export class ThreadRouter {
  private readonly threads = new Map<string, LiveThread>();
  /** A file approval carries no diff; it refers to an item that started earlier. */
  private readonly proposedEdits = new Map<string, readonly FileEdit[]>();
  /** The function that closes each open prompt, by Codex's request id. */
  private readonly openPrompts = new Map<RequestId, () => void>();
  /** Parent ids of threads that we did not load. Waiters share one promise per thread, which keeps their order. */
  private readonly parents = new Map<string, Promise<string | null>>();
  private readonly subagentModels = new Map<string, string | undefined>();
  private readonly tokens: TokenCounter;
  /** The timer of each running call, by its item's id. */
  private readonly longCalls = new Map<string, NodeJS.Timeout>();
  /** The runs of our hook that Codex waits for, by their id. */
  private readonly hookRuns = new Map<string, Promise<unknown>>();
  private readonly hook: ToolHook;
  private readonly denied = new DeniedCommands();

  constructor(
    private readonly connection: Connection,
    hookFolder: string,
  ) {
    this.tokens = new TokenCounter(connection, (threadId, event) => this.dispatchToOwner(threadId, event));
    this.hook = new ToolHook(hookFolder, async (readInput) => {
      // The connecting hook's `hook/started` may still be on its way.
      await this.catchUp();
      await Promise.all(this.hookRuns.values());
      const denied = this.denied.isExpecting && this.denied.fromHookInput(await readInput());
      if (denied) this.dispatchToOwner(denied.threadId, { type: 'denial', item: denied.item });
    });
    connection.onNotification((notification) => this.route(notification));
    connection.handleRequests((request) => this.handleRequest(request));
    void connection.closed.then(() => {
      const { hasCrashed } = connection;
      for (const thread of this.threads.values()) thread.receive({ type: 'closed', hasCrashed });
      return this.hook.dispose();
    });
  }

  /** Must be included in the configuration of every thread that is routed here. */
  hookConfig(): Promise<TomlTable> {
    return this.hook.config();
  }

  add(thread: LiveThread): void {
    this.threads.set(thread.id, thread);
  }

  remove(threadId: string): void {
    this.threads.delete(threadId);
  }

  recordProposedEdits(item: v2.ThreadItem): void {
    if (item.type === 'fileChange' && item.status === 'inProgress')
      this.proposedEdits.set(item.id, item.changes.map(toProposedEdit));
  }

  private route(notification: ServerNotificationEnvelope): void {
    this.track(notification);
    this.routeToolUse(notification);
    const { threadId } = (notification.params ?? {}) as { threadId?: string };
    const thread = this.threads.get(threadId ?? '');
    const event = thread?.isOpen && toThreadEvent(notification);
    if (!thread) return this.routeSubagent(notification);
    if (thread.isOpen) thread.waits.receive(notification);
    if (!event) return;
    if (event.type === 'closed') this.remove(thread.id);
    thread.receive(event);
  }

  private routeToolUse(notification: ServerNotificationEnvelope): void {
    const { method, params } = notification;
    if (method === 'hook/completed') this.hookRuns.delete(params.run.id);
    const use = toToolUse(notification, this.connection.isShared);
    if (use) this.watchCall(use);
    if (use) this.denied.track(use);
    if (use && method === 'hook/started' && toHookRun(params.run)) {
      const { id } = params.run;
      const dispatch = (): Promise<void> => this.dispatchToolUse(use, () => this.hookRuns.has(id));
      // Plugins' hooks are reported after ours, but run beside it. They must be known when the call ends.
      this.hookRuns.set(id, use.step === 'ended' ? this.catchUp().then(dispatch) : dispatch());
    } else if (use) void this.dispatchToolUse(use);
  }

  private watchCall(use: ToolUse): void {
    if (use.step !== 'started' && use.step !== 'ended') return;
    const { threadId, callId } = use;
    clearTimeout(this.longCalls.get(callId));
    this.longCalls.delete(callId);
    if (use.step === 'ended') return;
    const count = (): void => {
      this.longCalls.delete(callId);
      void this.tokens.countUnreported(threadId);
    };
    this.longCalls.set(callId, setTimeout(count, LONG_CALL_MS).unref());
  }

  /** Resolves when the notifications that Codex has sent so far have been received. Never rejects. */
  private catchUp(): Promise<unknown> {
    return this.connection.request('thread/loaded/list', { limit: 1 }).catch(() => undefined);
  }

  /** Resolves when the owning thread is ready for Codex to continue. Never rejects. */
  private async dispatchToolUse(use: ToolUse, isWaiting = (): boolean => true): Promise<void> {
    const own = this.threads.get(use.threadId);
    const owner = own ?? (await this.findOwner(use.threadId).catch(() => undefined));
    const work: Promise<unknown>[] = [];
    const waitFor = (each: Promise<unknown>): void => void work.push(each);
    if (owner?.isOpen) owner.receive({ type: 'toolUse', use, isSubagent: !own, isWaiting, waitFor });
    await Promise.allSettled(work);
  }

  private routeSubagent({ method, params }: ServerNotification): void {
    if (method === 'item/autoApprovalReview/completed') {
      const item = toDenial(params);
      if (item) this.dispatchToOwner(params.threadId, { type: 'denial', item });
    }
    if (method !== 'turn/started' && method !== 'turn/completed') return;
    const runningTurnId = method === 'turn/started' ? params.turn.id : undefined;
    this.dispatchToOwner(params.threadId, { type: 'subagent', threadId: params.threadId, runningTurnId });
  }

  private dispatchToOwner(threadId: string, event: ThreadEvent): void {
    const own = this.threads.get(threadId);
    if (own) return own.receive(event);
    this.findOwner(threadId).then(
      (owner) => {
        const subagent = { threadId, model: this.subagentModels.get(threadId) };
        owner.receive(event.type === 'tokens' ? { ...event, subagent } : event);
      },
      // The thread is not a subagent of any of ours.
      () => undefined,
    );
  }

  private track({ method, params }: ServerNotification): void {
    if (method === 'item/started') this.recordProposedEdits(params.item);
    else if (method === 'item/completed') this.proposedEdits.delete(params.item.id);
    else if (method === 'thread/tokenUsage/updated') this.tokens.onReport(params);
    else if (method === 'serverRequest/resolved') {
      this.openPrompts.get(params.requestId)?.();
      this.openPrompts.delete(params.requestId);
    }
  }

  private handleRequest(request: ServerRequest): Promise<object> | undefined {
    if (request.method === 'item/tool/call') return this.callTool(request.params);
    const parsed = toPrompt(request, randomUUID(), (itemId) => this.proposedEdits.get(itemId) ?? []);
    return parsed && this.ask(request, parsed);
  }

  private async callTool({ threadId, tool, arguments: input }: v2.DynamicToolCallParams): Promise<object> {
    const thread = await this.findOwner(threadId);
    return toToolResponse(new Promise((answer) => thread.receive({ type: 'toolCall', tool, input, answer })));
  }

  private async ask(
    request: ServerRequest,
    { threadId, prompt, ruleRequest, reply }: PromptRequest,
  ): Promise<object> {
    const requestId = request.id;
    const call = blockedCall(request);
    this.openPrompts.set(requestId, () => {});
    const thread = await this.findOwner(threadId);
    if (call) await this.dispatchToolUse({ step: 'waiting', threadId, ...call });
    void this.tokens.countUnreported(threadId);
    const response = await new Promise<object>((resolve) => {
      // Codex may have withdrawn the request during the look-up.
      if (!this.openPrompts.has(requestId)) return;
      this.openPrompts.set(requestId, () => thread.receive({ type: 'promptClosed', promptId: prompt.id }));
      thread.receive({
        type: 'prompt',
        prompt,
        ruleRequest,
        answer: (answer: Answer) => resolve(reply(answer)),
      });
    });
    if (call) await this.dispatchToolUse({ step: 'answered', threadId, ...call });
    return response;
  }

  /** A subagent belongs to the conversation that started it. */
  private async findOwner(threadId: string): Promise<LiveThread> {
    const own = this.threads.get(threadId);
    if (own) return own;
    const parent = this.parents.get(threadId) ?? this.readParent(threadId);
    this.parents.set(threadId, parent);
    const parentId = await parent;
    if (!parentId) throw new Error(`No conversation in this window owns thread ${threadId}.`);
    return this.findOwner(parentId);
  }

  private async readParent(threadId: string): Promise<string | null> {
    try {
      const { thread } = await this.connection.request('thread/read', { threadId });
      this.subagentModels.set(threadId, thread.model ?? undefined);
      return thread.parentThreadId;
    } catch (error) {
      this.parents.delete(threadId);
      throw error;
    }
  }
}
