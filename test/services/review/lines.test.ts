import fc from 'fast-check';
import assert from 'node:assert/strict';
import { applyHunks, diffHunks, toBytes, toLines } from '../../../src/services/review/diff/lines';
import { mergeLines, type MergeWinner } from '../../../src/services/review/diff/merge-lines';

const split = (text: string) => toLines(Buffer.from(text));
const file = fc
  .string({ unit: fc.constantFrom('a', 'b', '\n', '\n', '\r\n', '项'), size: 'medium' })
  .map(split);
const merge = (base: string, current: string, target: string, winner?: MergeWinner) => {
  const { lines, conflict } = mergeLines(split(base), split(current), split(target), winner);
  return [String(toBytes(lines)), conflict];
};

describe('lines', () => {
  it('convert back to exactly the same bytes', () => {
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

  const numbered = (prefix: string) => Array.from({ length: 3000 }, (_, index) => `${prefix}${index}\n`);

  it('keep their own hunks when thousands were rewritten', () => {
    const rewritten = numbered('a').map((line, index) => (index % 2 ? line : `new ${line}`));
    assert.equal(diffHunks(numbered('a'), rewritten).length, 1500);
  });

  it('are one hunk when too many have moved to compare', () => {
    const hunks = diffHunks(['top\n', ...numbered('a'), 'end'], ['top\n', ...numbered('a').reverse(), 'end']);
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
    assert.deepEqual(merge('a\nb\n', 'a\nx\nb\n', 'a\ny\nb\n'), ['a\ny\nx\nb\n', true]);
    assert.deepEqual(merge('a\nb\nc\n', 'a\nx\nb\nc\n', 'c\n'), ['x\nc\n', true]);
  });

  it('overwrites only the line that both changed, and finds it among new lines by similarity', () => {
    const current = 'let first;\nconst port = 8081; // dev\nlet last;\nmine\n';
    assert.deepEqual(merge('const port = 8080;\nnext\n', current, 'const port = 80;\nnext\n'), [
      'let first;\nconst port = 80;\nlet last;\nmine\n',
      true,
    ]);
  });

  it('loses no line of the current side, when that wins', () => {
    const edit = fc.record({ ours: fc.nat(3), theirs: fc.nat(3) });
    const property = fc.property(fc.array(edit, { size: 'medium' }), (edits) => {
      const version = (side?: 'ours' | 'theirs') =>
        edits.flatMap((each, index) => {
          const made = `${side} ${index}\n`;
          return [[`line ${index}\n`], [], [made], [`line ${index}\n`, made]][side ? each[side] : 0]!;
        });
      const own = (all: readonly string[]) => all.filter((line) => line.startsWith('ours'));
      assert.deepEqual(
        own(mergeLines(version(), version('ours'), version('theirs'), 'current').lines),
        own(version('ours')),
      );
    });
    fc.assert(property, { seed: 1 });
  });

  it('does not count changed indentation or line breaks as an edit', () => {
    assert.equal(merge('a\nnew\n', 'a\n  new\n', 'a\n', 'current')[0], 'a\n');
    assert.deepEqual(merge('a\nnew\n', 'a\r\nnew\r\n', 'a\nold\n'), ['a\r\nold\r\n', false]);
  });

  it('does not join two lines when one side drops the final line break', () => {
    assert.deepEqual(merge('a\r\nb\r\n', 'a\r\nb\r\nmore\r\n', 'a\r\nb'), ['a\r\nb\r\nmore\r\n', false]);
  });
});
