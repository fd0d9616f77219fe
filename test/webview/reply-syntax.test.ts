import fc from 'fast-check';
import type { Token } from 'marked';
import assert from 'node:assert/strict';
import { describeLink, findFileReferences, parseFileReference, parseLink } from '../../src/shared/file-links';
import type { LinkTarget } from '../../src/shared/file-links';
import { MarkdownDocument } from '../../src/webview/markdown/document';
import type { ReplyToken } from '../../src/webview/markdown/masked-spans';
import { parseMarkdown } from '../../src/webview/markdown/parse';

const { raw } = String;

/** Text as it is, and anything else as `‹kind content›`. The kind of a link is `→target`. */
function sketch(tokens: readonly Token[]): string {
  return (tokens as readonly ReplyToken[]).map(sketchToken).join('');
}

function sketchToken(token: ReplyToken): string {
  const linked = (link: LinkTarget | undefined, label: string) =>
    link ? `‹→${describeLink(link)} ${label}›` : label;
  switch (token.type) {
    case 'text':
      if (token.tokens) return sketch(token.tokens);
      return findFileReferences(token.raw)
        .map((part) => (typeof part === 'string' ? part : linked(part.link, part.text)))
        .join('');
    case 'escape':
      return token.text;
    case 'paragraph':
    case 'marker':
      return sketch(token.tokens);
    case 'br':
    case 'space':
      return '\n';
    case 'def':
      return '';
    case 'code':
    case 'codespan':
      return linked(parseFileReference(token.text), `‹code ${token.text}›`);
    case 'link':
      return linked(
        parseLink(token.href),
        token.autolink ? '' : sketch(token.tokens).replace(/‹→\S+ (.*)›/, '$1'),
      );
    case 'formula':
      return `‹${token.display ? 'display' : 'tex'} ${token.tex}›`;
    case 'comment':
      return `‹comment ${[token.title, token.location, token.body].map(sketch).join(' | ')}›`;
    case 'list':
      return token.items.map(({ tokens }) => `‹item ${sketch(tokens)}›`).join('');
    case 'table':
      return token.rows.map((row) => row.map(({ tokens }) => `‹cell ${sketch(tokens)}›`).join('')).join('');
    default:
      return `‹${token.type} ${'tokens' in token ? sketch(token.tokens ?? []) : ''}›`;
  }
}

/** Reads the text in segments, as the chat does. */
function shown(text: string, streaming = false): string {
  const document = new MarkdownDocument();
  document.extendTo(streaming ? text : `${text}\n`);
  const segments = [...document.finished, ...(streaming ? document.preview().segments : [document.last])];
  const definitions = [...document.definitions.values()].join('\n');
  return segments
    .map(({ source }, index) =>
      parseMarkdown(source, definitions, streaming && index === segments.length - 1),
    )
    .map(sketch)
    .join('')
    .trim();
}

function assertShown(cases: readonly (readonly [text: string, expected: string])[]): void {
  assert.deepEqual(
    cases.map(([text]) => shown(text)),
    cases.map(([, expected]) => expected),
  );
}

const assertUnchanged = (...texts: string[]) => assertShown(texts.map((text) => [text, text]));

describe('formulas in a reply', () => {
  it('reads each delimiter, and keeps Markdown out of the TeX', () => {
    assertShown([
      [raw`\(a_1 * b_1\) and \(a_2 * b_2\)`, '‹tex a_1 * b_1› and ‹tex a_2 * b_2›'],
      [raw`设\(x\)为$a\cdot b$的值`, raw`设‹tex x›为‹tex a\cdot b›的值`],
      [
        raw`**$x^*$** $2$, $n$-th, $f'$, $(a, b)$, $|x|$`,
        "‹strong ‹tex x^*›› ‹tex 2›, ‹tex n›-th, ‹tex f'›, ‹tex (a, b)›, ‹tex |x|›",
      ],
      [
        raw`$2x + 1$ $ \alpha $ $\text{for all } x$ $\$5$`,
        raw`‹tex 2x + 1› ‹tex \alpha› ‹tex \text{for all } x› ‹tex \$5›`,
      ],
      [raw`So \[ a^2 \] and $$b$$.`, 'So ‹display a^2› and ‹display b›.'],
      [raw`\[x\]`, '‹display x›'],
      ['| a |\n|---|\n| $P(a|b)$ |', '‹cell ‹tex P(a|b)››'],
      ['| a | b |\n|-|-|\n| $5 | 6$ |\n| $$ | $$ |', '‹cell $5›‹cell 6$›‹cell $$›‹cell $$›'],
      [raw`$f$(a function), $-$, 5$\mu$m`, raw`‹tex f›(a function), ‹tex -›, 5‹tex \mu›m`],
      ['$a \\leq\nb$', '‹tex a \\leq\nb›'],
      ['It costs $5, and $x$ more.', 'It costs $5, and ‹tex x› more.'],
    ]);
  });

  it('keeps a displayed formula whole, whatever its lines look like', () => {
    const tex = 'a \\\\\n- b\n\n=\n+ c\n# d\n1. e';
    assertShown([
      [`Then\n\\[\n${tex}\n\\]\nholds`, `Then‹display ${tex}›holds`],
      [`$$\n${tex}\n$$\n\n- item`, `‹display ${tex}›\n‹item item›`],
      ['So: $$\na\n- b\n$$', 'So: ‹display a\n- b›'],
      ['1. One\n\\[\na\n- b\n\\]\n2. Two', '‹item One‹display a\n- b››‹item Two›'],
      ['- One\n\n    $$\n    a\n    - b\n    $$', '‹item One\n  ‹display a\n    - b››'],
      ['> $$\n> a\n> + b\n> $$', '‹blockquote ‹display a\n + b››'],
    ]);
  });

  it('leaves prices and shell variables alone', () => {
    assertUnchanged(
      ...[
        'From $5 to $10.',
        '$5-$10',
        '$5/$10',
        '$1,000, or 900$',
        'US$5 and US$6',
        '5$ or 6$',
        '原价$5，现价4$。',
      ],
      ...[
        '$HOME/$USER',
        '$A$B',
        '$PATH:$HOME',
        '${a}${b}',
        '$(a)$(b)',
        '$@ and $#',
        '$?/$!',
        '"$a" "$"',
        '$a.$b',
      ],
      ...[
        'kill $$ and echo $$',
        '/tmp/a_$$ and /tmp/b_$$',
        '$$ or $$$',
        '$scope and value$',
        '$env:A;$env:B',
        raw`$root\bin;$a\b $c`,
      ],
    );
    assertShown([
      [
        'echo $$\n\nSome more text\n\n# Title\n\necho $$',
        'echo $$\nSome more text\n‹heading Title›\necho $$',
      ],
      [raw`\[[a](https://example.com/b_c)\]`, '[‹→https://example.com/b_c a›]'],
      ['- $5\n- 6$', '‹item $5›‹item 6$›'],
      ['`$a` and `b$`', '‹code $a› and ‹code b$›'],
      ['- a\n  ```\n  $x$ \\(y\\)\n  ```', '‹item a‹code $x$ \\(y\\)››'],
      [raw`\$x\$ \[1\] a\[i\_j\] \(see the note\)`, '$x$ [1] a[i_j] (see the note)'],
    ]);
  });

  it('shows no TeX while a formula streams', () => {
    for (const formula of [
      raw`$\frac{a}{b}$`,
      raw`\(a_1 * b_1\)`,
      '\n\\[\n\\frac{a}{b}\n\n- c\n\\]',
      '\n$$\nx_1\n=\ny\n$$',
    ]) {
      for (let end = 3; end < formula.length; end++) {
        assert.equal(shown(`So ${formula.slice(0, end)}`, true), 'So', formula.slice(0, end));
      }
    }
    assert.equal(shown('It is $5 a', true), 'It is $5 a');
    assert.equal(shown('$$ is the shell’s own id', true), '$$ is the shell’s own id');
  });
});

describe('Chinese, Japanese and Korean in a reply', () => {
  it('reads emphasis beside punctuation', () => {
    assertShown([
      ['**备份。**然后**恢复**', '‹strong 备份。›然后‹strong 恢复›'],
      ['これは**「重要」**です', 'これは‹strong 「重要」›です'],
      ['**스크립트(script)**는', '‹strong 스크립트(script)›는'],
      ['用**`a`**和*注意：*吧', '用‹strong ‹code a››和‹em 注意：›吧'],
      ['~~删除。~~然后', '‹del 删除。›然后'],
      ['2 * 3 和 *中文*', '2 * 3 和 ‹em 中文›'],
      ['**甲 **乙** 丙**', '‹strong 甲 ‹strong 乙› 丙›'],
      ['**结果是$x$**所以', '‹strong 结果是‹tex x››所以'],
    ]);
  });

  it('strikes out nothing between single tildes', () => {
    assertUnchanged('3~5天，费用20~30元', 'about ~5 or 6~', '~/a and b~', '变量_名_称');
    assertShown([['~~3~5~~', '‹del 3~5›']]);
  });

  it('ends an address or a path where the sentence goes on', () => {
    assertShown([
      ['见https://example.com/a。然后', '见‹→https://example.com/a ›。然后'],
      ['（https://example.com/a?b=1），好', '（‹→https://example.com/a?b=1 ›），好'],
      ['**https://example.com/a**，好', '‹strong ‹→https://example.com/a ››，好'],
      ['https://example.com/docs에서', '‹→https://example.com/docs ›에서'],
      ['https://example.com/wiki/C语言。', `‹→${encodeURI('https://example.com/wiki/C语言')} ›。`],
      ['见src/说明v2.md:5。', '见‹→src/说明v2.md:5 src/说明v2.md:5›。'],
      ['见/home/a/第1章.md:5和b.ts:6', '见‹→/home/a/第1章.md:5 /home/a/第1章.md:5›和‹→b.ts:6 b.ts:6›'],
      [raw`在C:\项目\_a.txt里。`, raw`在‹→C:\项目\_a.txt C:\项目\_a.txt›里。`],
    ]);
  });
});

describe('paths in a reply', () => {
  const PATHS: readonly (readonly [written: string, opened?: string])[] = [
    [raw`C:\Users\a\_b\.env`],
    [raw`C:\Program Files (x86)\my app\__init__.py:3:4`],
    [raw`D:\a\(auth)\[id]\$x.tsx#L1-L2`, raw`D:\a\(auth)\[id]\$x.tsx:1-2`],
    [raw`\\server\share\_a\.b.ts:5`],
    ['/C:/a/_b_/c.ts:5', 'C:/a/_b_/c.ts:5'],
    ['file:///C:/my%20app/a.ts#L5', 'C:/my app/a.ts:5'],
    ['file:///home/a/__init__.py', '/home/a/__init__.py'],
    [raw`src\_b\.c\__init__.py:2`],
    ['pkg/__init__.py:2'],
    ['~/项目/说明.md:2'],
    ['app/(auth)/[id]/$page.tsx:2'],
  ];

  it('keeps their characters and opens them, in prose, code and links', () => {
    assertShown(
      PATHS.flatMap(([path, opened = path]): [string, string][] => [
        [`See ${path}, (${path}).`, `See ‹→${opened} ${path}›, (‹→${opened} ${path}›).`],
        [`**${path}**`, `‹strong ‹→${opened} ${path}››`],
        [`\`${path}\``, `‹→${opened} ‹code ${path}››`],
        [`[a](${path}) [b](<${path}>)`, `‹→${opened} a› ‹→${opened} b›`],
        [`[c][d]\n\n[d]: <${path.replaceAll(' ', '%20')}>`, `‹→${opened} c›`],
      ]),
    );
  });

  it('keeps the characters of those that are no links', () => {
    assertUnchanged(
      ...['__init__.py and __main__.py', 'a.__dict__', 'src/**/*.ts and test/**/*.ts', 'pages/_app and a_/b'],
      ...[raw`.\_a ..\.git %APPDATA%\_b`, raw`src\.env`, raw`C:\a\*.ts`, raw`C:\a\_b\ is it`],
    );
  });

  it('still reads escapes and emphasis as Markdown does', () => {
    assertShown([
      [raw`my\_name \*a\* 1\. __bold__ _a_/_b_`, 'my_name *a* 1. ‹strong bold› ‹em a›/‹em b›'],
      [raw`C:\\Users\\a`, raw`C:\Users\a`],
      [raw`[a](app/\(auth\)/my\_page.tsx)`, '‹→app/(auth)/my_page.tsx a›'],
      [raw`C:\a and src\b.ts:5`, raw`C:\a and ‹→src\b.ts:5 src\b.ts:5›`],
      ['`C:\\bin\\run.exe a.ts`', '‹code C:\\bin\\run.exe a.ts›'],
    ]);
  });
});

describe('Codex’s markers in a reply', () => {
  const MARKERS: readonly (readonly [string, string])[] = [
    [':codex-file-citation{path="a.md"}', '‹→a.md a.md›'],
    [raw`:codex-file-citation{path="C:\a b\_c\" purpose="output"}`, raw`‹→C:\a b\_c\ _c›`],
    [
      ':codex-file-citation[x]{line_range_start=3 line_range_end=9 path=a/__b__.py}',
      '‹→a/__b__.py:3-9 __b__.py:3-9›',
    ],
    ['【F:src/a.ts†L1-L2】', '‹→src/a.ts:1-2 a.ts:1-2›'],
    [
      '::code-comment{title="Use `a`" body="Not \\"b}\\" <i>" file="/x/a.ts" start=10 end=11 priority=2}',
      '‹comment [P2] Use ‹code a› | ‹→/x/a.ts:10-11 a.ts:10-11› | Not "b}" <i>›',
    ],
    [
      ":::code-comment{title='[P1] A' body='B' file='a.ts' start=8 end=2 priority=3}",
      '‹comment [P1] A | ‹→a.ts:8 a.ts:8› | B›',
    ],
    [':codex-followup[Add *tests*]{prompt="Do it"}', 'Add ‹em tests›'],
    ['::codex-inline-vis{file="chart.html"}', 'Visualization: chart.html'],
    ['\uE200visualize\uE202{"path":"/x/chart.html"}\uE201', '‹→/x/chart.html chart.html›'],
    ['::inbox-item{title="Done" summary="All pass"}', 'Done: All pass'],
    ['\uE200cite\uE202turn0search0\uE202turn0news1\uE201', ''],
    ['【4f2a†L1-L9】', ''],
    [':codex-terminal-citation[x]{terminal_chunk_id=a}', ''],
    ['::git-push{cwd="C:\\a\\" branch="b"}', ''],
  ];

  it('reads each one', () => assertShown(MARKERS));

  it('leaves them as they are in code', () => {
    assertShown(MARKERS.map(([marker]) => [`\`\` ${marker} \`\``, `‹code ${marker}›`]));
  });

  it('shows no part of one while it streams', () => {
    for (const [marker] of MARKERS) {
      for (let end = 1; end < marker.replace(/\uE201$/, '').length; end++) {
        const part = marker.slice(0, end);
        for (const before of ['See ', 'See\n', 'See\n\n'])
          assert.equal(shown(before + part, true), 'See', part);
      }
    }
  });

  it('sets a citation off from what it follows', () => {
    assertShown([
      ['Done!【F:a.ts†L1】【F:b.ts†L2】', 'Done! ‹→a.ts:1 a.ts:1› ‹→b.ts:2 b.ts:2›'],
      ['https://example.com/a\uE200cite\uE202turn0search0\uE201.', '‹→https://example.com/a ›.'],
      ['**:codex-file-citation{path="a.md"}**', '‹strong ‹→a.md a.md››'],
    ]);
  });

  it('leaves what only looks like one, and opens no command', () => {
    assertUnchanged(
      '【注意】',
      'std::vector{1}',
      '::other{a="b"}',
      '::code-comment{title="a',
      ':codex-file-citation{}',
    );
    assertShown([[':codex-file-citation{path="command:a.b"}', 'command:a.b']]);
    assert.equal(shown('Note:', true), 'Note:');
  });
});

describe('any reply', () => {
  it('shows none of the characters that mask its spans', () => {
    const pieces =
      raw`$ $$ \( \) \[ \] \ C:\ a _ __ ~ * ** [ ]( ) < > | - # 文 。 【F:a†L1】 https://a.b/`.split(' ');
    const piece = fc.constantFrom(...pieces, ' ', '\n', '\n\n', '`', '```', '    ', '|-|\n');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), fc.boolean(), (parts, streaming) => {
        assert.doesNotMatch(shown(parts.join(''), streaming), /[\uFFFC\uFDD0-\uFDD3]|%EF%B[7F]/);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
