import fc from 'fast-check';
import { Parser } from 'marked';
import assert from 'node:assert/strict';
import { definitionsFor, MarkdownDocument } from '../../src/webview/markdown/document';
import { closeInline, parseMarkdown, resumeLists } from '../../src/webview/markdown/parse';
import { chunkedDocuments, documents, outlines, repeat, toChunks } from './markdown-samples';

function read(...chunks: string[]): MarkdownDocument {
  const document = new MarkdownDocument();
  for (const chunk of chunks) document.extendTo(document.text + chunk);
  return document;
}

const segmentsOf = (document: MarkdownDocument) => [...document.finished, document.last];
const previewOf = (text: string) =>
  read(text)
    .preview()
    .segments.map(({ source }) => source.trim())
    .join('');

/** Lists each block with the numbers of its enclosing items, and each visible list marker. */
function outlineOf(tokens, path = ''): string[] {
  return tokens.flatMap((token) => {
    if (token.type !== 'list') return token.text ? `${path} ${token.text.trim()}` : [];
    return token.items.flatMap((item, index) => {
      const inner = `${path}/${token.ordered ? token.start + index : '-'}`;
      return [...(item.resumed ? [] : [inner]), ...outlineOf(item.tokens, inner)];
    });
  });
}

function outlineInSegments(text: string): string[] {
  return segmentsOf(read(text)).flatMap(({ source, listStarts }) => {
    const tokens = parseMarkdown(source, '', false);
    resumeLists(tokens, listStarts);
    return outlineOf(tokens);
  });
}

describe('splitting Markdown into segments', () => {
  it('splits at the same places however the text is chunked', () => {
    fc.assert(
      fc.property(chunkedDocuments, (chunks) => {
        assert.deepEqual(segmentsOf(read(...chunks, '\n')), segmentsOf(read(`${chunks.join('')}\n`)));
      }),
      { seed: 1 },
    );
  });

  it('renders the same in segments as in one piece', () => {
    // Tight and loose lists look alike in the chat.
    const toHtml = (source: string, definitions = '') =>
      Parser.parse(parseMarkdown(source, definitions, false)).replace(/<\/?p>|\n/g, '');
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

  it('keeps segments short in long nested lists', () => {
    for (const [top, start] of [
      ['- a\n', '  - '],
      ['1. a\n\n', '    1. '],
      ['- a\n', '\t* '],
      ['- a\n  - b\n    - c\n', '      - '],
    ]) {
      const segments = segmentsOf(read(top + repeat(3000, (index) => `${start}line ${index}`)));
      assert.ok(Math.max(...segments.map(({ source }) => source.length)) < 2500, start);
    }
  });

  it('keeps the depth and the number of each item when it splits nested lists', () => {
    let cuts = 0;
    fc.assert(
      fc.property(outlines, fc.integer({ min: 20, max: 400 }), (text, size) => {
        const segments = segmentsOf(read(...toChunks(text, [size])));
        assert.deepEqual(segments, segmentsOf(read(text)));
        cuts += segments.filter(({ listStarts = [] }) => listStarts.length > 1).length;
        assert.deepEqual(outlineInSegments(text), outlineOf(parseMarkdown(text, '', false)));
      }),
      { seed: 1 },
    );
    assert.ok(cuts > 100, `Only ${cuts} nested lists were cut.`);
  });

  it('splits nested lists as the parser reads them, with tabs or a number other than 1', () => {
    for (const [top, start] of [
      ['- a\n', '  5. '],
      ['- a\n\n', '  5. '],
      ['- a\n\t- b\n', '\t\t- '],
      ['- a\n  - b\n', '  \t- '],
    ]) {
      const text = top + repeat(300, (index) => `${start}line ${index}`);
      assert.deepEqual(outlineInSegments(text), outlineOf(parseMarkdown(text, '', false)), start);
    }
  });

  it('breaks a very long line between sentences, never inside a span, however it arrives', () => {
    const sentences = fc.constantFrom(
      'Plain words go here. ',
      'Then **bold. Still bold. And more** ends. ',
      'See `code. More code. End` now! ',
      'A [link. With sentences. In it](https://example.com/a) too. ',
      'It costs approx. 5. Is it? - No. ',
      '文字です。',
    );
    const toHtml = (source: string) =>
      Parser.parse(parseMarkdown(source, '', false)).replace(/<\/?p>|\n/g, '');
    fc.assert(
      fc.property(
        fc.array(sentences, { minLength: 700, maxLength: 900 }),
        fc.integer({ min: 50, max: 5000 }),
        (parts, size) => {
          const text = `${parts.join('')}End.\n`;
          const segments = segmentsOf(read(...toChunks(text, [size])));
          assert.deepEqual(segments, segmentsOf(read(text)));
          assert.ok(segments.every(({ source }) => source.length <= 8002));
          assert.equal(segments.map(({ source }) => toHtml(source)).join(''), toHtml(text));
        },
      ),
      { seed: 1, numRuns: 20 },
    );
  });

  it('leaves a very long line whole unless it is prose', () => {
    const line = 'One more sentence. '.repeat(1000);
    for (const before of [
      '```\n',
      '# ',
      '> ',
      '- ',
      '- a\n',
      '- a\n\n  ',
      '    ',
      'A `',
      'A **',
      '{"a":"',
      '| a |\n|---|\n',
    ]) {
      const segments = segmentsOf(read(`${before}${line}\n`));
      assert.ok(segments.at(-1)!.source.includes(line), JSON.stringify(before));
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

  it('reparses a long block that cannot be split only a few times, and hides none of it', () => {
    const document = read();
    const lengths = new Set<number>();
    for (let count = 0; count < 1000; count++) {
      document.extendTo(document.text + 'a'.repeat(200));
      const { segments, unparsed } = document.preview();
      const source = segments.at(-1)?.source ?? '';
      assert.equal((source + unparsed).trim().length, document.text.length);
      lengths.add(source.length);
    }
    assert.ok(lengths.size < 100);
  });
});

describe('half-written Markdown', () => {
  it('omits lines that are still ambiguous', () => {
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
