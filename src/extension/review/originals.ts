import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { UnreviewedFile } from '../../services/review/unreviewed';
import { showDiff, showMultiDiff, sidesOf, type Sides } from './diffs';
import type { PendingFiles } from './pending-files';
import { registerReadOnlyFiles } from './read-only-files';
import { ORIGINAL_SCHEME, originalUri, pathOf } from './versions';

/** Serves the left side of gutter marks and of diffs with unreviewed edits. */
export function registerOriginals(pending: PendingFiles): vscode.Disposable {
  async function read(uri: vscode.Uri): Promise<Uint8Array> {
    // A restored tab asks before the list has been read.
    if (!pending.get(uri)) await pending.refresh();
    const standing = await pending.standing(uri);
    if (standing) return standing.original?.kind === 'file' ? standing.original.bytes : new Uint8Array();
    // All is reviewed, so a diff that is still open shows no difference.
    return vscode.workspace.fs.readFile(uri.with({ scheme: 'file' })).then(undefined, () => new Uint8Array());
  }

  const changed = new vscode.EventEmitter<vscode.Uri[]>();
  let listed = new Set<string | undefined>();
  // A file that has just left the list needs one last read, and none after that.
  const announce = (): void => {
    const before = listed;
    listed = new Set(pending.all.map(({ path }) => vscode.Uri.file(path).fsPath));
    const isAffected = (uri: vscode.Uri): boolean =>
      uri.scheme === ORIGINAL_SCHEME && (listed.has(pathOf(uri)) || before.has(pathOf(uri)));
    changed.fire(vscode.workspace.textDocuments.map(({ uri }) => uri).filter(isAffected));
  };
  return vscode.Disposable.from(
    registerReadOnlyFiles(ORIGINAL_SCHEME, read, changed.event),
    pending.onChange(announce),
    changed,
  );
}

export async function openUnreviewed(
  services: Services,
  file: UnreviewedFile,
  options?: vscode.TextDocumentShowOptions,
): Promise<void> {
  const [sides] = await unreviewedSides(services, file, 'single');
  if (sides) await showDiff(sides, `${basename(file.path)} (Codex Changes)`, options);
}

export async function openAllUnreviewed(services: Services, files: readonly UnreviewedFile[]): Promise<void> {
  const entries: Sides[] = [];
  for (const file of files) entries.push(...(await unreviewedSides(services, file, 'multi')));
  await showMultiDiff(entries, 'Codex Changes');
}

async function unreviewedSides(
  services: Services,
  { path, change }: UnreviewedFile,
  editor: 'single' | 'multi',
): Promise<Sides[]> {
  const standing = await services.review.unreviewed.standing(path);
  if (!standing) return [];
  const stored = await sidesOf(services, standing.record.folder, { ...standing.record, change }, editor);
  const right = vscode.Uri.file(path);
  const isNewFile = !standing.original && standing.current?.kind === 'file';
  const isText = standing.hunks.length > 0 || (isNewFile && !standing.current.bytes.includes(0));
  if (!isText) return stored;
  const left = isNewFile && editor === 'multi' ? undefined : originalUri(path);
  return [{ path, left, right }, ...stored.slice(1)];
}
