/** Runs tasks one at a time, in the order given. A task that fails rejects only its own promise. */
export class SerialQueue {
  private tail: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.tail.then(task);
    this.tail = result.catch(() => {});
    return result;
  }

  /** Returns a function that queues `task`. Calls made while a run is queued and has not started share that run. */
  coalesce(task: () => Promise<void>): () => Promise<void> {
    let queued: Promise<void> | undefined;
    return () =>
      (queued ??= this.run(() => {
        queued = undefined;
        return task();
      }));
  }
}
