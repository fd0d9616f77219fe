import * as vscode from 'vscode';
import type { EditorRuntime } from '../../runtime/editor-runtime';
import { onSettingsChange, readSettings } from '../../ui/settings';
import { commonHunks, diffQueries, visibleTabs } from '../diffs/shown-hunks';
import type { PendingFiles } from '../pending/pending-files';

/**
 * Keep and Undo above each hunk. The provider is registered only once a file is listed, since each keystroke calls
 * it. It is never unregistered, because VS Code would show its last lenses for another 30 seconds.
 */
export function registerLenses(runtime: EditorRuntime, pending: PendingFiles): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let registration: vscode.Disposable | undefined;

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { uri, lineCount } = document;
    const file = readSettings('review').codeLens ? pending.get(uri) : undefined;
    const shown =
      file && (await commonHunks(runtime.services, pending, uri, queriesFor(document, file.path)));
    if (!shown) return [];
    const { diff, hunks, canKeep, query } = shown;
    const lens = (line: number, title: string, command: string, ...args: unknown[]): vscode.CodeLens => {
      const at = new vscode.Position(Math.min(line, lineCount - 1), 0);
      const action = { title, command: `wheelhouse.review.${command}`, arguments: [uri, ...args] };
      return new vscode.CodeLens(new vscode.Range(at, at), action);
    };
    if (!diff.original && !query)
      return [
        lens(0, '$(check)\u00a0Keep New File', 'keepFile'),
        lens(0, '$(discard)\u00a0Undo', 'undoFile'),
      ];
    return hunks.flatMap((hunk) => {
      const removed = hunk.oldEnd - hunk.oldStart;
      const counts = `+${hunk.newEnd - hunk.newStart} −${removed}`;
      return [
        ...(canKeep ? [lens(hunk.newStart, '$(check)\u00a0Keep', 'keepHunk', hunk, query)] : []),
        lens(hunk.newStart, '$(discard)\u00a0Undo', 'undoHunk', hunk, query),
        lens(hunk.newStart, `Codex ${counts}`, 'openChanges', hunk.newStart),
      ];
    });
  }

  function update(): void {
    if (pending.all.length > 0 && readSettings('review').codeLens) {
      const provider = { provideCodeLenses, onDidChangeCodeLenses: changed.event };
      registration ??= vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider);
    }
    changed.fire();
  }

  return vscode.Disposable.from(
    pending.onChange(update),
    vscode.window.tabGroups.onDidChangeTabs(() => hasLensesInDiffs() && changed.fire()),
    onSettingsChange('review', update),
    new vscode.Disposable(() => void registration?.dispose()),
    changed,
  );
}

/** A document has the same lenses in all of its editors, so collect the query of each editor that shows it. */
function queriesFor(document: vscode.TextDocument, path: string): string[] {
  if (!hasLensesInDiffs()) return [];
  const hasPlainEditor = vscode.window.visibleTextEditors.some(
    (editor) => editor.document === document && editor.viewColumn,
  );
  return [...(hasPlainEditor ? [''] : []), ...diffQueries(visibleTabs(), path)];
}

function hasLensesInDiffs(): boolean {
  return vscode.workspace.getConfiguration().get('diffEditor.codeLens', false);
}
