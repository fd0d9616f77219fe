import fc from 'fast-check';
import assert from 'node:assert/strict';
import { hideKeyInFailures, providerWords } from '../../../../src/services/codex/protocol';

const WRAPPERS: ((words: string) => string)[] = [
  (words) => words,
  (message) => JSON.stringify({ error: { message, code: 7 } }),
  (error) => JSON.stringify({ error }),
  (msg) => JSON.stringify({ detail: [{ msg }] }),
  (message) => JSON.stringify({ error: { metadata: { raw: JSON.stringify([{ error: { message } }]) } } }),
  (message) => JSON.stringify({ error: { message, more: 'cut short' } }).slice(0, -8),
  (words) => `<!DOCTYPE html><title>${words}</title><script>a < b</script><h1>${words}</h1><style>p {`,
];

describe('a provider’s words', () => {
  const wrapper = fc.constantFrom(...WRAPPERS);
  const check = (property: fc.IProperty<unknown>) => fc.assert(property, { seed: 1, numRuns: 300 });

  it('are the same in every kind of body', () => {
    const sentence = fc.lorem({ mode: 'sentences', maxCount: 2 });
    check(fc.property(wrapper, sentence, (wrap, words) => assert.equal(providerWords(wrap(words)), words)));
  });

  it('are one short line without a known key, whatever surrounds it', () => {
    const key = 'correct-horse-battery';
    hideKeyInFailures(key);
    const noise = fc.string({
      unit: fc.constantFrom(...'<>{}[]"\\&;#1 \n\rab'),
      maxLength: 700,
      size: 'max',
    });
    check(
      fc.property(wrapper, noise, noise, (wrap, before, after) => {
        const words = providerWords(wrap(before + key + after));
        assert.ok(words.length <= 601 && !/\n|correct/.test(words), words);
      }),
    );
  });

  it('hide what looks like a key, and keep other text', () => {
    assert.equal(
      providerWords('Incorrect API key provided: a1b2c3d4e5f6g7.'),
      'Incorrect API key provided: [redacted].',
    );
    for (const words of ['<model> is not loaded', '[Errno 2] No file', 'Token limit 200000000000 reached'])
      assert.equal(providerWords(words), words);
  });
});
