/** Resolves with nothing if `work` takes longer than `ms`. The work itself goes on. */
export async function within<T>(ms: number, work: PromiseLike<T>): Promise<T | undefined> {
  const timeout = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => timeout.resolve(undefined), ms);
  try {
    return await Promise.race([work, timeout.promise]);
  } finally {
    clearTimeout(timer);
  }
}
