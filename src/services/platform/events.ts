// The same shapes as VS Code's own, so that the extension can hand them on as they are.
import { Emitter as LibraryEmitter, type Event } from 'vscode-jsonrpc/node';

export type { Disposable, Event } from 'vscode-jsonrpc/node';

export interface Emitter<T> {
  readonly event: Event<T>;
  fire(value: T): void;
  dispose(): void;
}

/** The library's own, without the `any` that its `fire` returns. */
export const Emitter: new <T>() => Emitter<T> = LibraryEmitter;
