import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Lexer } from 'marked';
import { turnMarkdown } from '../../../src/services/conversations/history/turn-markdown';
import type { Item } from '../../../src/shared/transcript';

const user = (text: string): Item => ({ kind: 'user', id: 'u', text, attachments: [] });
const reply = (text: string): Item => ({ kind: 'reply', id: 'r', status: 'done', text });
const command = (command: string): Item => ({
  ...{ kind: 'command', id: 'c', status: 'failed', exitCode: 2, command },
  ...{ folder: '/', outputLength: 0, outputTail: '' },
});

describe('a turn as Markdown', () => {
  it('quotes the message, puts commands in code blocks, and closes the fence of an interrupted reply', () => {
    const items = [user('Fix\n\nit'), command('make'), reply('Like so:\n```js\nlet')];
    assert.equal(
      turnMarkdown({ id: 't', status: 'interrupted', items }, () => '\x1b[31mno rule\x1b[0m\n'),
      [
        ...['## You', '> Fix\n>\n> it', '## Codex', '**Command** · exit code 2 · failed', '```sh\nmake\n```'],
        ...['```text\nno rule\n```', 'Like so:\n```js\nlet\n```', '_Interrupted._'],
      ].join('\n\n'),
    );
  });

  it('writes Codex’s markers as Markdown', () => {
    const items = [reply('See :codex-file-citation{path="a.md"}.\n\n::git-stage{cwd="/a"}')];
    assert.equal(
      turnMarkdown({ id: 't', status: 'completed', items }, () => ''),
      '## Codex\n\nSee [a.md](a.md).',
    );
  });

  it('lets no message, command or output hide or forge a heading', () => {
    const piece = fc.constantFrom(
      '```',
      '````',
      '~~~',
      '\n',
      '\r\n',
      '\r',
      '## You',
      '<!--',
      '<pre>',
      'a',
      ' ',
    );
    const text = fc.array(piece).map((pieces) => pieces.join(''));
    const property = fc.property(text, text, (first, second) => {
      const items = [user(first), command(second), user('End')];
      const tokens = Lexer.lex(turnMarkdown({ id: 't', status: 'completed', items }, () => first));
      const headings = tokens.flatMap((token) => (token.type === 'heading' ? token.text : []));
      assert.deepEqual(headings, ['You', 'Codex', 'You']);
    });
    fc.assert(property, { seed: 7 });
  });
});
