import * as vscode from 'vscode';
import type { History } from '../../services/conversations';
import type { ConversationState } from '../../shared/conversation';
import { messageOf } from '../../shared/errors';
import { foldForSearch, NO_PROJECT, type HistoryEntry } from '../../shared/history';
import { entryStyle, isInProject } from '../../shared/recent';
import { escapeIcons } from '../ui/escape';

const DEBOUNCE_MS = 150;

type SearchItem = vscode.QuickPickItem & { readonly entry?: HistoryEntry };

/** Searches as the user types. Starts from the recent conversations, those of `current`'s project first. */
export function searchHistory(
  history: History,
  current?: ConversationState,
): Promise<HistoryEntry | undefined> {
  const picker = vscode.window.createQuickPick<SearchItem>();
  picker.placeholder = 'Search conversations by name or text';
  let timer: NodeJS.Timeout | undefined;
  let recent: SearchItem[] = [];

  async function search(value: string): Promise<void> {
    picker.busy = true;
    const choices = await findChoices(history, value.trim(), current);
    if (value === '') recent = choices;
    // Drop the results of a slow search if the user has typed on since.
    if (picker.value !== value) return;
    picker.items = choices;
    // Enter then goes to the conversation before this one, as it does for files.
    picker.activeItems = choices
      .filter(({ entry }) => entry && (value || entry.id !== current?.id))
      .slice(0, 1);
    picker.busy = false;
  }

  return new Promise((resolve) => {
    picker.onDidChangeValue((value) => {
      clearTimeout(timer);
      // Names match at once, so that a quick Enter never opens a result of the text before.
      const term = foldForSearch(value.trim());
      picker.items = recent.filter(({ entry }) => entry && foldForSearch(entry.title).includes(term));
      picker.busy = true;
      timer = setTimeout(() => void search(value), DEBOUNCE_MS);
    });
    picker.onDidAccept(() => {
      const entry = picker.selectedItems[0]?.entry;
      if (!entry) return;
      resolve(entry);
      picker.hide();
    });
    picker.onDidHide(() => {
      clearTimeout(timer);
      picker.dispose();
      resolve(undefined);
    });
    picker.show();
    void search('');
  });
}

async function findChoices(
  history: History,
  term: string,
  current?: ConversationState,
): Promise<SearchItem[]> {
  const placeholder = (label: string): SearchItem[] => [{ label, alwaysShow: true }];
  try {
    const entries = term ? await history.search(term) : (await history.list('active')).entries;
    if (entries.length === 0) return placeholder('No conversations found');
    if (term || !current) return entries.map((entry) => toChoice(entry, current));
    const { here = [], other = [] } = Object.groupBy(entries, (entry) =>
      isInProject(entry, current) ? 'here' : 'other',
    );
    const group = (label: string, members: HistoryEntry[]): SearchItem[] =>
      members.length > 0
        ? [
            { label, kind: vscode.QuickPickItemKind.Separator },
            ...members.map((each) => toChoice(each, current)),
          ]
        : [];
    return [...group(current.project ?? NO_PROJECT, here), ...group('other projects', other)];
  } catch (error) {
    return placeholder(`$(error) ${escapeIcons(messageOf(error))}`);
  }
}

function toChoice(entry: HistoryEntry, current?: ConversationState): SearchItem {
  const { icon, status } = entryStyle(entry, Date.now());
  const facts = [
    !(current && isInProject(entry, current)) && (entry.project ?? NO_PROJECT),
    entry.worktree && 'worktree',
    status,
    entry.id === current?.id && !entry.matchedVersion && 'current',
    entry.archived && 'archived',
    entry.matchedVersion && 'in an earlier version',
  ];
  return {
    iconPath: new vscode.ThemeIcon(icon.replace('~spin', '')),
    label: escapeIcons(entry.title),
    description: escapeIcons(facts.filter(Boolean).join(' · ')),
    detail: entry.snippet && escapeIcons(entry.snippet.replace(/\s+/g, ' ')),
    // Bypass the picker's filter: Codex has matched the entry already, perhaps on text that is not shown.
    alwaysShow: true,
    entry,
  };
}
