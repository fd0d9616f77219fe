import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { UnreviewedFile } from '../../services/review/unreviewed';
import { LOOKS } from './looks';
import type { PendingFiles } from './pending-files';
import { originalUri } from './versions';

/** "Codex Changes" in the Source Control view. It exists only while there is something to review. */
export class ChangesView implements vscode.Disposable {
  private readonly groups = new Map<string, vscode.SourceControlResourceGroup>();
  private readonly subscription: vscode.Disposable;
  private control?: vscode.SourceControl;

  constructor(private readonly pending: PendingFiles) {
    this.subscription = pending.onChange(() => this.show(pending.all));
  }

  dispose(): void {
    this.subscription.dispose();
    this.show([]);
  }

  private show(files: readonly UnreviewedFile[]): void {
    const byFolder = Map.groupBy(files, ({ folder }) => folder);
    for (const [folder, group] of this.groups) {
      if (byFolder.has(folder)) continue;
      group.dispose();
      this.groups.delete(folder);
    }
    if (files.length === 0) {
      this.control?.dispose();
      this.control = undefined;
      return;
    }
    this.control ??= this.createControl();
    for (const [folder, inFolder] of byFolder) {
      const group = this.groups.get(folder) ?? this.control.createResourceGroup(folder, basename(folder));
      this.groups.set(folder, group);
      group.resourceStates = inFolder.map(toResource);
    }
  }

  /** Without a root, because its files can lie in several folders. */
  private createControl(): vscode.SourceControl {
    const control = vscode.scm.createSourceControl('wheelhouse', 'Codex Changes');
    control.inputBox.visible = false;
    control.quickDiffProvider = {
      provideOriginalResource: (uri) =>
        uri.scheme === 'file' && this.pending.get(uri) ? originalUri(uri.fsPath) : undefined,
    };
    return control;
  }
}

function toResource({ path, change }: UnreviewedFile): vscode.SourceControlResourceState {
  const resourceUri = vscode.Uri.file(path);
  const { tooltip, icon, color } = LOOKS[change];
  return {
    resourceUri,
    command: { title: 'Open Changes', command: 'wheelhouse.review.openChanges', arguments: [resourceUri] },
    contextValue: change,
    decorations: {
      tooltip,
      iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(color)),
      strikeThrough: change === 'deleted',
    },
  };
}
