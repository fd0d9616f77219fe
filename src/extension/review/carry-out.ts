import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { Conflict } from '../../services/review/plan';
import type { Consent, Outcome } from '../../services/review/outcome';
import { count } from '../../shared/format';
import { showFailure } from '../ui/dialogs';
import { plainNotice } from '../ui/plain-text';
import { showConflicts } from './conflict-diffs';
import { describeDone, dialogList, type Verb } from './undo-messages';

/** Runs an undo or redo, asks the user about uncertain changes and conflicts, and reports the result. */
export async function carryOut(
  verb: Verb,
  attempt: (consent: Consent) => Promise<Outcome>,
  services: Services,
  /** A sentence that starts the success message, about what was done besides changing files. */
  lead?: string,
): Promise<void> {
  let consent: Consent = {};
  for (;;) {
    const outcome = await attempt(consent);
    if (outcome.status === 'done') return void report(verb, outcome, services, lead).catch(showFailure);
    const granted =
      outcome.status === 'doubt'
        ? await askAboutDoubt(verb, outcome)
        : await askAboutConflicts(verb, outcome.conflicts);
    if (!granted) return;
    consent = { ...consent, ...granted };
  }
}

async function askAboutDoubt(
  verb: Verb,
  { reason, files, hasOthers }: Extract<Outcome, { status: 'doubt' }>,
): Promise<Consent | undefined> {
  const [others, all] = [`${verb} Only the Rest`, hasOthers ? `${verb} All` : verb];
  const answer = await vscode.window.showWarningMessage(
    `The changes to ${count(files.length, 'file')} may not be Codex’s. ${verb} them${hasOthers ? ' too' : ''}?`,
    { modal: true, detail: reason },
    ...(hasOthers ? [others, all] : [all]),
  );
  if (!answer) return undefined;
  return answer === all ? { confirmed: true } : { spares: true };
}

async function askAboutConflicts(verb: Verb, conflicts: readonly Conflict[]): Promise<Consent | undefined> {
  const [show, anyway] = ['Show Diff', `${verb} Anyway`];
  const canOverwrite = conflicts.every((conflict) => conflict.canOverwrite);
  const reasons = conflicts.map(
    ({ path, name, reason }) => `${name ?? vscode.workspace.asRelativePath(path)} ${reason}.`,
  );
  const price = canOverwrite
    ? `\n\n“${anyway}” overwrites just the conflicting edits, and ${opposite(verb)} brings them back.`
    : '';
  const answer = await vscode.window.showWarningMessage(
    `Conflicts in ${count(conflicts.length, 'file')}. Nothing was changed.`,
    { modal: true, detail: dialogList(reasons) + price },
    ...(canOverwrite ? [show, anyway] : [show]),
  );
  if (answer === show) await showConflicts(verb, conflicts);
  return answer === anyway ? { overwrite: true } : undefined;
}

/** Resolves only when the notification is dismissed, so do not await it. */
async function report(
  verb: Verb,
  outcome: Extract<Outcome, { status: 'done' }>,
  services: Services,
  lead?: string,
): Promise<void> {
  const { undoId, redoId, files, skipped } = outcome;
  const leadSaysAll = lead && files.length + skipped.length === 0;
  const message = plainNotice([lead, !leadSaysAll && describeDone(verb, outcome)].filter(Boolean).join(' '));
  const buttons = (undoId ?? redoId) ? [opposite(verb)] : [];
  const answer = await (skipped.length > 0
    ? vscode.window.showWarningMessage(message, ...buttons)
    : vscode.window.showInformationMessage(message, ...buttons));
  if (!answer) return;
  const { undo } = services.review;
  await carryOut(
    answer,
    (consent) => (undoId ? undo.redo(undoId, consent) : undo.reverseRedo(redoId, consent)),
    services,
  );
}

function opposite(verb: Verb): Verb {
  return verb === 'Undo' ? 'Redo' : 'Undo';
}
