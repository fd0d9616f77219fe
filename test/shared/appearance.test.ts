import assert from 'node:assert/strict';
import { toAppearance } from '../../src/shared/appearance';

describe('The chat’s appearance', () => {
  it('clamps settings to their range, and accepts values with units', () => {
    assert.deepEqual(toAppearance(99, -5), { fontSize: 24, opacity: 0 });
    assert.deepEqual(toAppearance(3, 250), { fontSize: 12, opacity: 1 });
    assert.deepEqual(toAppearance('18px', '40%'), { fontSize: 18, opacity: 0.4 });
    assert.deepEqual(toAppearance(null, 'faint'), { fontSize: 14, opacity: 0.15 });
  });
});
