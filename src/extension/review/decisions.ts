import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { Hunk } from '../../services/review/lines';
import type { LineRange, UnreviewedFile } from '../../services/review/unreviewed';
import { count } from '../../shared/format';
import type { Commands } from '../commands';
import { currentFile } from '../current-editor';
import { confirm, remark } from '../dialogs';
import type { Runtime } from '../runtime';
import { carryOut } from '../undo/carry-out';
import { dialogList } from '../undo/wording';
import { findAgain, rangeOfHunk, rangeOfHunksIn } from './hunks';
import { goToChange } from './navigation';
import type { PendingFiles } from './pending-files';
import { ORIGINAL_SCHEME } from './versions';

export type Decision = 'keep' | 'undo';

/** The files that a menu or a link passes: URIs, paths, or rows of Codex Changes. Without any, the current file. */
export function filesIn(pending: PendingFiles, targets: readonly unknown[]): UnreviewedFile[] {
  const uris = targets.flatMap(urisIn);
  const files = (uris.length > 0 ? uris : [currentFile()]).flatMap((uri) => pending.get(uri) ?? []);
  if (files.length === 0) throw new Error('Codex has no unreviewed edits in this file.');
  return [...new Set(files)];
}

function urisIn(target: unknown): vscode.Uri[] {
  if (target instanceof vscode.Uri) return [target];
  if (typeof target === 'string') return [vscode.Uri.file(target)];
  if (Array.isArray(target)) return target.flatMap(urisIn);
  return typeof target === 'object' && target !== null && 'uris' in target ? urisIn(target.uris) : [];
}

export async function decideFiles(
  services: Services,
  decision: Decision,
  files: readonly UnreviewedFile[],
): Promise<void> {
  const { unreviewed, discard } = services.review;
  const byFolder = Map.groupBy(files, ({ folder }) => folder);
  if (decision === 'undo' && byFolder.size > 1) {
    const folders = [...byFolder].map(
      ([folder, { length }]) => `${basename(folder)}: ${count(length, 'file')}`,
    );
    const detail = `${dialogList(folders)}\n\nEach folder has its own Redo.`;
    if (!(await confirm(`Undo Codex’s changes in ${byFolder.size} folders?`, detail, 'Undo All'))) return;
  }
  for (const inFolder of byFolder.values()) {
    const paths = inFolder.map(({ path }) => path);
    if (decision === 'keep') await unreviewed.keep(paths);
    else await carryOut('Undo', (consent) => discard.files(paths, consent), services);
  }
}

/** Keep and Undo, by hunk, by file and for all. */
export function decisionCommands(runtime: Runtime, pending: PendingFiles): Commands {
  async function decideWhole(decision: Decision, files: readonly UnreviewedFile[]): Promise<void> {
    await decideFiles(runtime.services, decision, files);
    await pending.refresh();
  }

  async function decideLines(decision: Decision, uri: vscode.Uri, range: LineRange): Promise<void> {
    const { services } = runtime;
    const { unreviewed, discard } = services.review;
    for (const { path } of filesIn(pending, [uri])) {
      if (decision === 'keep') await unreviewed.keepHunks(path, range);
      else await carryOut('Undo', (consent) => discard.hunks(path, range, consent), services);
    }
    await pending.refresh();
  }

  async function decideLens(decision: Decision, uri: vscode.Uri, seen: Hunk): Promise<void> {
    const hunk = findAgain((await pending.standing(uri))?.hunks ?? [], seen);
    if (hunk) await decideLines(decision, uri, rangeOfHunk(hunk));
    else remark('That change has moved, or is reviewed already.');
  }

  async function decideAtCursor(decision: Decision): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const standing = editor && (await pending.standing(editor.document.uri));
    if (!editor || !standing) throw new Error('Codex has no unreviewed edits in this file.');
    const { uri } = editor.document;
    if (standing.hunks.length === 0) {
      await decideWhole(decision, filesIn(pending, [uri]));
    } else {
      if (uri.scheme !== 'file' && (uri.scheme !== ORIGINAL_SCHEME || uri.query))
        throw new Error('This is a stored version. Open the file itself to keep or undo a part of it.');
      const range = rangeOfHunksIn(
        standing.hunks,
        selectedLines(editor),
        uri.scheme === 'file' ? 'new' : 'old',
      );
      if (!range) return remark('The cursor is not on a change.');
      await decideLines(decision, uri, range);
    }
    // The keys work only in a file with unreviewed edits, so the last decision in one leads on to the next.
    if (!pending.get(uri)) await goToChange(runtime.services, pending, 'next');
  }

  async function decideAll(decision: Decision): Promise<void> {
    // What is on show, if anything is, so that a file that arrives just now is not kept unseen.
    if (pending.all.length === 0) await pending.refresh();
    if (pending.all.length === 0) throw new Error('Codex has no unreviewed edits.');
    await decideWhole(decision, pending.all);
  }

  const commandsFor = (decision: Decision): Commands => ({
    [`review.${decision}Change`]: () => decideAtCursor(decision),
    [`review.${decision}Hunk`]: (uri: vscode.Uri | string, hunk: Hunk) =>
      decideLens(decision, typeof uri === 'string' ? vscode.Uri.file(uri) : uri, hunk),
    [`review.${decision}File`]: (...targets: unknown[]) => decideWhole(decision, filesIn(pending, targets)),
    [`review.${decision}Group`]: (...targets: unknown[]) => decideWhole(decision, filesIn(pending, targets)),
    [`review.${decision}All`]: () => decideAll(decision),
  });
  return { ...commandsFor('keep'), ...commandsFor('undo') };
}

/** Selecting whole lines ends at the start of the next one. */
function selectedLines({ selection: { start, end, isSingleLine } }: vscode.TextEditor): LineRange {
  return { start: start.line, end: end.character === 0 && !isSingleLine ? end.line : end.line + 1 };
}
