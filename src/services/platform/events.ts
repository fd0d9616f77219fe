// These types match VS Code's own, so the extension can pass them to its API unchanged.
import { Emitter as LibraryEmitter, type Event } from 'vscode-jsonrpc/node';

export type { Disposable, Event } from 'vscode-jsonrpc/node';

export interface Emitter<T> {
  readonly event: Event<T>;
  fire(value: T): void;
  dispose(): void;
}

/** The library's emitter, typed without the `any` that its `fire` returns. */
export const Emitter: new <T>() => Emitter<T> = LibraryEmitter;
