/** Runs a synchronous function where a promise is expected. An exception becomes a rejection. */
export function promised<T>(work: () => T): Promise<T> {
  return new Promise((resolve) => resolve(work()));
}
