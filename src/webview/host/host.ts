import type { FromWebview, ToWebview, WebviewState } from '../../shared/messages';
import type { FormEntries } from '../../shared/prompt-form';

interface SavedState extends WebviewState {
  /** The values entered so far in the current prompt. */
  readonly form?: { readonly key: string; readonly entries: FormEntries };
  /** The text of the earlier messages that are being edited, by conversation and turn. */
  readonly edits?: Readonly<Record<string, string | undefined>>;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromWebview): void;
  getState(): Partial<SavedState> | undefined;
  setState(state: Partial<SavedState>): void;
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

export function savedState(): Partial<SavedState> {
  return api.getState() ?? {};
}

export function saveState(change: Partial<SavedState>): void {
  api.setState({ ...savedState(), ...change });
}
