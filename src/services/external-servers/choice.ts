import type { ServerChoice } from './discovery';

export interface Wanted {
  readonly server: ServerChoice;
  /** Wins over the folder. */
  readonly threadId?: string;
  readonly folder: string;
}

export interface FoundThread {
  readonly threadId: string;
  readonly title: string;
  readonly folder: string;
  /** `managed` for one of ours, which is reached through its outbox. */
  readonly endpoint: string;
  readonly source: string;
  /** Loaded on that server, or held by a process of ours. */
  readonly live: boolean;
}

export interface Search {
  readonly threads: readonly FoundThread[];
  /** Why each server that could not be asked could not. */
  readonly failures: readonly string[];
}

/** Unlike an ambiguity, this may pass by itself. */
export class NoThreadError extends Error {}

/** A thread that is found in several places counts once, in the first place where it is live. */
export function merge(threads: readonly FoundThread[]): FoundThread[] {
  const liveFirst = threads.toSorted((a, b) => Number(b.live) - Number(a.live));
  return [...Map.groupBy(liveFirst, ({ threadId }) => threadId).values()].flatMap((same) => same.slice(0, 1));
}

/** The one live thread, or else the one thread. */
export function choose({ threads, failures }: Search, { threadId, folder }: Wanted): FoundThread {
  const live = threads.filter((thread) => thread.live);
  const [first, ...others] = live.length > 0 ? live : threads;
  if (!first) {
    const missing = threadId ? `Thread ${threadId} is not open` : `No thread of ${folder} is open`;
    throw new NoThreadError([`${missing} on a server that could be reached.`, ...failures].join('\n'));
  }
  if (others.length === 0) return first;
  const rows = [first, ...others].map((each) => `  ${each.threadId}  ${each.endpoint}  ${each.title}`);
  throw new Error([`${rows.length} threads of ${folder} fit. Choose one by its id:`, ...rows].join('\n'));
}
