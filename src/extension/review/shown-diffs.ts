import * as vscode from 'vscode';

const STATE_KEY = 'shownDiffs';
const MAX_REMEMBERED = 50;

/** What a diff shows, and so what its Keep and Undo decide. */
export type DiffScope =
  | { readonly paths: readonly string[] }
  | { readonly conversationId: string; readonly turnIds: readonly string[]; readonly path?: string };

// The stable API tells a multi-file diff's tab by its label alone, so the scopes go by title.
let scopes = new Map<string, DiffScope>();
let memento: vscode.Memento | undefined;

/** Tabs come back after a reload. */
export function restoreDiffs(state: vscode.Memento): void {
  memento = state;
  scopes = new Map(state.get<[string, DiffScope][]>(STATE_KEY, []));
}

/** Returns the title to open the diff with. It gets a number if an open diff has that title and shows something else. */
export function rememberDiff(wanted: string, scope: DiffScope): string {
  const open = new Set(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(titleOf)));
  const isFree = (title: string): boolean =>
    !open.has(title) || JSON.stringify(scopes.get(title)) === JSON.stringify(scope);
  let title = wanted;
  for (let number = 2; !isFree(title); number++) title = `${wanted} ${number}`;
  scopes.delete(title);
  scopes = new Map([...scopes, [title, scope] as const].slice(-MAX_REMEMBERED));
  void memento?.update(
    STATE_KEY,
    [...scopes].filter(([each]) => each === title || open.has(each)),
  );
  return title;
}

export function activeDiff(): DiffScope | undefined {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  return tab && scopes.get(titleOf(tab));
}

/** A multi-file diff's label ends in the number of its files, in the editor's language. */
function titleOf({ label }: vscode.Tab): string {
  return scopes.has(label) ? label : label.replace(/\s*[(（][^()（）]*[)）]$/, '');
}
