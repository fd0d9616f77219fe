import { foldForSearch, type HistoryEntry } from '../../../shared/history';
import type { ThreadHistory, ThreadMatch, ThreadSummary } from '../../codex/protocol';
import type { ConversationStore } from '../store/conversation-store';
import { versionEntry, type HistoryEntries } from './history-entries';

/** Of current conversations, and again of archived ones. Codex also takes at most this many ids in a request. */
const MAX_MATCHES = 100;
/** Bounds the search of an archive that is full of one conversation's versions. */
const MAX_TEXT_PAGES = 10;
/** Reading every title grows with the whole history, so one reading serves a search as it is typed. */
const TITLES_MAX_AGE_MS = 30_000;
const MAX_TITLE_CHARS = 200;

interface Title {
  readonly threadId: string;
  readonly folded: string;
  readonly updatedAt: number;
}

/** Finds each conversation once, by its title or by text in any of its versions. */
export class HistorySearch {
  private readonly titles = new Map<boolean, { readAt: number; all: Promise<Title[]>; last?: Title[] }>();

  constructor(
    private readonly threads: ThreadHistory,
    private readonly store: ConversationStore,
    private readonly entries: HistoryEntries,
  ) {}

  forgetTitles(): void {
    this.titles.clear();
  }

  /** Archived ones come last. Otherwise a match in the title comes before one in the text. */
  async all(term: string): Promise<HistoryEntry[]> {
    const spellings = [...new Set([term.normalize('NFC'), term.normalize('NFD'), term])];
    const [drafts, titled, texts] = await Promise.all([
      this.entries.drafts(),
      Promise.all([false, true].map((archived) => this.byTitle(term, archived))),
      Promise.all([false, true].flatMap((archived) => spellings.map((each) => this.byText(each, archived)))),
    ]);
    const direct = [...titled.flat(), ...this.entries.classify(texts.flat()).current];
    const found = [
      ...drafts.filter(({ title }) => foldForSearch(title).includes(foldForSearch(term))),
      ...(await this.entries.ofThreads(direct)),
    ];
    const byId = new Map(found.map((entry) => [entry.id, entry]));
    const { versions } = this.entries.classify(texts.flat());
    const others = versions
      .filter(({ left }) => !byId.has(left.conversationId))
      .sort((a, b) => (a.left.leftAt ?? 0) - (b.left.leftAt ?? 0));
    const latest = new Map(others.map((match) => [match.left.conversationId, match]));
    const inherited = [...latest.values()].map(async ({ thread, left }): Promise<HistoryEntry[]> => {
      const entry =
        drafts.find(({ id }) => id === left.conversationId) ?? (await this.entryOf(left.conversationId));
      if (!entry) return [];
      // A fork's file lacks the turns that it shares with its source, so Codex finds those only in the source.
      const snippet = entry.threadId && (await this.snippetIn(entry.threadId, spellings));
      if (snippet) return [{ ...entry, snippet }];
      return [{ ...entry, snippet: thread.snippet, matchedVersion: versionEntry(entry, thread, left) }];
    });
    const all = [...byId.values(), ...(await Promise.all(inherited)).flat()];
    return all.sort((a, b) => Number(a.archived) - Number(b.archived));
  }

  /**
   * Newest first. Codex compares titles byte by byte, so we compare them here.
   * `isUrgent` takes the last reading of the titles rather than wait for a new one.
   */
  async byTitle(part: string, archived: boolean, isUrgent = false): Promise<ThreadSummary[]> {
    const wanted = foldForSearch(part);
    const [listed, exact] = await Promise.all([
      this.allTitles(archived, isUrgent),
      this.threads.withExactTitle(part, archived),
    ]);
    // Our rows have what was named here since the titles were read, and `exact` what another program has.
    const candidates = [...this.store.titles(archived).map(toTitle), ...listed]
      .filter(({ folded }) => folded.includes(wanted))
      .sort((a, b) => b.updatedAt - a.updatedAt);
    const ids = new Set(candidates.map(({ threadId }) => threadId));
    for (const { threadId } of this.store.versions.byThreads(archived ? [...ids] : [])) ids.delete(threadId);
    const fresh = await this.threads.withIds([...ids].slice(0, MAX_MATCHES), archived);
    const matches = [...fresh.filter((thread) => toTitle(thread).folded.includes(wanted)), ...exact];
    const unique = new Map(matches.map((thread) => [thread.threadId, thread]));
    return this.entries.classify([...unique.values()]).current.sort((a, b) => b.updatedAt - a.updatedAt);
  }

  private async byText(term: string, archived: boolean): Promise<ThreadMatch[]> {
    const matches: ThreadMatch[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < MAX_TEXT_PAGES; page++) {
      const next = await this.threads.search(term, archived, cursor);
      matches.push(...next.matches);
      cursor = next.nextCursor;
      const { current, versions } = this.entries.classify(matches);
      const owners = new Set(versions.map(({ left }) => left.conversationId));
      if (!cursor || current.length + owners.size >= MAX_MATCHES) break;
    }
    return matches;
  }

  private async entryOf(conversationId: string): Promise<HistoryEntry | undefined> {
    const threadId = this.store.get(conversationId)?.threadId;
    const thread = threadId ? await this.threads.read(threadId) : undefined;
    return thread && (await this.entries.ofThreads([thread]))[0];
  }

  private async snippetIn(threadId: string, spellings: readonly string[]): Promise<string | undefined> {
    return (await Promise.all(spellings.map((term) => this.threads.findIn(threadId, term)))).find(Boolean);
  }

  private async allTitles(archived: boolean, isUrgent: boolean): Promise<Title[]> {
    let reading = this.titles.get(archived);
    if (!reading || performance.now() - reading.readAt > TITLES_MAX_AGE_MS) {
      const all = this.threads.listAll(archived).then((threads) => threads.map(toTitle));
      const next = (reading = { readAt: performance.now(), all, last: reading?.last });
      this.titles.set(archived, next);
      all.then(
        (titles) => (next.last = titles),
        () => this.titles.delete(archived),
      );
    }
    return (isUrgent && reading.last) || reading.all;
  }
}

function toTitle({
  threadId,
  title,
  updatedAt,
}: Pick<ThreadSummary, 'threadId' | 'title' | 'updatedAt'>): Title {
  return { threadId, updatedAt, folded: foldForSearch(title.slice(0, MAX_TITLE_CHARS)) };
}
