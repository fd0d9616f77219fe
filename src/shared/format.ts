export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatNumber(value: number): string {
  return value.toLocaleString('en-US');
}

/** "1 step", "2 steps". */
export function count(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The first line that has text, cut to `limit` characters, with an ellipsis if anything is left out. */
export function firstLine(text: string, limit = 200): string {
  const trimmed = text.trim();
  const [line = ''] = trimmed.slice(0, limit).split(/\r?\n/, 1);
  return line.length < trimmed.length ? `${line}…` : line;
}

/** The first `limit` entries, and then a line that counts the rest. */
export function truncateList(entries: readonly string[], limit: number): readonly string[] {
  const more = entries.length - limit;
  return more > 0 ? [...entries.slice(0, limit), `and ${formatNumber(more)} more`] : entries;
}
