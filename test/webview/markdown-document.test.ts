import fc from 'fast-check';
import { Parser } from 'marked';
import assert from 'node:assert/strict';
import { definitionsFor, MarkdownDocument } from '../../src/webview/markdown/document';
import { closeInline, parse } from '../../src/webview/markdown/parse';
import { chunkedDocuments, documents, repeat, toChunks } from './markdown-samples';

function read(...chunks: string[]): MarkdownDocument {
  const document = new MarkdownDocument();
  for (const chunk of chunks) document.growTo(document.text + chunk);
  return document;
}

const segmentsOf = (document: MarkdownDocument) => [...document.finished, document.last];
const previewOf = (text: string) =>
  read(text)
    .preview()
    .segments.map(({ source }) => source.trim())
    .join('');

describe('cutting Markdown into segments', () => {
  it('cuts at the same places however the text arrives', () => {
    fc.assert(
      fc.property(chunkedDocuments, (chunks) => {
        assert.deepEqual(segmentsOf(read(...chunks, '\n')), segmentsOf(read(`${chunks.join('')}\n`)));
      }),
      { seed: 1 },
    );
  });

  it('means the same in segments as it does whole', () => {
    // Tight and loose lists look alike in the chat.
    const toHtml = (source: string, definitions = '') =>
      Parser.parse(parse(source, definitions, false)).replace(/<\/?p>|\n/g, '');
    fc.assert(
      fc.property(documents, (text) => {
        const document = read(text);
        const parts = segmentsOf(document).map(({ source, language }) =>
          language === undefined
            ? toHtml(source, definitionsFor(source, document.definitions))
            : toHtml(`\`\`\`\`\`${language}\n${source}\`\`\`\`\``),
        );
        assert.equal(parts.join(''), toHtml(text));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('keeps segments short in long prose, lists, quotes and tables', () => {
    for (const start of ['', '- ', '1. ', '> ', '| ']) {
      const text = `| a |\n|---|\n${repeat(3000, (index) => `${start}line ${index}`)}`;
      assert.ok(
        segmentsOf(read(text)).every(({ source }) => source.length < 5000),
        start,
      );
    }
  });

  it('keeps a long fence as one block, in short pieces that lose nothing', () => {
    const code = repeat(3000, (index) => `line ${index}`);
    const blocks = segmentsOf(read(...toChunks(`\`\`\`ts\n${code}\`\`\`\n`, [80])));
    const [pieces = [], ...others] = blocks.flatMap(({ language, earlierCode = [], source }) =>
      language ? [[...earlierCode, source]] : [],
    );
    assert.deepEqual([pieces.join(''), others], [code, []]);
    assert.ok(pieces.every((piece) => piece.length < 5000));
  });

  it('parses a long block that cannot be cut in few steps, and hides none of it', () => {
    const document = read();
    const lengths = new Set<number>();
    for (let count = 0; count < 1000; count++) {
      document.growTo(document.text + 'a'.repeat(200));
      const { segments, unparsed } = document.preview();
      const source = segments.at(-1)?.source ?? '';
      assert.equal((source + unparsed).trim().length, document.text.length);
      lengths.add(source.length);
    }
    assert.ok(lengths.size < 100);
  });
});

describe('half-written Markdown', () => {
  it('holds back lines whose meaning is still open', () => {
    for (const tail of ['-', '==', '``', '```ty', '1.', '| a | b', '| a | b |\n', '| a | b |\n|--']) {
      assert.equal(previewOf(`Text\n${tail}`), 'Text', tail);
    }
    assert.equal(previewOf('```\ncode\n``'), 'code');
  });

  it('shows a table once its delimiter row is complete', () => {
    assert.equal(previewOf('| a |\n|---|\n'), '| a |\n|---|');
  });

  it('completes inline syntax', () => {
    const cases = {
      'a **b': 'a **b**',
      'a **b*': 'a **b**',
      'a **': 'a ',
      'a `b': 'a `b`',
      '**a `b': '**a `b`**',
      'a `**` b': 'a `**` b',
      'a [b](https://exa': 'a b',
      'items[0': 'items[0',
      '2 ** 3': '2 ** 3',
    };
    for (const [text, closed] of Object.entries(cases)) assert.equal(closeInline(text), closed);
  });
});
