import { sep } from 'node:path';
import type { Goal } from '../../../../shared/goal';
import type { Turn } from '../../../../shared/transcript';
import { SerialQueue } from '../../../platform/serial-queue';
import type { v2 } from '../generated';
import { ignoring, RefusedError } from '../rpc/connection';
import type { RpcMethod, RpcParams, RpcResult } from '../rpc/methods';
import { MAX_PAGE, readAllPages } from '../rpc/pages';
import type { CodexServer } from '../server/server-supervisor';
import { fullOutput } from '../translation/items';
import { mergeReviewTurns, toTurn } from '../translation/turns';
import { THREAD_NOT_STORED } from './missing-thread';
import { turnsFrom } from './read-turns';
import { ThreadGoal } from './thread-goal';

const PINNED_SECTION = 'Pinned';

export interface ThreadSummary {
  readonly threadId: string;
  /** The thread's name, or else its first message. */
  readonly title: string;
  readonly name?: string;
  readonly folder: string;
  /** When its latest turn began, in epoch milliseconds. */
  readonly updatedAt: number;
  readonly pinned: boolean;
  readonly archived: boolean;
  readonly model?: string;
  readonly effort?: string;
}

export interface ThreadPage {
  readonly threads: readonly ThreadSummary[];
  readonly nextCursor?: string;
}

export interface ThreadMatch extends ThreadSummary {
  readonly snippet: string;
}

export interface StoredTurns {
  /** Oldest first. */
  readonly turns: readonly Turn[];
  /** Whole command output, by item id. */
  readonly outputs: ReadonlyMap<string, string>;
  readonly nextCursor?: string;
}

/** More than a screenful, but small: listing time grows with the page size, and we list again on every change. */
export const LIST_PAGE = 50;

/** Reads and organises the threads that Codex has stored, of every provider. */
export class ThreadHistory {
  private readonly renameQueue = new SerialQueue();

  constructor(private readonly server: CodexServer) {}

  /** Newest first, from Codex's index. */
  list(archived: boolean, cursor?: string): Promise<ThreadPage> {
    return this.query({ archived, cursor, limit: LIST_PAGE, useStateDbOnly: true });
  }

  /** Slow: Codex reads every session file and repairs its index. Not for the archive, where reverted threads repeat. */
  scan(cursor?: string): Promise<ThreadPage> {
    return this.query({ cursor, limit: LIST_PAGE });
  }

  async listPinned(): Promise<readonly ThreadSummary[]> {
    return (await this.query({ sectionId: await this.pinnedSection() })).threads;
  }

  /** Grows with the whole history. */
  listAll(archived: boolean): Promise<ThreadSummary[]> {
    return readAllPages(async (cursor) => {
      const { threads, nextCursor = null } = await this.query({ archived, cursor, useStateDbOnly: true });
      return { data: [...threads], nextCursor };
    });
  }

  /** Takes at most 100 ids. */
  async withIds(includedThreadIds: string[], archived: boolean): Promise<readonly ThreadSummary[]> {
    return (await this.query({ includedThreadIds, archived })).threads;
  }

  /** Those whose title has this part, in exactly this letter case. */
  async withExactTitle(searchTerm: string, archived: boolean): Promise<readonly ThreadSummary[]> {
    return (await this.query({ searchTerm, archived, useStateDbOnly: true })).threads;
  }

  /** Matches messages and replies in any letter case, but not those that a fork has from its source. */
  async search(
    searchTerm: string,
    archived: boolean,
    cursor?: string,
  ): Promise<{ matches: ThreadMatch[]; nextCursor?: string }> {
    const page = await this.request('thread/search', { searchTerm, archived, cursor, limit: MAX_PAGE });
    const matches = page.data.map(({ thread, snippet }) => ({ ...toSummary(thread), snippet }));
    return { matches, nextCursor: page.nextCursor ?? undefined };
  }

  /** The text around the first match in any of the thread's turns. Nothing if Codex cannot search this thread. */
  async findIn(threadId: string, searchTerm: string): Promise<string | undefined> {
    try {
      return (await this.request('thread/searchOccurrences', { threadId, searchTerm, limit: 1 })).data[0]
        ?.snippet;
    } catch (error) {
      if (error instanceof RefusedError) return undefined;
      throw error;
    }
  }

  async turnIds(threadId: string): Promise<string[]> {
    const params = { threadId, limit: MAX_PAGE, itemsView: 'notLoaded' } as const;
    const turns = await readAllPages((cursor) => this.request('thread/turns/list', { ...params, cursor }));
    return turns.map(({ id }) => id);
  }

  /** Returns undefined for a thread that Codex has not stored yet. */
  async read(threadId: string): Promise<ThreadSummary | undefined> {
    const read = await this.request('thread/read', { threadId }).catch(ignoring(THREAD_NOT_STORED));
    return read && toSummary(read.thread);
  }

  async goal(threadId: string): Promise<Goal | undefined> {
    return new ThreadGoal(threadId, await this.server.connection()).read();
  }

  async turns(threadId: string, limit: number, cursor?: string): Promise<StoredTurns> {
    const params = { threadId, limit, cursor, itemsView: 'full' } as const;
    const page = await this.request('thread/turns/list', params).catch(ignoring(THREAD_NOT_STORED));
    const turns = mergeReviewTurns(page?.data.toReversed() ?? []);
    const outputs = new Map<string, string>();
    for (const item of turns.flatMap(({ items }) => items)) {
      const output = fullOutput(item);
      if (output) outputs.set(item.id, output);
    }
    return { turns: turns.map(toTurn), outputs, nextCursor: page?.nextCursor ?? undefined };
  }

  /** The turn that holds the message with this client id, among those later than `afterTurnId`. */
  async turnWithMessage(threadId: string, clientId: string, afterTurnId?: string): Promise<Turn | undefined> {
    return (await this.turnsFrom(threadId, clientId, afterTurnId))[0];
  }

  /** The turn that has the message and the turns after it. Empty if the message is not found. */
  turnsFrom(threadId: string, clientId: string, afterTurnId?: string): Promise<Turn[]> {
    return turnsFrom((limit, cursor) => this.turns(threadId, limit, cursor), clientId, afterTurnId);
  }

  async rename(threadId: string, name: string): Promise<void> {
    await this.renameQueue.run(() => this.request('thread/name/set', { threadId, name }));
  }

  async hasName(threadId: string): Promise<boolean> {
    return Boolean((await this.request('thread/read', { threadId })).thread.name);
  }

  /** Returns whether it set the name. No rename in this process can come between the check and the write. */
  nameIfUnnamed(threadId: string, name: string): Promise<boolean> {
    return this.renameQueue.run(async () => {
      if (await this.hasName(threadId)) return false;
      await this.request('thread/name/set', { threadId, name });
      return true;
    });
  }

  async setPinned(threadId: string, pinned: boolean): Promise<void> {
    const sectionId = pinned ? await this.pinnedSection() : null;
    await this.request('thread/section/move', { threadId, sectionId });
  }

  async setArchived(threadId: string, archived: boolean): Promise<void> {
    await this.request(archived ? 'thread/archive' : 'thread/unarchive', { threadId });
  }

  private async query(filter: v2.ThreadListParams): Promise<ThreadPage> {
    const defaults: v2.ThreadListParams = { limit: MAX_PAGE, sortKey: 'recency_at', modelProviders: [] };
    const { data, nextCursor } = await this.request('thread/list', { ...defaults, ...filter });
    return { threads: data.map(toSummary), nextCursor: nextCursor ?? undefined };
  }

  private async pinnedSection(): Promise<string> {
    const { data } = await this.request('threadSection/list', { limit: MAX_PAGE });
    const section = data.find(({ name }) => name === PINNED_SECTION);
    if (!section) throw new Error(`Codex has no section named “${PINNED_SECTION}”.`);
    return section.id;
  }

  private async request<M extends RpcMethod>(method: M, params: RpcParams<M>): Promise<RpcResult<M>> {
    return (await this.server.connection()).request(method, params);
  }
}

function toSummary(thread: v2.Thread): ThreadSummary {
  return {
    threadId: thread.id,
    title: thread.name ?? thread.preview,
    name: thread.name ?? undefined,
    folder: thread.cwd,
    // Codex's `updatedAt` also moves when a thread is only released or restored.
    updatedAt: (thread.recencyAt ?? thread.updatedAt) * 1000,
    pinned: thread.section?.name === PINNED_SECTION,
    // A thread has no field for this; only its file moves.
    archived: thread.path?.includes(`${sep}archived_sessions${sep}`) ?? false,
    model: thread.model ?? undefined,
    effort: thread.reasoningEffort ?? undefined,
  };
}
