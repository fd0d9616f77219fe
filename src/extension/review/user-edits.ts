import * as vscode from 'vscode';
import type { Log } from '../../services/platform/log';
import { beginOperation, type Finish } from '../../services/review/file-operation';
import type { Review } from '../../services/review/review';
import { messageOf } from '../../shared/errors';

interface Announcement {
  waitUntil(work: Thenable<unknown>): void;
}

/** Reports the user's saves, creates, deletes and renames, so that they are not attributed to a turn. */
export function watchUserEdits({ userEdits, unreviewed }: Review, log: Log): vscode.Disposable {
  /** VS Code fires no event for a failed operation, so its entry stays until the next attempt replaces it. */
  const begun = new Map<string, Promise<Finish | void>>();
  const warn = (error: unknown): void => log.warn(`Could not record your edit: ${messageOf(error)}`);

  function will(event: Announcement, uris: readonly vscode.Uri[]): void {
    begun.delete(uris.join());
    const paths = uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
    if (!paths.some((path) => userEdits.isWatched(path))) return;
    const begin = beginOperation(userEdits, paths).catch(warn);
    begun.set(uris.join(), begin);
    event.waitUntil(begin.then(() => undefined));
  }

  function did(uris: readonly vscode.Uri[]): void {
    const begin = begun.get(uris.join());
    begun.delete(uris.join());
    begin?.then((finish) => finish?.()).catch(warn);
  }

  function didRename(file: vscode.FileRenameEvent['files'][number]): void {
    did(ends(file));
    if (ends(file).every(({ scheme }) => scheme === 'file'))
      unreviewed.followRename(file.oldUri.fsPath, file.newUri.fsPath).catch(warn);
  }

  const ends = ({ oldUri, newUri }: vscode.FileRenameEvent['files'][number]): vscode.Uri[] => [
    oldUri,
    newUri,
  ];
  const { workspace } = vscode;
  return vscode.Disposable.from(
    workspace.onWillSaveTextDocument((event) => will(event, [event.document.uri])),
    workspace.onDidSaveTextDocument(({ uri }) => did([uri])),
    workspace.onWillSaveNotebookDocument((event) => will(event, [event.notebook.uri])),
    workspace.onDidSaveNotebookDocument(({ uri }) => did([uri])),
    workspace.onWillCreateFiles((event) => event.files.forEach((uri) => will(event, [uri]))),
    workspace.onDidCreateFiles(({ files }) => files.forEach((uri) => did([uri]))),
    workspace.onWillDeleteFiles((event) => event.files.forEach((uri) => will(event, [uri]))),
    workspace.onDidDeleteFiles(({ files }) => files.forEach((uri) => did([uri]))),
    workspace.onWillRenameFiles((event) => event.files.forEach((file) => will(event, ends(file)))),
    workspace.onDidRenameFiles(({ files }) => files.forEach(didRename)),
  );
}
