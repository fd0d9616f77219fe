import type { Disposable, Event } from './events';

/** Wakes one waiter. A `wake` while nobody waits ends the next wait at once, so none is missed. */
export class WakeSignal implements Disposable {
  private woken = Promise.withResolvers<void>();
  private readonly subscriptions: Disposable[];

  readonly wake = (): void => this.woken.resolve();

  constructor(...triggers: readonly Event<unknown>[]) {
    this.subscriptions = triggers.map((subscribe) => subscribe(this.wake));
  }

  /** Resolves on `wake` or after `ms`. Rejects when aborted. */
  async wait(ms: number, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const timer = setTimeout(this.wake, ms);
    signal?.addEventListener('abort', this.wake);
    await this.woken.promise;
    this.woken = Promise.withResolvers();
    clearTimeout(timer);
    signal?.removeEventListener('abort', this.wake);
    signal?.throwIfAborted();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
