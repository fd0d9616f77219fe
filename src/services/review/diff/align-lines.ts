import type { Lines } from './lines';

/** Alignment is quadratic. With more pairs of lines than this, no lines count as similar. */
const MAX_PAIRS = 40_000;
const MIN_SIMILARITY = 0.5;

/**
 * For each line of `after`, the index of the line of `before` that it is an edit of, or undefined if it is new.
 * Similar lines are paired first. Between those pairs, runs of equal length are paired line by line.
 */
export function alignLines(before: Lines, after: Lines): (number | undefined)[] {
  const origins = new Array<number | undefined>(after.length).fill(undefined);
  const pairs = before.length * after.length <= MAX_PAIRS ? similarPairs(before, after) : [];
  let [old, current] = [0, 0];
  for (const [oldEnd, newEnd] of [...pairs, [before.length, after.length] as const]) {
    if (oldEnd - old === newEnd - current) while (current < newEnd) origins[current++] = old++;
    if (newEnd < after.length) origins[newEnd] = oldEnd;
    [old, current] = [oldEnd + 1, newEnd + 1];
  }
  return origins;
}

/** The Dice coefficient of two sets, from 0 (disjoint) to 1 (equal). */
export function diceSimilarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const part of a) if (b.has(part)) shared++;
  return shared && (2 * shared) / (a.size + b.size);
}

/** The order-preserving pairs of indexes with the highest total similarity. */
function similarPairs(before: Lines, after: Lines): (readonly [number, number])[] {
  const [oldBigrams, newBigrams] = [before.map(bigrams), after.map(bigrams)];
  const width = after.length + 1;
  const best = new Float64Array((before.length + 1) * width);
  const at = (old: number, current: number): number => best[old * width + current] ?? 0;
  for (const [old, a] of [...oldBigrams.entries()].reverse()) {
    for (const [current, b] of [...newBigrams.entries()].reverse()) {
      const score = diceSimilarity(a, b);
      const paired = score >= MIN_SIMILARITY ? score + at(old + 1, current + 1) : 0;
      best[old * width + current] = Math.max(paired, at(old + 1, current), at(old, current + 1));
    }
  }
  const pairs: (readonly [number, number])[] = [];
  for (let [old, current] = [0, 0]; at(old, current) > 0;) {
    if (at(old, current) === at(old + 1, current)) old++;
    else if (at(old, current) === at(old, current + 1)) current++;
    else pairs.push([old++, current++]);
  }
  return pairs;
}

function bigrams(line: string): Set<string> {
  const text = ` ${line.trim()} `;
  return new Set(Array.from({ length: text.length - 1 }, (_, index) => text.slice(index, index + 2)));
}
