import type { Disposable, Event } from './events';

/** Wakes one waiter. A `wake` while nobody waits ends the next wait at once, so none is missed. */
export class Bell implements Disposable {
  private rung = Promise.withResolvers<void>();
  private readonly subscriptions: Disposable[];

  readonly ring = (): void => this.rung.resolve();

  constructor(...ringers: readonly Event<unknown>[]) {
    this.subscriptions = ringers.map((subscribe) => subscribe(this.ring));
  }

  /** Resolves on `wake` or after `ms`. Rejects when aborted. */
  async wait(ms: number, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const timer = setTimeout(this.ring, ms);
    signal?.addEventListener('abort', this.ring);
    await this.rung.promise;
    this.rung = Promise.withResolvers();
    clearTimeout(timer);
    signal?.removeEventListener('abort', this.ring);
    signal?.throwIfAborted();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
