/** Runs tasks one at a time, in the order given. A task that fails rejects only its own promise. */
export class Serial {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }

  /** Returns a function that queues `task`. Calls made while a run is queued and has not started share that run. */
  coalesce(task: () => Promise<void>): () => Promise<void> {
    let waiting: Promise<void> | undefined;
    return () =>
      (waiting ??= this.run(() => {
        waiting = undefined;
        return task();
      }));
  }
}
