/** Builds a pattern on first use. One with many Unicode classes takes milliseconds, which opening a chat would pay. */
export function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}
