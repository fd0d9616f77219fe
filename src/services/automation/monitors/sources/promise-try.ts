/** Runs a synchronous function where a promise is expected. An exception becomes a rejection. */
export function promiseTry<T>(action: () => T): Promise<T> {
  return new Promise((resolve) => resolve(action()));
}
