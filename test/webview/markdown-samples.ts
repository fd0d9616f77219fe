import fc from 'fast-check';

const BLOCKS = [
  'Plain **bold**, *italic* and `code` in src/a.ts:5.',
  'Two lines\nof 文字 &amp; <T>',
  '# Heading',
  'Underlined\n===',
  'Underlined\n---',
  '***',
  '- one\n- two\n  - nested',
  '- loose\n\n- list\n\n  with more',
  '1. one\n1. two\n   ```\n   nested\n\n   code\n   ```',
  '\n7) seven',
  '- [x] done\n- [ ] to do',
  '> quote\n>\n> - item',
  '```\ncode\n\n# no heading\n[ref]: no-definition.ts\n```',
  '  ~~~~text\n  ~~~\n    indented\n  ~~~~',
  '    indented code',
  '| a | b |\n|---|--:|\n| 1 | `2` |',
  'See [this][ref], [Ref] and [a file](my file.ts:5).',
  '<div>\nhtml\n</div>',
];

/** Replies made of common blocks, which sometimes follow each other without a blank line. */
export const documents = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom('\n\n', '\n\n', '\n')) },
      { weight: 1, arbitrary: fc.constant(['\n[ref]: https://example.com/', '\n\n']) },
    ),
    { maxLength: 10 },
  )
  .map((blocks) => blocks.flat().join(''));

/** Such a reply with either line ending, cut into chunks of random sizes. */
export const chunkedDocuments = fc
  .tuple(documents, fc.boolean(), fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }))
  .map(([text, crlf, sizes]) => toChunks(crlf ? text.replaceAll('\n', '\r\n') : text.trimEnd(), sizes));

const WORDS = 'some words to fill a line '.repeat(5).trim();

/** The lines of a list whose items hold text, code that looks like a list, and further lists. */
function listLines(depth: number): fc.Arbitrary<string[]> {
  const afterwards = fc.constantFrom(
    [],
    [],
    [''],
    ['', WORDS],
    ['```', ...Array(12).fill(`- ${WORDS}`), '```'],
  );
  const nested = depth > 1 ? fc.oneof(fc.constant([]), listLines(depth - 1)) : fc.constant([]);
  const items = fc.array(fc.tuple(nested, afterwards), { minLength: 1, maxLength: 8, size: 'max' });
  return fc
    .tuple(fc.constantFrom('- ', '* ', '1. ', '1) ', '-   '), fc.constantFrom('', '', ' '), items)
    .map(([marker, extra, contents]) =>
      contents.flatMap(([list, after]) => [
        marker + WORDS,
        ...[...list.map((line) => extra + line), ...after].map((line) => ' '.repeat(marker.length) + line),
      ]),
    );
}

/** Nested lists that are long enough to be split at any depth. */
export const outlines = listLines(3).map((lines) => `${lines.join('\n')}\n`);

export function toChunks(text: string, sizes: readonly number[]): string[] {
  const chunks: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = start + (sizes[chunks.length % sizes.length] ?? 1);
    chunks.push(text.slice(start, end));
    start = end;
  }
  return chunks;
}

export function repeat(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}
