import type { FileMenuContext } from '../../shared/file-links';

/** Spread into an element, this gives it VS Code's context menu with the commands for a file. */
export function fileMenu(path: string): Record<string, string> {
  const context: Pick<FileMenuContext, 'wheelhouseFile'> = { wheelhouseFile: path };
  return { 'data-vscode-context': JSON.stringify({ ...context, preventDefaultContextMenuItems: true }) };
}

/** VS Code merges the contexts of an element's ancestors. */
export function setMenuConversation(root: HTMLElement, conversationId: string): void {
  const context: Pick<FileMenuContext, 'conversationId'> = { conversationId };
  root.dataset.vscodeContext = JSON.stringify(context);
}
