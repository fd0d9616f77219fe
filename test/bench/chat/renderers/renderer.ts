/** Draws the answer so far, which ends with `chunk`, before it returns. */
export type Update = (text: string, chunk: string, streaming: boolean) => void;

/** What each file of this folder exports as `mount`. */
export type Mount = (element: HTMLElement) => { readonly update: Update; readonly unmount?: () => void };
