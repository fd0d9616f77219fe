const OMITTED = '\n[… part left out …]\n';

/** Keeps the start, which says what a text is, and more of the end, where errors and summaries are. */
export function truncateMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const room = Math.max(0, limit - OMITTED.length);
  const head = Math.floor(room / 3);
  return `${text.slice(0, head)}${OMITTED}${text.slice(text.length - (room - head))}`.toWellFormed();
}
