import { isDeepStrictEqual } from 'node:util';
import { activityWithoutOwner } from '../../../shared/conversation';
import { messageOf } from '../../../shared/errors';
import type { HistoryEntry, HistoryList } from '../../../shared/history';
import type { ThreadHistory, ThreadPage, ThreadSummary } from '../../codex/protocol';
import { Emitter } from '../../platform/events';
import type { ConversationRecord, ConversationStore } from '../store/conversation-store';
import { NO_MESSAGES } from '../store/error-messages';
import { titleFromDraft, titleFromText } from '../store/message-text';
import type { Projects } from '../store/projects';

export type HistoryFilter = 'active' | 'archived';

/** Listing has Codex compare its index with its session files at most this often. */
const SCAN_INTERVAL_MS = 60_000;

/** What History reads besides Codex's list and our rows. */
export interface HistorySources {
  hasOwner(conversationId: string): Promise<boolean>;
  /** The threads of deleted conversations. */
  trashedThreads(): ReadonlySet<string>;
  /** Tells the other windows that the list has changed. */
  notifyPeers(): void;
}

/** All conversations of the Codex home: Codex's threads, joined with their live status and with our drafts. */
export class History {
  private readonly pages: Record<HistoryFilter, number> = { active: 1, archived: 1 };
  private readonly changed = new Emitter<void>();
  private scannedAt = -Infinity;

  readonly onChange = this.changed.event;

  constructor(
    private readonly threads: ThreadHistory,
    private readonly store: ConversationStore,
    private readonly projects: Projects,
    private readonly sources: HistorySources,
  ) {}

  invalidate(): void {
    this.changed.fire();
  }

  /** For a change made in this window, which the others must show too. */
  publishChange(): void {
    this.invalidate();
    this.sources.notifyPeers();
  }

  /** The next `list` reaches a page further back. */
  showMore(filter: HistoryFilter): void {
    this.pages[filter]++;
    this.refresh();
  }

  /** Also looks for session files that Codex has not indexed, such as one copied in by hand. */
  refresh(): void {
    this.scannedAt = -Infinity;
    this.invalidate();
  }

  /** Drafts are listed even when Codex cannot be reached. */
  async list(filter: HistoryFilter): Promise<HistoryList> {
    const unsent = this.store.countUnsent();
    const listed = await this.readThreads(filter).catch((error: unknown) => ({ error: messageOf(error) }));
    const recorded = 'error' in listed ? [] : await this.join(listed.threads, unsent);
    const known = new Set(recorded.map(({ id }) => id));
    const drafts = filter === 'active' ? this.drafts(unsent).filter(({ id }) => !known.has(id)) : [];
    const entries = [...drafts, ...recorded].sort((a, b) => b.updatedAt - a.updatedAt);
    return 'error' in listed
      ? { entries, hasMore: false, error: listed.error }
      : { entries, hasMore: listed.nextCursor !== undefined };
  }

  /** Looks in titles, messages and replies, of archived conversations too. */
  async search(term: string): Promise<HistoryEntry[]> {
    const matches = await Promise.all([this.threads.search(term, false), this.threads.search(term, true)]);
    return this.join(matches.flat(), this.store.countUnsent());
  }

  /** The newest that are not archived, however far back they lie. */
  async withTitle(part: string, limit: number): Promise<HistoryEntry[]> {
    return this.join(await this.threads.searchByTitle(part, limit), this.store.countUnsent());
  }

  async setPinned({ threadId }: HistoryEntry, pinned: boolean): Promise<void> {
    if (!threadId) throw new Error(NO_MESSAGES);
    await this.threads.setPinned(threadId, pinned);
    this.publishChange();
  }

  private async readThreads(filter: HistoryFilter): Promise<ThreadPage> {
    const [pinned, latest] = await Promise.all([
      // They are listed however old they are.
      filter === 'active' ? this.threads.listPinned() : [],
      this.readPages(filter, (cursor) => this.threads.list(filter === 'archived', cursor)),
    ]);
    if (filter === 'active') void this.scanInBackground(latest);
    const byId = new Map([...pinned, ...latest.threads].map((thread) => [thread.threadId, thread]));

    return { threads: [...byId.values()], nextCursor: latest.nextCursor };
  }

  private async readPages(
    filter: HistoryFilter,
    read: (cursor?: string) => Promise<ThreadPage>,
  ): Promise<ThreadPage> {
    const threads: ThreadSummary[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < this.pages[filter] && (page === 0 || cursor); page++) {
      const next = await read(cursor);
      threads.push(...next.threads);
      cursor = next.nextCursor;
    }
    return { threads, nextCursor: cursor };
  }

  /** A scan grows with the whole history, so no list waits for it. If it fails, the list stays as it is. */
  private async scanInBackground(listed: ThreadPage): Promise<void> {
    if (performance.now() - this.scannedAt < SCAN_INTERVAL_MS) return;
    this.scannedAt = performance.now();
    const scanned = await this.readPages('active', (cursor) => this.threads.scan(cursor)).catch(() => listed);
    if (!isDeepStrictEqual(scanned.threads, listed.threads)) this.invalidate();
  }

  private join(
    threads: readonly ThreadSummary[],
    unsent: ReadonlyMap<string, number>,
  ): Promise<HistoryEntry[]> {
    const records = this.store.byThreads(threads.map(({ threadId }) => threadId));
    const byThread = new Map(records.map((record) => [record.threadId, record]));
    const toEntry = async (thread: ThreadSummary): Promise<HistoryEntry> => {
      const record = byThread.get(thread.threadId);
      const { id = `thread:${thread.threadId}`, folder = thread.folder, activity = 'idle' } = record ?? {};
      const isCutOff = activityWithoutOwner(activity) !== activity && !(await this.sources.hasOwner(id));
      return {
        ...thread,
        id,
        folder,
        title: titleFromText(thread.title) || record?.title || 'Untitled',
        project: this.projects.nameOf(folder),
        worktree: this.projects.worktreeOf(folder),
        activity: isCutOff ? activityWithoutOwner(activity) : activity,
        unsent: unsent.get(id) ?? 0,
      };
    };
    const trashed = threads.some(({ archived }) => archived)
      ? this.sources.trashedThreads()
      : new Set<string>();
    return Promise.all(
      threads.filter(({ threadId, archived }) => !(archived && trashed.has(threadId))).map(toEntry),
    );
  }

  private drafts(unsent: ReadonlyMap<string, number>): HistoryEntry[] {
    const toEntry = ({ id, folder, updatedAt, draft, attachments }: ConversationRecord): HistoryEntry => ({
      id,
      folder,
      updatedAt,
      pinned: false,
      archived: false,
      title: titleFromDraft(
        this.store.outboxOf(id).pending()[0] ?? { text: draft, attachments },
        this.store.formsOf(id).get('goal'),
      ),
      project: this.projects.nameOf(folder),
      worktree: this.projects.worktreeOf(folder),
      activity: 'idle',
      unsent: unsent.get(id) ?? 0,
    });
    return this.store
      .unrecorded()
      .map(toEntry)
      .filter(({ title }) => title !== '');
  }
}
