/** The chat's page reports this, since VS Code does not tell an extension whether its webview has the focus. */
export interface PageFocusMessage {
  readonly type: 'pageFocus';
  readonly hasFocus: boolean;
}

export function isPageFocusMessage(message: unknown): message is PageFocusMessage {
  return (message as Partial<PageFocusMessage> | undefined)?.type === 'pageFocus';
}
