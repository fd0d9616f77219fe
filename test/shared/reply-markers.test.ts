import fc from 'fast-check';
import { Lexer, type Tokens } from 'marked';
import assert from 'node:assert/strict';
import { parseLink } from '../../src/shared/file-links';
import { markdownFileLink, portableMarkdown } from '../../src/shared/reply-markers';

const CITATION = ':codex-file-citation{path="a.md"}';

describe('a reply for other programs', () => {
  it('has links and list items in place of markers', () => {
    const reply = [
      `Done!${CITATION}【F:src/b.ts†L1-L2】\uE200cite\uE202turn0search0\uE201`,
      '::code-comment{title="Off by one" body="Stop \\"here\\"." file="/c d.ts" start=3 priority=1}',
      String.raw`\(a_1\) C:\a\_b`,
    ];
    assert.deepEqual(portableMarkdown(reply.join('\n')).split('\n'), [
      'Done! [a.md](a.md) [b.ts:1-2](src/b.ts:1-2)',
      '- **[P1] Off by one** [c d.ts:3](/c%20d.ts:3): Stop "here".',
      reply[2],
    ]);
  });

  it('keeps markers in every kind of code, and only there', () => {
    for (const code of [
      `\`${CITATION}\``,
      `\`\` \` ${CITATION} \`\``,
      `\`\`\`\`\n\`\`\`\n\n${CITATION}\n\`\`\`\``,
      `~~~\r\n${CITATION}\r\n~~~`,
      `- \`\`\`\n  ${CITATION}\n  \`\`\``,
      `> \`\`\`\n> ${CITATION}\n> \`\`\``,
      `Text\n\n    ${CITATION}`,
      `\\${CITATION}`,
    ]) {
      assert.equal(portableMarkdown(`${code}\n\n${CITATION}`), `${code}\n\n[a.md](a.md)`);
    }
    assert.equal(portableMarkdown(`1. Item\n\n    ${CITATION}`), '1. Item\n\n    [a.md](a.md)');
  });

  it('links to the very file that is cited, whatever its name', () => {
    const name = fc.string({ unit: fc.constantFrom(...'ab 文#%()[]<>&|*_~`$\\"'), maxLength: 10 });
    fc.assert(
      fc.property(name, (name) => {
        const [link] = Lexer.lexInline(markdownFileLink(`/x/${name}.ts`, '3')) as Tokens.Link[];
        assert.deepEqual(parseLink(link.href), { type: 'openFile', path: `/x/${name}.ts`, line: 3 });
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
