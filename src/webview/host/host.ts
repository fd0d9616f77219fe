import type { FromWebview, ToWebview, WebviewState } from '../../shared/messages';

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  setState(state: WebviewState): void;
};

const api = acquireVsCodeApi();

export function postToHost(message: FromWebview): void {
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
