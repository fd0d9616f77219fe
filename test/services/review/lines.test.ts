import fc from 'fast-check';
import assert from 'node:assert/strict';
import { applyHunks, diffHunks, mergeLines, toBytes, toLines } from '../../../src/services/review/lines';

const split = (text: string) => toLines(Buffer.from(text));
const file = fc
  .string({ unit: fc.constantFrom('a', 'b', '\n', '\n', '\r\n', '项'), size: 'medium' })
  .map(split);
const merge = (base: string, current: string, target: string) => {
  const { lines, conflict } = mergeLines(split(base), split(current), split(target));
  return [String(toBytes(lines)), conflict];
};

describe('lines', () => {
  it('give any bytes back exactly', () => {
    const property = fc.property(fc.uint8Array(), (bytes) =>
      toBytes(toLines(Buffer.from(bytes))).equals(bytes),
    );
    fc.assert(property, { seed: 1 });
  });

  it('become the other side when all hunks are applied', () => {
    const property = fc.property(file, file, (before, after) => {
      assert.deepEqual(applyHunks(before, after, diffHunks(before, after)), after);
    });
    fc.assert(property, { seed: 1 });
  });

  it('are one hunk when too many differ to compare', () => {
    const numbered = (prefix: string) => Array.from({ length: 3000 }, (_, index) => `${prefix}${index}\n`);
    const hunks = diffHunks(['top\n', ...numbered('a'), 'end'], ['top\n', ...numbered('b'), 'end']);
    assert.deepEqual(hunks, [{ oldStart: 1, oldEnd: 3001, newStart: 1, newEnd: 3001 }]);
  });
});

describe('a three-way merge', () => {
  it('takes the only side that changed, or what both agree on', () => {
    const property = fc.property(file, file, (base, edited) => {
      const expected = { lines: edited, conflict: false };
      assert.deepEqual(
        [mergeLines(base, base, edited), mergeLines(base, edited, base)],
        [expected, expected],
      );
      assert.deepEqual(mergeLines(base, edited, edited), expected);
    });
    fc.assert(property, { seed: 1 });
  });

  it('keeps both sides’ edits to different lines, however close', () => {
    const edit = fc.record({ by: fc.constantFrom('nobody', 'user', 'codex'), lineCount: fc.nat(2) });
    const property = fc.property(fc.array(edit, { size: 'medium' }), (edits) => {
      const version = (...authors: string[]) =>
        edits.flatMap(({ by, lineCount }, index) =>
          authors.includes(by)
            ? Array.from({ length: lineCount }, (_, n) => `${by} ${index}.${n}\n`)
            : `${index}\n`,
        );
      assert.deepEqual(mergeLines(version(), version('user'), version('codex')), {
        lines: version('user', 'codex'),
        conflict: false,
      });
    });
    fc.assert(property, { seed: 1 });
  });

  it('reports a conflict for the same line, and for two insertions at one place', () => {
    assert.deepEqual(merge('a\nb\n', 'x\nb\nkept\n', 'y\nb\n'), ['y\nb\nkept\n', true]);
    assert.deepEqual(merge('a\nb\n', 'a\nx\nb\n', 'a\ny\nb\n'), ['a\ny\nb\n', true]);
    assert.deepEqual(merge('a\nb\nc\n', 'a\nx\nb\nc\n', 'c\n'), ['c\n', true]);
  });

  it('does not join two lines when one side drops the final line break', () => {
    assert.deepEqual(merge('a\r\nb\r\n', 'a\r\nb\r\nmore\r\n', 'a\r\nb'), ['a\r\nb\r\nmore\r\n', false]);
  });
});
