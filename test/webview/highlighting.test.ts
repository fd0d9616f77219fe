import assert from 'node:assert/strict';
import { findLanguage, LANGUAGES } from '../../src/webview/markdown/highlight/languages';
import { loadTokenizer } from '../../src/webview/markdown/highlight/tokenizer';

describe('highlighting', () => {
  const tokenizerFor = (name: string) => loadTokenizer(findLanguage(name) ?? assert.fail(name));

  it('knows each language by the name of its grammar', async () => {
    for (const { id, load } of LANGUAGES) assert.equal((await load()).default.at(-1)?.name, id);
  });

  it('yields at the deadline while it compiles a grammar, and finishes on a later call', async () => {
    const tokenize = await tokenizerFor('Py');
    let result = tokenize('return "a"', null, 0);
    assert.equal(result, undefined);
    while (!result) result = tokenize('return "a"', null, 0);
    assert.deepEqual(
      result.pieces.map(({ kind }) => kind),
      ['control', undefined, 'string'],
    );
  });

  it('leaves a very long line plain', async () => {
    const line = '[1],'.repeat(1000);
    assert.deepEqual((await tokenizerFor('json'))(line, null, Infinity)?.pieces, [{ text: line }]);
  });
});
