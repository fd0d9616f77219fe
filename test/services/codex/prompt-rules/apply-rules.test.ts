import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  applyRules,
  activeRules,
  unmatchedFilters,
} from '../../../../src/services/codex/prompt-rules/apply-rules';

const PROMPT = '# Style\n\nDon’t use (emoji).\n\n- Be brief.\n- Be kind.\n\nThe end.';
const filtered = (...filters: string[]) => applyRules(PROMPT, { filters, injections: [] });

describe('prompt rules', () => {
  it('removes the whole passage, whatever the case, spacing and quotes of the filter', () => {
    assert.equal(filtered("DON'T  use (e"), '# Style\n\n- Be brief.\n- Be kind.\n\nThe end.');
    assert.equal(filtered('brief'), '# Style\n\nDon’t use (emoji).\n\n- Be kind.\n\nThe end.');
    assert.equal(filtered('emoji).\r\n\r\n- Be b', 'style'), '- Be kind.\n\nThe end.');
    assert.deepEqual(unmatchedFilters(PROMPT, { filters: ['.*', 'end'], injections: [] }), ['.*']);
  });

  it('keeps exactly the lines that lack the word, and all that is injected', () => {
    const line = fc.stringMatching(/^[abc]{1,6}$/);
    const property = fc.property(fc.array(line), line, (lines, word) => {
      const result = applyRules(lines.join('\n'), { filters: [word], injections: [word] });
      assert.deepEqual(result.split(/\n+/), [word, ...lines.filter((each) => !each.includes(word))]);
    });
    fc.assert(property, { seed: 1 });
  });

  it('skips blank and disabled rules, and a list that is switched off', () => {
    const filters = [' ', { text: 'a', enabled: false }, { name: 'B', text: 'b' }];
    assert.deepEqual(activeRules({ filterEnabled: true, filters, injections: 'broken' }), {
      filters: ['b'],
      injections: [],
    });
    assert.throws(() => activeRules({ filterEnabled: true, filters: Array(101).fill('a') }), /more than 100/);
  });
});
