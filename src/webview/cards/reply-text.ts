/** A reply that is one JSON object, such as a run's plan, is data. As Markdown it would be a garbled paragraph. */
export function replyMarkdown(text: string): string {
  const source = text.trim();
  if (!source.startsWith('{')) return text;
  try {
    const value: unknown = JSON.parse(source);
    // Indented only where nothing is lost, as the digits of a long number would be.
    const code = JSON.stringify(value) === source ? JSON.stringify(value, undefined, 2) : source;
    return ['```json', code, '```'].join('\n');
  } catch {
    return text;
  }
}
