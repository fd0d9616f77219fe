import type { FileMenuContext } from '../../shared/file-links';

/** Returns attributes that give an element VS Code's context menu with the commands for a file. */
export function fileMenu(path: string): Record<string, string> {
  const context: Pick<FileMenuContext, 'wheelhouseFile'> = { wheelhouseFile: path };
  return { 'data-vscode-context': JSON.stringify({ ...context, preventDefaultContextMenuItems: true }) };
}

/** Set once on the root, since VS Code merges the contexts of an element's ancestors. */
export function setMenuConversation(root: HTMLElement, conversationId: string): void {
  const context: Pick<FileMenuContext, 'conversationId'> = { conversationId };
  root.dataset.vscodeContext = JSON.stringify(context);
}
