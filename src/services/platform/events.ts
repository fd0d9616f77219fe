// The same shapes as VS Code's own, so that the extension can hand them on as they are.
import { EventEmitter } from 'node:events';
import type { Disposable, Event } from 'vscode-jsonrpc/node';
import type { Log } from './log';

export type { Disposable, Event };

const errorLogs = new Set<Log>();

/** A listener that throws has no caller to tell, so its error goes to this log, and else to the console. */
export function logListenerErrors(log: Log): Disposable {
  errorLogs.add(log);
  return { dispose: () => void errorLogs.delete(log) };
}

export class Emitter<T> {
  private readonly emitter = new EventEmitter<{ fired: [T] }>().setMaxListeners(0);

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
    this.emitter.on('fired', guarded);
    const subscription = { dispose: () => void this.emitter.off('fired', guarded) };
    disposables?.push(subscription);
    return subscription;
  };

  fire(value: T): void {
    this.emitter.emit('fired', value);
  }

  dispose(): void {
    this.emitter.removeAllListeners();
  }
}
