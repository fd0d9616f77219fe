// The same shapes as VS Code's own, so that the extension can hand them on as they are.
import { Emitter as LibraryEmitter, type Disposable, type Event } from 'vscode-jsonrpc/node';
import type { Log } from './log';

export type { Disposable, Event };

const errorLogs = new Set<Log>();

/** A listener that throws has no caller to tell, so its error goes to this log, and else to the console. */
export function logListenerErrors(log: Log): Disposable {
  errorLogs.add(log);
  return { dispose: () => void errorLogs.delete(log) };
}

export class Emitter<T> {
  private readonly emitter = new LibraryEmitter<T>();

  readonly event: Event<T> = (listener, thisArg: unknown, disposables) => {
    const guarded = (value: T): void => {
      try {
        listener.call(thisArg, value);
      } catch (error) {
        const detail = error instanceof Error ? error.stack : String(error);
        for (const log of errorLogs.size > 0 ? errorLogs : [console])
          log.error(`A listener failed: ${detail}`);
      }
    };
    return this.emitter.event(guarded, undefined, disposables);
  };

  fire(value: T): void {
    this.emitter.fire(value);
  }

  dispose(): void {
    this.emitter.dispose();
  }
}
