import * as vscode from 'vscode';
import type { History } from '../../services/conversations';
import { messageOf } from '../../shared/errors';
import { formatAge, NO_PROJECT, type HistoryEntry } from '../../shared/history';
import { escapeIcons } from '../ui/escape';

const DEBOUNCE_MS = 150;

type SearchItem = vscode.QuickPickItem & { readonly entry?: HistoryEntry };

/** Searches as the user types, starting from the recent conversations. Resolves with the one picked. */
export function searchHistory(history: History): Promise<HistoryEntry | undefined> {
  const picker = vscode.window.createQuickPick<SearchItem>();
  picker.placeholder = 'Search the text of all conversations';
  let timer: NodeJS.Timeout | undefined;

  async function search(value: string): Promise<void> {
    picker.busy = true;
    const choices = await findChoices(history, value.trim());
    // Drop the results of a slow search if the user has typed on since.
    if (picker.value !== value) return;
    picker.items = choices;
    picker.busy = false;
  }

  return new Promise((resolve) => {
    picker.onDidChangeValue((value) => {
      clearTimeout(timer);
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

async function findChoices(history: History, term: string): Promise<SearchItem[]> {
  const placeholder = (label: string): SearchItem[] => [{ label, alwaysShow: true }];
  try {
    const entries = term ? await history.search(term) : (await history.list('active')).entries;
    return entries.length > 0 ? entries.map(toChoice) : placeholder('No conversations found');
  } catch (error) {
    return placeholder(`$(error) ${escapeIcons(messageOf(error))}`);
  }
}

function toChoice(entry: HistoryEntry): SearchItem {
  const facts = [
    entry.project ?? NO_PROJECT,
    entry.worktree && 'worktree',
    formatAge(entry.updatedAt, Date.now()),
    entry.archived && 'archived',
  ];
  return {
    label: escapeIcons(entry.title),
    description: escapeIcons(facts.filter(Boolean).join(' · ')),
    detail: entry.snippet && escapeIcons(entry.snippet.replace(/\s+/g, ' ')),
    // Bypass the picker's filter: Codex has matched the entry already, perhaps on text that is not shown.
    alwaysShow: true,
    entry,
  };
}
