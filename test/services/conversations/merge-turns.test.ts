import fc from 'fast-check';
import assert from 'node:assert/strict';
import { mergeTurns } from '../../../src/services/conversations/transcript/merge-turns';
import type { Turn } from '../../../src/shared/transcript';

const turn = (id: number, ...itemIds: string[]) =>
  ({ id: `${id}`, status: 'completed', items: itemIds.map((id) => ({ id })) }) as unknown as Turn;
const range = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => turn(from + index));

describe('mergeTurns', () => {
  it('gives each turn once and in order, or nothing when there is a gap', () => {
    const property = fc.property(
      fc.nat(9),
      fc.nat(12),
      fc.integer({ min: 1, max: 5 }),
      (held, from, count) => {
        assert.deepEqual(
          mergeTurns(range(0, held), range(from, from + count)),
          from < held ? range(0, from + count) : undefined,
        );
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('keeps loaded items that history lacks, and takes history’s turn when it has new items', () => {
    const held = [turn(0, 'message', 'plan')];
    assert.equal(mergeTurns(held, [turn(0, 'message')]), held);
    assert.deepEqual(mergeTurns(held, [turn(0, 'message', 'reply')]), [turn(0, 'message', 'reply')]);
  });
});
