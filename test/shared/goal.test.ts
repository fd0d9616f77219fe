import assert from 'node:assert/strict';
import fc from 'fast-check';
import { formatNumber } from '../../src/shared/format';
import { MAX_TOKEN_BUDGET, parseTokenBudget } from '../../src/shared/goal';

describe('a token budget', () => {
  it('is parsed with separators, suffixes and full-width digits', () => {
    const typed = [
      '50000',
      ' 50,000 ',
      '50 000',
      '50\u202f000',
      '50_000',
      '50k',
      '50 K',
      '0.05M',
      '５００００',
    ];
    assert.deepEqual(new Set(typed.map(parseTokenBudget)), new Set([50_000]));
  });

  it('is rejected when it is invalid or ambiguous', () => {
    for (const typed of ['', '0', '-5', '50.000', '1,5M', '5,00', '1e3', '0x10', 'many', '9'.repeat(20)])
      assert.equal(parseTokenBudget(typed), undefined, typed);
  });

  it('is parsed back from the form’s own formatting', () => {
    const budget = fc.integer({ min: 1, max: MAX_TOKEN_BUDGET });
    fc.assert(
      fc.property(budget, (tokens) => parseTokenBudget(formatNumber(tokens)) === tokens),
      { seed: 7 },
    );
  });
});
