import * as vscode from 'vscode';
import { truncateList } from '../../shared/format';
import { escapeIcons } from '../ui/escape';

/** A dialog does not scroll, and must fit in a short window. */
const MAX_LINES = 8;
const MAX_INLINE = 3;
const SHOW_ALL = 'Show All';

export interface DialogSection {
  readonly title: string;
  readonly entries: readonly string[];
  /** Shows each entry on its own line, instead of all in one sentence. */
  readonly isMain?: boolean;
}

export interface ListDialog {
  readonly question: string;
  /** An empty section is left out. */
  readonly parts: readonly (DialogSection | string | false | undefined)[];
  readonly buttons: readonly string[];
}

/** A modal question with lists of files. If a list has to be shortened, it adds a Show All button. */
export async function askWithLists(dialog: ListDialog): Promise<string | undefined> {
  const parts = dialog.parts.filter(
    (part): part is DialogSection | string => !!part && (typeof part === 'string' || part.entries.length > 0),
  );
  const sections = parts.filter((part) => typeof part !== 'string');
  const detail = parts.map((part) => (typeof part === 'string' ? part : describe(part))).join('\n\n');
  const isShortened = sections.some((section) => section.entries.length > maxEntries(section));
  const buttons = [...dialog.buttons, ...(isShortened ? [SHOW_ALL] : [])];
  const answer = await vscode.window.showWarningMessage(dialog.question, { modal: true, detail }, ...buttons);
  if (answer !== SHOW_ALL) return answer;

  const items = sections.flatMap(({ title, entries }) => [
    { label: escapeIcons(title), kind: vscode.QuickPickItemKind.Separator },
    ...entries.map((entry) => ({ label: escapeIcons(entry) })),
  ]);
  const placeHolder = 'Press Escape to go back';
  await vscode.window.showQuickPick(items, { title: dialog.question, placeHolder });
  return askWithLists(dialog);
}

function describe(section: DialogSection): string {
  const entries = truncateList(section.entries, maxEntries(section));
  if (section.isMain) return `${section.title}:\n${entries.join('\n')}`;
  return `${section.title}: ${entries.join(', ')}`;
}

function maxEntries({ isMain }: DialogSection): number {
  return isMain ? MAX_LINES : MAX_INLINE;
}
