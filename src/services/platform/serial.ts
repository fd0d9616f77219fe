/** Runs tasks one after another, in the order given. A failure goes to its caller and stops nothing else. */
export class Serial {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }

  /** Returns a function that runs `task`. Calls made while a run still waits for its turn share that run. */
  coalesce(task: () => Promise<void>): () => Promise<void> {
    let waiting: Promise<void> | undefined;
    return () =>
      (waiting ??= this.run(() => {
        waiting = undefined;
        return task();
      }));
  }
}
