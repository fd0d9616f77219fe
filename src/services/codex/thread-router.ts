import { randomUUID } from 'node:crypto';
import type { Answer } from '../../shared/prompts';
import type { FileEdit } from '../../shared/transcript';
import { toToolResponse } from './agent-tools';
import { toDenial } from './auto-review';
import type { Connection } from './connection';
import { toProposedEdit } from './file-edits';
import type { RequestId, ServerNotification, ServerRequest, v2 } from './generated';
import type { LiveThread } from './live-thread';
import { toExchange, type Exchange } from './prompts';
import { toThreadEvent, toTokens, type ThreadEvent } from './thread-events';

/** Hands what one Codex process says and asks to the thread that it concerns. */
export class ThreadRouter {
  private readonly threads = new Map<string, LiveThread>();
  /** A file approval carries no diff; it refers to an item that started earlier. */
  private readonly proposedEdits = new Map<string, readonly FileEdit[]>();
  /** By Codex's request id: what takes the prompt off the screen. */
  private readonly openPrompts = new Map<RequestId, () => void>();
  /** Of threads that are not ours. One promise each, so that what waits for it keeps its order. */
  private readonly parents = new Map<string, Promise<string | null>>();
  private readonly subagentModels = new Map<string, string | undefined>();
  private readonly tokenTotals = new Map<string, number>();

  constructor(private readonly connection: Connection) {
    connection.onNotification((notification) => this.route(notification));
    connection.handleRequests((request) => this.serve(request));
    void connection.closed.then(() => {
      for (const thread of this.threads.values()) thread.receive({ type: 'closed' });
    });
  }

  add(thread: LiveThread): void {
    this.threads.set(thread.id, thread);
  }

  remove(threadId: string): void {
    this.threads.delete(threadId);
  }

  noteProposal(item: v2.ThreadItem): void {
    if (item.type === 'fileChange' && item.status === 'inProgress')
      this.proposedEdits.set(item.id, item.changes.map(toProposedEdit));
  }

  private route(notification: ServerNotification): void {
    this.track(notification);
    const { threadId } = (notification.params ?? {}) as { threadId?: string };
    const thread = this.threads.get(threadId ?? '');
    const event = thread?.isOpen && toThreadEvent(notification);
    if (!thread) return this.routeSubagent(notification);
    if (!event) return;
    if (event.type === 'closed') this.remove(thread.id);
    thread.receive(event);
  }

  private routeSubagent({ method, params }: ServerNotification): void {
    if (method === 'item/autoApprovalReview/completed') {
      const item = toDenial(params);
      if (item) this.tellOwner(params.threadId, { type: 'denial', item });
    }
    if (method !== 'turn/started' && method !== 'turn/completed') return;
    const runningTurnId = method === 'turn/started' ? params.turn.id : undefined;
    this.tellOwner(params.threadId, { type: 'subagent', threadId: params.threadId, runningTurnId });
  }

  /** Codex can report one request twice, so its running total is what counts. */
  private countTokens({
    threadId,
    turnId,
    tokenUsage: { total, last },
  }: v2.ThreadTokenUsageUpdatedNotification): void {
    const count =
      total.totalTokens - (this.tokenTotals.get(threadId) ?? total.totalTokens - last.totalTokens);
    this.tokenTotals.set(threadId, total.totalTokens);
    if (count > 0) this.tellOwner(threadId, { type: 'tokens', count, turnId, used: toTokens(last) });
  }

  private tellOwner(threadId: string, event: ThreadEvent): void {
    const own = this.threads.get(threadId);
    if (own) return own.receive(event);
    this.ownerOf(threadId).then(
      (owner) => {
        const subagent = { threadId, model: this.subagentModels.get(threadId) };
        owner.receive(event.type === 'tokens' ? { ...event, subagent } : event);
      },
      // The thread is nobody's subagent.
      () => undefined,
    );
  }

  private track({ method, params }: ServerNotification): void {
    if (method === 'item/started') {
      this.noteProposal(params.item);
    } else if (method === 'item/completed') {
      this.proposedEdits.delete(params.item.id);
    } else if (method === 'thread/tokenUsage/updated') {
      this.countTokens(params);
    } else if (method === 'serverRequest/resolved') {
      this.openPrompts.get(params.requestId)?.();
      this.openPrompts.delete(params.requestId);
    }
  }

  private serve(request: ServerRequest): Promise<object> | undefined {
    if (request.method === 'item/tool/call') return this.callTool(request.params);
    const exchange = toExchange(request, randomUUID(), (itemId) => this.proposedEdits.get(itemId) ?? []);
    return exchange && this.ask(request.id, exchange);
  }

  private async callTool({ threadId, tool, arguments: input }: v2.DynamicToolCallParams): Promise<object> {
    const thread = await this.ownerOf(threadId);
    return toToolResponse(new Promise((answer) => thread.receive({ type: 'toolCall', tool, input, answer })));
  }

  private async ask(requestId: RequestId, { threadId, prompt, reply }: Exchange): Promise<object> {
    this.openPrompts.set(requestId, () => {});
    const thread = await this.ownerOf(threadId);
    return new Promise((resolve) => {
      // Codex may have withdrawn the request during the look-up.
      if (!this.openPrompts.has(requestId)) return;
      this.openPrompts.set(requestId, () => thread.receive({ type: 'promptClosed', promptId: prompt.id }));
      thread.receive({ type: 'prompt', prompt, answer: (answer: Answer) => resolve(reply(answer)) });
    });
  }

  /** A subagent belongs to the conversation that started it. */
  private async ownerOf(threadId: string): Promise<LiveThread> {
    const own = this.threads.get(threadId);
    if (own) return own;
    const parent = this.parents.get(threadId) ?? this.readParent(threadId);
    this.parents.set(threadId, parent);
    const parentId = await parent;
    if (!parentId) throw new Error(`No conversation in this window owns thread ${threadId}.`);
    return this.ownerOf(parentId);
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
