import * as vscode from 'vscode';
import type { History } from '../../services/conversations/history';
import { messageOf } from '../../shared/errors';
import { describeAge, NO_PROJECT, type HistoryEntry } from '../../shared/history';
import { plainLabel } from '../ui/plain-text';

const TYPING_PAUSE_MS = 150;

type Choice = vscode.QuickPickItem & { readonly entry?: HistoryEntry };

/** Searches as the user types, starting from the recent conversations. Resolves with the one picked. */
export function searchHistory(history: History): Promise<HistoryEntry | undefined> {
  const picker = vscode.window.createQuickPick<Choice>();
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
      timer = setTimeout(() => void search(value), TYPING_PAUSE_MS);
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

async function findChoices(history: History, term: string): Promise<Choice[]> {
  const note = (label: string): Choice[] => [{ label, alwaysShow: true }];
  try {
    const entries = term ? await history.search(term) : (await history.list('active')).entries;
    return entries.length > 0 ? entries.map(toChoice) : note('No conversations found');
  } catch (error) {
    return note(`$(error) ${plainLabel(messageOf(error))}`);
  }
}

function toChoice(entry: HistoryEntry): Choice {
  const facts = [
    entry.project ?? NO_PROJECT,
    entry.worktree && 'worktree',
    describeAge(entry.updatedAt, Date.now()),
    entry.archived && 'archived',
  ];
  return {
    label: plainLabel(entry.title),
    description: plainLabel(facts.filter(Boolean).join(' · ')),
    detail: entry.snippet && plainLabel(entry.snippet.replace(/\s+/g, ' ')),
    // Bypass the picker's filter: Codex has matched the entry already, perhaps on text that is not shown.
    alwaysShow: true,
    entry,
  };
}
