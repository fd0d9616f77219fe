import type { FromWebview, ToWebview, WebviewState } from '../../shared/messages';
import type { PageFocusMessage } from '../../shared/page-focus';

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview | PageFocusMessage): void;
  setState(state: WebviewState): void;
};

const api = acquireVsCodeApi();

export function postToHost(message: FromWebview | PageFocusMessage): void {
  api.postMessage(message);
}

/** Returns the function that stops listening. */
export function onHostMessage(listener: (message: ToWebview) => void): () => void {
  const handle = (event: MessageEvent<ToWebview>): void => listener(event.data);
  window.addEventListener('message', handle);
  return () => window.removeEventListener('message', handle);
}

export function saveState(state: WebviewState): void {
  api.setState(state);
}
