import assert from 'node:assert/strict';
import fc from 'fast-check';
import { visibleText } from '../../../src/services/conversations/transcript/visible-text';

describe('the visible text of a conversation', () => {
  it('keeps the latest reply and stays within its limits, whatever the characters', () => {
    const text = fc
      .tuple(fc.string({ unit: 'binary', maxLength: 8 }), fc.nat(3000))
      .map(([part, times]) => `<${part.repeat(times)}>`);
    const bounds = { messages: 4, chars: 8000, bytes: 6000 };
    const property = fc.property(fc.array(text, { minLength: 1, maxLength: 6 }), (texts) => {
      const items = texts.map(
        (one, index) => ({ kind: 'reply', id: '', status: 'done', text: one + index }) as const,
      );
      const said = visibleText([{ id: '', status: 'completed', items }], bounds);
      assert.ok(said.at(-1)!.text.endsWith(`>${texts.length - 1}`));
      assert.ok(said.length <= bounds.messages);
      assert.ok(said.every((one) => one.text.length <= bounds.chars && one.text.isWellFormed()));
      assert.ok(Buffer.byteLength(JSON.stringify(said)) <= bounds.bytes);
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
