import type { ServerChoice } from './discovery';

export interface ThreadQuery {
  readonly server: ServerChoice;
  /** If set, `folder` is ignored. */
  readonly threadId?: string;
  readonly folder: string;
}

export interface FoundThread {
  readonly threadId: string;
  readonly title: string;
  readonly folder: string;
  /** `managed` for a Wheelhouse conversation, which is reached through its outbox. */
  readonly endpoint: string;
  readonly source: string;
  /** The thread is loaded on that server, or owned by a Wheelhouse process. */
  readonly live: boolean;
}

export interface ThreadMatches {
  readonly threads: readonly FoundThread[];
  /** An error message for each server that could not be searched. */
  readonly failures: readonly string[];
}

/** No thread matches. Unlike an ambiguous match, this may resolve itself, so callers can retry. */
export class NoThreadError extends Error {}

/** Keeps one entry for each thread: the first that is live, or else the first. */
export function dedupeThreads(threads: readonly FoundThread[]): FoundThread[] {
  const liveFirst = threads.toSorted((a, b) => Number(b.live) - Number(a.live));
  return [...Map.groupBy(liveFirst, ({ threadId }) => threadId).values()].flatMap((same) => same.slice(0, 1));
}

/** Returns the only live thread or, if none is live, the only thread. Throws if there are none or several. */
export function chooseThread({ threads, failures }: ThreadMatches, query: ThreadQuery): FoundThread {
  const { threadId, folder } = query;
  const live = threads.filter((thread) => thread.live);
  const [first, ...others] = live.length > 0 ? live : threads;
  if (!first) {
    const missing = threadId ? `Thread ${threadId} is not open` : `No thread of ${folder} is open`;
    throw new NoThreadError([`${missing} on a server that could be reached.`, ...failures].join('\n'));
  }
  if (others.length === 0) return first;
  const rows = [first, ...others].map((each) => `  ${each.threadId}  ${each.endpoint}  ${each.title}`);
  throw new Error([`${rows.length} threads of ${folder} match. Choose one by its id:`, ...rows].join('\n'));
}
