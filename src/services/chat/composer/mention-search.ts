import type { MentionCandidate } from '../../../shared/composer';
import { messageOf } from '../../../shared/errors';
import { foldForSearch, NO_PROJECT, type HistoryEntry, type HistoryList } from '../../../shared/history';
import { findFiles, listEnabledPlugins, listSkills, type Connection } from '../../codex/protocol';
import type { Conversation, History } from '../../conversations';

const MAX_FILES = 20;
/** Fewer files are listed when conversations match too, so that those stay visible below them. */
const MAX_FILES_WITH_CONVERSATIONS = 5;
const MAX_CONVERSATIONS = 5;

/** Searches the files, conversations, skills and plugins that `/`, `@` and `+` offer. */
export class MentionSearch {
  /** Cached until History changes, since every keystroke searches it. */
  private cachedHistory?: Promise<HistoryList>;

  constructor(
    private readonly connection: () => Promise<Connection>,
    private readonly history: History,
  ) {
    history.onChange(() => (this.cachedHistory = undefined));
  }

  async skills({ state }: Conversation): Promise<MentionCandidate[]> {
    return listSkills(await this.connection(), state.folder);
  }

  async plugins({ state }: Conversation): Promise<MentionCandidate[]> {
    return listEnabledPlugins(await this.connection(), state.folder);
  }

  /** Returns files and folders, then other conversations whose title contains the query, newest first. */
  async mentions({ id, state }: Conversation, query: string): Promise<MentionCandidate[]> {
    const [files, entries] = await Promise.all([
      findFiles(await this.connection(), state.folder, query),
      this.conversations(query),
    ]);
    const conversations = entries
      .filter((entry) => entry.id !== id && foldForSearch(entry.title).includes(foldForSearch(query)))
      .flatMap(({ threadId, title, folder, project }): MentionCandidate[] => {
        if (!threadId) return [];
        const mention = { kind: 'conversation', id: threadId, threadId, name: title, path: folder } as const;
        return [{ mention, label: title, detail: project ?? NO_PROJECT }];
      });
    const fileCount = conversations.length > 0 ? MAX_FILES_WITH_CONVERSATIONS : MAX_FILES;
    return [...files.slice(0, fileCount), ...conversations.slice(0, MAX_CONVERSATIONS)];
  }

  private async conversations(query: string): Promise<readonly HistoryEntry[]> {
    const { entries, hasMore } = await this.recentHistory();
    if (!hasMore || query === '') return entries;
    // Fetch one extra, since the current conversation may be among the results.
    const older = await this.history.withTitle(query, MAX_CONVERSATIONS + 1);
    return [...entries, ...older.filter(({ id }) => !entries.some((entry) => entry.id === id))];
  }

  /** A failed listing is not cached, so the next keystroke tries again. */
  private async recentHistory(): Promise<HistoryList> {
    this.cachedHistory ??= this.history
      .list('active')
      .catch((error: unknown) => ({ entries: [], hasMore: false, error: messageOf(error) }));
    const list = await this.cachedHistory;
    if (list.error !== undefined) this.cachedHistory = undefined;
    return list;
  }
}
