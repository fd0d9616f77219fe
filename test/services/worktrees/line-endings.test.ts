import fc from 'fast-check';
import assert from 'node:assert/strict';
import { mergeLines } from '../../../src/services/review/diff/merge-lines';
import { matchEndings } from '../../../src/services/worktrees/apply/line-endings';

const ending = fc.constantFrom('\n', '\r\n');
const lines = fc.array(fc.tuple(fc.constantFrom('', 'a', 'b', 'c'), ending).map((parts) => parts.join('')));
const plain = (text: readonly string[]) => text.map((line) => line.replace('\r\n', '\n'));

describe('withEndingsOf', () => {
  it('changes nothing but line endings', () => {
    const property = fc.property(lines, lines, (model, text) =>
      assert.deepEqual(plain(matchEndings(model, text)), plain(text)),
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('lets edits of different lines merge, and every line keep its ending', () => {
    const endings = fc.array(ending, { minLength: 2 });
    const property = fc.property(endings, ending, fc.nat(), fc.nat(), (mixed, checkedOut, first, offset) => {
      const mine = first % mixed.length;
      const theirs = (mine + 1 + (offset % (mixed.length - 1))) % mixed.length;
      const textWith = (...edited: number[]) =>
        mixed.map((_, at) => `${edited.includes(at) ? 'edited' : 'line'} ${at}`);
      const current = textWith(mine).map((line, at) => line + mixed[at]);
      const base = matchEndings(
        current,
        textWith().map((line) => line + checkedOut),
      );
      const merged = mergeLines(
        base,
        current,
        matchEndings(
          base,
          textWith(theirs).map((line) => line + checkedOut),
        ),
      );
      assert.deepEqual(
        [merged.conflict, merged.lines.map((line) => line.trimEnd())],
        [false, textWith(mine, theirs)],
      );
      assert.deepEqual(merged.lines.toSpliced(theirs, 1), current.toSpliced(theirs, 1));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
