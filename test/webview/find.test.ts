import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countMatches, queryPattern } from '../../src/shared/find';
import type { Turn } from '../../src/shared/transcript';
import {
  matchAt,
  nearestMatch,
  matchPosition,
  createSearcher,
  totalMatches,
} from '../../src/webview/transcript/find/matches';

const turn = (id: string, text: string): Turn => ({
  id,
  status: 'completed',
  items: [{ kind: 'reply', id: 'reply', status: 'done', text }],
});
const find = (query: string, turns: Turn[]) => createSearcher(queryPattern(query)!)(turns, []);

describe('finding in a conversation', () => {
  it('matches any query literally', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), fc.string(), (odd, plain) =>
      [odd, plain].every((query) => query.trim() === '' || countMatches(query, queryPattern(query)!) === 1),
    );
    fc.assert(property, { seed: 7 });
    assert.equal(countMatches('abc', queryPattern('a.c')!), 0);
  });

  it('searches a reply as it is shown', () => {
    const turns = [
      turn('1', 'An **Éclair** [shop](https://hidden.example)\n\n- a `b<c`\n\n| x |\n|-|\n| cell |'),
    ];
    const counts = ['éclair shop', 'a b<c', 'cell', 'hidden', '**'].map((query) =>
      totalMatches(find(query, turns)),
    );
    assert.deepEqual(counts, [1, 1, 1, 0, 0]);
  });

  it('searches paths, markers and formulas as they are shown', () => {
    const text = String.raw`C:\a\_b 3~5 6~7 \(a_1 * b\) :codex-file-citation{path="/hidden/c.md"}
::code-comment{title="Off by one" body="The **last** row" file="d.ts" start=2}`;
    const countsOf = (...queries: string[]) =>
      queries.map((query) => totalMatches(find(query, [turn('1', text)])));
    assert.deepEqual(
      countsOf('C:\\a\\_b', '3~5', 'a_1 * b', 'c.md', 'last row', 'd.ts:2'),
      [1, 1, 1, 1, 1, 1],
    );
    assert.deepEqual(countsOf('hidden', 'citation', 'title'), [0, 0, 0]);
  });

  it('starts from the turn in view, wraps around, and stays on its match when earlier turns arrive', () => {
    const turns = [turn('1', 'x'), turn('2', 'x x'), turn('3', 'x'), turn('4', 'none')];
    const [loaded, all] = [find('x', turns.slice(1)), find('x', turns)];
    const match = nearestMatch(loaded, turns, '3')!;
    assert.deepEqual([matchPosition(loaded, match), matchPosition(all, match)], [2, 3]);
    assert.equal(matchPosition(all, nearestMatch(all, turns, '4')!), 3);
    assert.deepEqual(
      [-1, 2, 4].map((position) => matchPosition(all, matchAt(all, position)!)),
      [3, 2, 0],
    );
    assert.equal(matchAt([], 0), undefined);
  });
});
