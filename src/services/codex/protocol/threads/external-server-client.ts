import type { Turn } from '../../../../shared/transcript';
import type { Log } from '../../../platform/log';
import { WakeSignal } from '../../../platform/wake-signal';
import type { v2 } from '../generated';
import { Connection, ignoring } from '../rpc/connection';
import { MAX_PAGE } from '../rpc/pages';
import type { ServerTarget } from '../server/server-registry';
import { connectSocket } from '../server/socket';
import { toTurnContent, type TurnMessage } from '../translation/turn-input';
import { toTurn } from '../translation/turns';
import { THREAD_UNKNOWN } from './missing-thread';
import { runningTurn, turnsFrom } from './read-turns';

export const PROBE_TIMEOUT_MS = 5000;
const NO_ITEM_LIST = /items\/list is not supported/;
const NOT_READY = /no active turn|expected active turn|cannot steer|not ?steerable|thread not found/i;

export interface ExternalThread {
  readonly threadId: string;
  /** The thread's name, or else its first message. */
  readonly title: string;
  readonly folder: string;
  /** `waiting` means that a turn needs a person's answer. */
  readonly state: 'unloaded' | 'idle' | 'running' | 'waiting';
  /** True for a subagent's thread, and for an ephemeral one, which keeps no history. */
  readonly incidental: boolean;
}

export interface ExternalTurnState {
  readonly id: string;
  readonly status: 'running' | 'completed' | 'interrupted' | 'failed';
  readonly error?: string;
}

interface ItemPage {
  readonly data: readonly { readonly turnId: string; readonly item: v2.ThreadItem }[];
  readonly nextCursor: string | null;
}

/**
 * A client for a server that we do not own. It can read, add a message to a loaded thread, and retry a turn. It never
 * subscribes to a thread, so status changes are the only notifications that it gets.
 */
export class ExternalServerClient {
  constructor(readonly connection: Connection) {}

  static async connect(server: ServerTarget, clientVersion: string, log: Log): Promise<ExternalServerClient> {
    const { endpoint } = server;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), PROBE_TIMEOUT_MS);
    try {
      const { transport } = await connectSocket(server, deadline.signal);
      const connection = new Connection(transport, log);
      await connection.initialize(clientVersion);
      return new ExternalServerClient(connection);
    } catch (error) {
      const timedOut = deadline.signal.aborted;
      deadline.abort();
      throw timedOut ? new Error(`${endpoint} did not answer within ${PROBE_TIMEOUT_MS / 1000} s.`) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  get isOpen(): boolean {
    return this.connection.isOpen;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  async loadedIds(): Promise<string[]> {
    return (await this.connection.request('thread/loaded/list', {})).data;
  }

  /** Unlike `thread/list`, this includes threads that have had no turn yet. */
  async loadedThreads(): Promise<ExternalThread[]> {
    const threads = await Promise.all((await this.loadedIds()).map((id) => this.readThread(id)));
    return threads.filter((thread) => thread !== undefined);
  }

  /** The folder's most recent threads, loaded or not. */
  async storedThreads(folder: string): Promise<ExternalThread[]> {
    const params = { cwd: folder, limit: MAX_PAGE, modelProviders: [] };
    return (await this.connection.request('thread/list', params)).data.map(toExternalThread);
  }

  async readThread(threadId: string): Promise<ExternalThread | undefined> {
    const read = await this.connection.request('thread/read', { threadId }).catch(ignoring(THREAD_UNKNOWN));
    return read && toExternalThread(read.thread);
  }

  /** Newest first. */
  async latestTurns(threadId: string, limit: number): Promise<ExternalTurnState[]> {
    const params = { threadId, limit, itemsView: 'notLoaded' } as const;
    const page = await this.connection.request('thread/turns/list', params).catch(ignoring(THREAD_UNKNOWN));
    return (page?.data ?? []).map(({ id, status, error }) => ({
      id,
      status: status === 'inProgress' ? 'running' : status,
      error: error?.message,
    }));
  }

  runningTurn(threadId: string): Promise<string | undefined> {
    return runningTurn(this.connection, threadId);
  }

  /** The id of the turn that has the message with this client id. `latest` limits the search to that many items. */
  async turnWithMessage(threadId: string, clientId: string, latest?: number): Promise<string | undefined> {
    let cursor: string | null | undefined;
    do {
      const page = await this.items(threadId, latest ?? MAX_PAGE, cursor).catch(ignoring(THREAD_UNKNOWN));
      const found = page?.data.find(({ item }) => item.type === 'userMessage' && item.clientId === clientId);
      if (found) return found.turnId;
      cursor = page?.nextCursor;
    } while (cursor && latest === undefined);
    return undefined;
  }

  turnsFrom(threadId: string, clientId: string): Promise<Turn[]> {
    return turnsFrom(async (limit, cursor) => {
      const params = { threadId, limit, cursor, itemsView: 'full' } as const;
      const { data, nextCursor } = await this.connection.request('thread/turns/list', params);
      return { turns: data.toReversed().map(toTurn), nextCursor: nextCursor ?? undefined };
    }, clientId);
  }

  /** Runs the model again without new input. False if the thread cannot accept that right now. */
  async retry(threadId: string): Promise<boolean> {
    const started = this.connection.request('turn/start', { threadId, input: [] });
    return (await started.catch(ignoring(NOT_READY))) !== undefined;
  }

  /**
   * Steers the turn `turnId`, or else the running turn, or else starts one. Resolves with the turn's id once Codex
   * acknowledges the message, which is before it is stored, or with undefined if the thread cannot accept it now.
   */
  send(threadId: string, message: TurnMessage, turnId?: string): Promise<string | undefined> {
    const params = { threadId, ...toTurnContent(message) };
    const sent = turnId
      ? this.connection.request('turn/steer', { ...params, expectedTurnId: turnId }).then(() => turnId)
      : this.connection.request('turn/start', params).then(({ turn }) => turn.id);
    return sent.catch(ignoring(NOT_READY));
  }

  async waitForStatusChange(threadId: string, ms: number, signal: AbortSignal): Promise<void> {
    const wakeSignal = new WakeSignal();
    const listening = this.connection.onNotification(({ method, params }) => {
      if (method === 'thread/status/changed' && params.threadId === threadId) wakeSignal.wake();
    });
    await wakeSignal.wait(ms, signal).finally(() => listening.dispose());
  }

  /** Falls back to listing turns for a legacy-format or not yet indexed thread. `limit` then counts turns. */
  private async items(threadId: string, limit: number, cursor?: string | null): Promise<ItemPage> {
    const params = { threadId, limit, cursor, sortDirection: 'desc' } as const;
    const page = await this.connection.request('thread/items/list', params).catch(ignoring(NO_ITEM_LIST));
    if (page) return page;
    const turnParams = { ...params, itemsView: 'full' } as const;
    const { data, nextCursor } = await this.connection.request('thread/turns/list', turnParams);
    return { data: data.flatMap(({ id, items }) => items.map((item) => ({ turnId: id, item }))), nextCursor };
  }
}

function toExternalThread(thread: v2.Thread): ExternalThread {
  return {
    threadId: thread.id,
    title: thread.name ?? thread.preview,
    folder: thread.cwd,
    state: toState(thread.status),
    incidental: thread.ephemeral || Boolean(thread.parentThreadId),
  };
}

function toState(status: v2.ThreadStatus): ExternalThread['state'] {
  if (status.type === 'active') return status.activeFlags.length > 0 ? 'waiting' : 'running';
  return status.type === 'notLoaded' ? 'unloaded' : 'idle';
}
