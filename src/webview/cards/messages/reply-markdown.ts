/** Wraps a reply that is one JSON object in a code block. Markdown would garble it. */
export function replyMarkdown(text: string): string {
  const source = text.trim();
  if (!source.startsWith('{')) return text;
  try {
    const value: unknown = JSON.parse(source);
    // Pretty-print only if the JSON round-trips: parsing can lose the digits of a long number.
    const code = JSON.stringify(value) === source ? JSON.stringify(value, undefined, 2) : source;
    return ['```json', code, '```'].join('\n');
  } catch {
    return text;
  }
}
