import * as vscode from 'vscode';
import type { Codex } from '../../services/setup/create-codex';
import { plainNotice } from '../plain-text';

export async function importPersonalFiles({ personalFiles, home }: Codex): Promise<void> {
  if (!personalFiles) {
    const message = `Wheelhouse uses ${home} as it is, because you chose it as the Codex home.`;
    return tell(message);
  }
  const { copied, failures } = await personalFiles.copy();
  if (copied.length > 0) {
    tell(`Copied ${copied.join(', ')}. New conversations use the copies.`);
  } else if (failures.length === 0) {
    tell(`There is nothing new to copy from ${personalFiles.source}.`);
  }
  if (failures.length > 0) throw new Error(`Could not copy ${failures.join('; ')}`);
}

function tell(message: string): void {
  void vscode.window.showInformationMessage(plainNotice(message));
}
