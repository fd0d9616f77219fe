import { open } from 'node:fs/promises';
import * as z from 'zod';
import { totalTokens, type TokenCounts } from '../../../../shared/usage';
import { BoundedMap } from '../../../platform/bounded-map';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';
import { toTokens, type ThreadEvent } from './thread-events';

/** A total outlives its thread's unloading, in case Codex reports it again when the thread is resumed. */
const MAX_THREADS = 1000;
const TAIL_BYTES = 64 * 1024;
const USAGE = z.object({
  input_tokens: z.number(),
  cached_input_tokens: z.number(),
  cache_write_input_tokens: z.number().default(0),
  output_tokens: z.number(),
});
const RECORD = z.object({
  payload: z.object({ turn_id: z.string(), usage: USAGE, turn_token_usage: USAGE }),
});

type TokensEvent = Extract<ThreadEvent, { type: 'tokens' }>;

interface Counted {
  /** Codex's running total, as it last reported it. */
  readonly total?: number;
  readonly turnId?: string;
  readonly inTurn: number;
  /** What we have counted and Codex has yet to report. */
  readonly ahead: number;
}

/** Counts the tokens of each model request of one Codex process, once. */
export class TokenCounter {
  private readonly threads = new BoundedMap<string, Counted>(MAX_THREADS);

  constructor(
    private readonly connection: Connection,
    private readonly emit: (threadId: string, event: TokensEvent) => void,
  ) {}

  /** Codex can report one request twice, so we count the increase of its running total. */
  onReport({ threadId, turnId, tokenUsage }: v2.ThreadTokenUsageUpdatedNotification): void {
    const total = tokenUsage.total.totalTokens;
    const known = this.inTurn(threadId, turnId);
    const increase = total - (known.total ?? total - tokenUsage.last.totalTokens);
    // Codex forgets an unreported request when it unloads the thread, and may repeat a report meanwhile.
    const covered = increase >= known.ahead ? known.ahead : 0;
    this.threads.set(threadId, { ...known, total, ahead: increase > 0 ? 0 : known.ahead });
    if (increase > covered) this.add(threadId, turnId, increase - covered, toTokens(tokenUsage.last));
  }

  /**
   * Codex reports a request only once its calls have returned, and so never if the turn ends at an approval. Its
   * rollout file has the count at once. Never rejects: without the file, the report is all that we have.
   */
  async countUnreported(threadId: string): Promise<void> {
    const record = await this.readLastRecord(threadId).catch(() => undefined);
    if (!record || !this.connection.isOpen) return;
    const used = toCounts(record.usage);
    const count = totalTokens(used);
    const known = this.inTurn(threadId, record.turn_id);
    if (count === 0 || totalTokens(toCounts(record.turn_token_usage)) - known.inTurn !== count) return;
    this.threads.set(threadId, { ...known, ahead: known.ahead + count });
    this.add(threadId, record.turn_id, count, used);
  }

  private add(threadId: string, turnId: string, count: number, used: TokenCounts): void {
    const known = this.inTurn(threadId, turnId);
    this.threads.set(threadId, { ...known, inTurn: known.inTurn + totalTokens(used) });
    this.emit(threadId, { type: 'tokens', count, turnId, used });
  }

  private inTurn(threadId: string, turnId: string): Counted {
    const known = this.threads.get(threadId);
    return known?.turnId === turnId ? known : { ahead: 0, ...known, turnId, inTurn: 0 };
  }

  private async readLastRecord(threadId: string): Promise<z.infer<typeof RECORD>['payload'] | undefined> {
    // A shared server goes on with the turn and reports it, and its files may be on another machine.
    if (this.connection.isShared) return undefined;
    const { thread } = await this.connection.request('thread/read', { threadId });
    if (!thread.path) return undefined;
    const file = await open(thread.path);
    try {
      const position = Math.max(0, (await file.stat()).size - TAIL_BYTES);
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
      const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
      const line = lines.findLast((each) => each.includes('"type":"token_usage_record"'));
      return line ? RECORD.parse(JSON.parse(line)).payload : undefined;
    } finally {
      await file.close();
    }
  }
}

function toCounts(usage: z.infer<typeof USAGE>): TokenCounts {
  return toTokens({
    inputTokens: usage.input_tokens,
    cachedInputTokens: usage.cached_input_tokens,
    cacheWriteInputTokens: usage.cache_write_input_tokens,
    outputTokens: usage.output_tokens,
  });
}
