// Orders the attempts that passed. Pure, so that the order can be read and tested alone.
import type { CrossResult, DiffSize } from '../../../shared/attempts';
import { count } from '../../../shared/format';

export interface Candidate {
  readonly number: number;
  readonly isProved: boolean;
  /** One for each other candidate. */
  readonly cross: readonly CrossResult[];
  /** The reviewer's. Absent if there was no review. */
  readonly findings?: number;
  readonly size?: DiffSize;
}

interface Criterion {
  /** Lower is better. */
  readonly score: (candidate: Candidate) => number;
  /** Follows "Attempt 1 won because". */
  readonly explain: (winner: Candidate, next: Candidate) => string;
}

const PROOF: Criterion = {
  score: ({ isProved }) => (isProved ? 0 : 1),
  explain: (_, next) => `its change is proved, and that of attempt ${next.number} is not`,
};

/**
 * Counts failures, since a count of passes would reward writing few tests. Each other attempt's tests weigh the same
 * together, so that writing many buys no more say.
 */
const CROSS_TESTS: Criterion = {
  score({ cross }) {
    const shares = cross.map(({ passed, failed }) => failed && failed / (passed + failed));
    // Rounded, so that the order of the sum cannot break a tie.
    return Math.round(sum(shares) * 1e9);
  },
  explain(winner, next) {
    const [own, other] = [crossTotals(winner), crossTotals(next)];
    const theirs = `attempt ${next.number} fails ${other.failed} of ${other.all}`;
    if (own.failed === 0) return `it fails none of the other attempts’ new tests, and ${theirs}`;
    return `it fails a smaller share of each other attempt’s new tests, on average: ${own.failed} of ${own.all} in all, and ${theirs}`;
  },
};

/** No review is worse than a clean one, and better than one with a finding. */
const REVIEW: Criterion = {
  score: ({ findings = 0.5 }) => findings,
  explain(winner, next) {
    const text = ({ findings }: Candidate, subject: string): string =>
      findings === undefined
        ? `did not review ${subject}`
        : `has ${findings === 0 ? 'no findings' : count(findings, 'finding')} for ${subject}`;
    return `the reviewer ${text(winner, 'it')}, and ${text(next, `attempt ${next.number}`)}`;
  },
};

const SIZE: Criterion = {
  score: (candidate) => changedLines(candidate) ?? Number.MAX_SAFE_INTEGER,
  explain: (winner, next) =>
    `nothing else sets it apart from attempt ${next.number}, and its diff is smaller: ${count(changedLines(winner) ?? 0, 'line')} against ${changedLines(next) ?? 'an unknown number'}`,
};

const NUMBER: Criterion = {
  score: ({ number }) => number,
  explain: (_, next) =>
    `it ties with attempt ${next.number} in proof, tests, review and size, and comes first`,
};

/** Best first. */
export function rankCandidates<T extends Candidate>(candidates: readonly T[]): T[] {
  const criteria = criteriaFor(candidates);
  return candidates.toSorted((a, b) => {
    const deciding = criteria.find(({ score }) => score(a) !== score(b));
    return deciding ? deciding.score(a) - deciding.score(b) : 0;
  });
}

/** Says what put the first of a ranking ahead of the second. */
export function explainWin(ranking: readonly Candidate[]): string {
  const [winner, next] = ranking;
  if (!winner) return '';
  const deciding = next && criteriaFor(ranking).find(({ score }) => score(winner) !== score(next));
  const reason = deciding ? deciding.explain(winner, next) : 'no other attempt passed';
  const untried = ranking.flatMap(({ number, cross }) =>
    cross.flatMap(({ problem }) =>
      problem
        ? ` The other attempts’ tests do not count, since attempt ${number} could not be tried: ${problem}.`
        : [],
    ),
  );
  return `Attempt ${winner.number} won because ${reason}.${untried[0] ?? ''}`;
}

/** An attempt that could not be tried fails no test, so the cross tests count for all or for none. */
function criteriaFor(candidates: readonly Candidate[]): Criterion[] {
  const wereAllTried = candidates.every(({ cross }) => cross.every(({ problem }) => !problem));
  return [PROOF, ...(wereAllTried ? [CROSS_TESTS] : []), REVIEW, SIZE, NUMBER];
}

function crossTotals({ cross }: Candidate): { failed: number; all: number } {
  const failed = sum(cross.map((result) => result.failed));
  return { failed, all: failed + sum(cross.map(({ passed }) => passed)) };
}

function changedLines({ size }: Candidate): number | undefined {
  return size && size.added + size.removed;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
