import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { Run, Violation } from '../../shared/gate';
import { showDiff, showMultiDiff, type DiffSides } from '../review/diffs/diff-sides';
import { noteUri, versionUri } from '../review/documents/version-uris';
import { escapeIcons } from '../ui/escape';
import { showFile } from '../ui/open';
import { shortRunName } from './run-list';

const FILE_KINDS: readonly Violation['kind'][] = ['changed', 'deleted', 'newConfiguration'];

/** Shows files as diffs against the start of the run, and tests by name. Without `ids`, shows all undecided ones. */
export async function showViolations(run: Run, ids: readonly string[] | undefined): Promise<void> {
  const { breaches, accepted } = run;
  const violations = ids ? [...breaches, ...accepted].filter(({ id }) => ids.includes(id)) : breaches;
  if (violations.length === 0) throw new Error('That change no longer waits for a decision.');
  const files = violations
    .filter(({ kind }) => FILE_KINDS.includes(kind))
    .map((file) => violationSides(run, file));
  const tests = violations.filter(({ kind }) => !FILE_KINDS.includes(kind));

  const path = join(run.folder, 'Tests');
  const names = noteUri(path, 'held', tests.map(({ summary }) => `${summary}\n`).join(''));
  const [file, ...others] = files;
  if (!file) return showFile(names);
  if (others.length + tests.length === 0)
    return showDiff(file, `${basename(file.path)} (Start of Run ↔ Held)`);
  const entries = tests.length > 0 ? [...files, { path, right: names }] : files;
  return showMultiDiff(entries, `Held in “${shortRunName(run)}”`);
}

/** Both sides come from the store, so that what is shown is exactly what would be accepted. */
function violationSides({ folder }: Run, { kind, subject, before, after }: Violation): DiffSides {
  const path = join(folder, subject);
  const side = (blob: string | undefined, when: string): vscode.Uri =>
    blob === undefined
      ? noteUri(path, 'unknown', `What this file held ${when} was not recorded.`)
      : versionUri(path, { kind: 'file', blob, mode: 0 });
  return {
    path,
    left: kind === 'newConfiguration' ? undefined : side(before, 'at the start'),
    right: kind === 'deleted' ? undefined : side(after, 'afterwards'),
  };
}

/** For the palette, which does not say which changes the user means. */
export async function pickViolations({ breaches }: Run, decision: 'accept' | 'reject'): Promise<string[]> {
  const items = breaches.map(({ id, summary }) => ({ label: escapeIcons(summary), id }));
  const placeHolder = `Which changes do you ${decision}?`;
  const picked = await vscode.window.showQuickPick(items, { canPickMany: true, placeHolder });
  return (picked ?? []).map(({ id }) => id);
}
