import * as vscode from 'vscode';
import type { ConnectionTest, ProviderDraft } from '../../services/codex/accounts';
import { messageOf } from '../../shared/errors';
import { withCancel } from '../ui/dialogs';

/** Resolves with whether the provider works, or with undefined if cancelled. A failure is shown in a dialog. */
export async function runConnectionTest(
  test: ConnectionTest,
  draft: ProviderDraft,
): Promise<boolean | undefined> {
  try {
    return await withCancel(`Testing ${draft.name}…`, (signal) => test.run(draft, signal).then(() => true));
  } catch (error) {
    // Modal, because a notification would show only the first words of the cause.
    const detail = messageOf(error);
    await vscode.window.showErrorMessage(`${draft.name} does not work.`, { modal: true, detail });
    return false;
  }
}
