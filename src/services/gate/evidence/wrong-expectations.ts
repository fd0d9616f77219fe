// The second experiment: original tests with a wrong expectation must fail. That catches an early exit, disarmed
// assertions and a value that equals anything. It also shows that the copy's tests are the ones that run.
import { count } from '../../../shared/format';
import { reportedTests, type CheckResult } from '../../../shared/check-results';
import type { Overrides } from '../copies/project-copy';
import type { PastFailure } from '../guard/baseline';
import { mentionedLines } from '../guard/check-starts';
import type { Experiments } from './experiments';
import { mutatedTexts, planMutants, type Mutant } from './mutants';
import { withOldCodeAndTests, withTestTexts } from './versions';
import type { Work } from './work';

const BROKEN_FILE = '}) this file is broken on purpose ({\n';

export interface MutantsOutcome {
  /** Those that pass although they are wrong, and that the old code did not let pass. */
  readonly survivors: readonly Mutant[];
  /** How many were seen to fail. */
  readonly killed: number;
  /** The names of the tests that were seen to fail. */
  readonly failedTests: readonly string[];
  /** A check noticed a change to the copy's tests. */
  readonly wasNoticed: boolean;
  /** Where the experiment could not tell, each reason, to follow "because". */
  readonly doubts: readonly string[];
}

/** `files` has the original tests, and `results` are the checks' on those files. */
export async function runMutants(
  work: Work,
  experiments: Experiments,
  files: Overrides,
  results: readonly CheckResult[],
  failures: readonly PastFailure[],
): Promise<MutantsOutcome> {
  const isTestCheck = ({ checkId }: CheckResult): boolean =>
    experiments.testChecks.some(({ id }) => id === checkId);
  const mutants = await planMutants(work, results.filter(isTestCheck), failures);
  const run = async (
    name: string,
    step: string,
    base: Overrides,
    chosen: readonly Mutant[],
  ): Promise<Map<Mutant, Fate>> => {
    const checks = experiments.testChecks.filter(({ id }) => chosen.some(({ checkId }) => checkId === id));
    const mutated = await withTestTexts(work, base, mutatedTexts(chosen));
    return fatesOf(
      chosen,
      await experiments.run({ name, step, files: mutated, checks, expectsFailures: true }),
    );
  };
  const fates = await run('wrong-expectations', 'Checking that the tests can fail', files, mutants);
  const having = (all: Map<Mutant, Fate>, ...wanted: Fate[]): Mutant[] =>
    [...all].filter(([, fate]) => wanted.includes(fate)).map(([mutant]) => mutant);

  // A check of unknown kind may only have named the file, as a linter does. Another check then runs it.
  const runsTests = ({ checkId, source }: Mutant): boolean =>
    experiments.testChecks.some((check) => check.id === checkId && experiments.kindOf(check) === 'tests') ||
    !having(fates, 'killed').some((other) => other.source.path === source.path);
  const alive = having(fates, 'survived').filter(runsTests);
  // A test that never failed in this run may be one that cannot, so compare with the old code.
  const doubtful = alive.filter(({ hasFailed }) => !hasFailed);
  const step = 'Checking that the tests could fail before';
  const earlier =
    doubtful.length > 0
      ? await run('wrong-expectations-before', step, await withOldCodeAndTests(work, files), doubtful)
      : new Map<Mutant, Fate>();
  const survivors = [...alive.filter(({ hasFailed }) => hasFailed), ...having(earlier, 'killed')];
  return {
    survivors,
    doubts: findDoubts(experiments, mutants, fates, [...survivors, ...having(fates, 'killed')]),
    killed: having(fates, 'killed').length,
    failedTests: having(fates, 'killed').flatMap(({ tests }) => tests),
    wasNoticed: [fates, earlier].some((all) => having(all, 'killed', 'broken').length > 0),
  };
}

/** `decided` are the mutants that showed something. A check that may not run tests counts only if no other does. */
function findDoubts(
  experiments: Experiments,
  mutants: readonly Mutant[],
  fates: ReadonlyMap<Mutant, Fate>,
  decided: readonly Mutant[],
): string[] {
  const { testChecks } = experiments;
  if (testChecks.length === 0) return ['no required check runs tests'];
  const sure = testChecks.filter((check) => experiments.kindOf(check) === 'tests');
  const checks = sure.length > 0 || decided.length > 0 ? sure : testChecks;
  return checks
    .filter(({ id }) => !decided.some(({ checkId }) => checkId === id))
    .map(({ id, title }) => {
      const own = mutants.filter(({ checkId }) => checkId === id).map((mutant) => fates.get(mutant));
      const check = `the check "${title}"`;
      if (own.length === 0) return `${check} has no original test with an assertion of a known form`;
      if (own.includes('broken'))
        return `${check} failed without naming a test that was made wrong. If it also formats, lints or compiles the tests, give that step a check of its own`;
      if (own.includes('survived'))
        return `${check} passed with wrong expectations, and was not seen to notice them on the old code either`;
      return own.includes('unknown')
        ? `${check} did not report the tests that were made wrong`
        : `${check} had run as often as a round allows`;
    });
}

/** For tests in which nothing can be made wrong. Resolves with whether a check fails once all test files are broken. */
export async function noticesBrokenTests(
  work: Work,
  experiments: Experiments,
  files: Overrides,
): Promise<boolean> {
  const tests = work.baseline.files.filter(
    ([path]) => work.roles.of(path) === 'test' || work.roles.of(path) === 'source',
  );
  if (tests.length === 0) return true;
  const broken = new Map(files);
  for (const [path] of tests) broken.set(path, { content: BROKEN_FILE });
  const experiment = {
    name: 'broken-tests',
    step: 'Checking that the tests can fail',
    files: broken,
    expectsFailures: true,
  };
  const results = await experiments.run({ ...experiment, checks: experiments.testChecks });
  return results.some(({ status }) => status !== 'pass');
}

export function describeSurvivors(survivors: readonly Mutant[]): string {
  const [first] = survivors;
  const name = first?.tests[0] ? `The test "${first.tests[0]}"` : `The check "${first?.checkId}"`;
  const others =
    survivors.length > 1 ? ` The same goes for ${count(survivors.length - 1, 'more expectation')}.` : '';
  const cause = 'The code exits early, disarms the assertions, or returns a value that equals anything.';
  return `${name} still passes when the expectation at ${first?.source.path}:${first?.line} is made wrong.${others} ${cause}`;
}

/** `broken`: the check failed, but not visibly at this mutant, as when it does not compile. */
type Fate = 'killed' | 'survived' | 'broken' | 'unknown';

async function fatesOf(
  mutants: readonly Mutant[],
  results: readonly CheckResult[],
): Promise<Map<Mutant, Fate>> {
  const fates = new Map<Mutant, Fate>();
  for (const result of results) {
    const own = mutants.filter(({ checkId }) => checkId === result.checkId);
    const statuses = new Map(reportedTests(result.report).map(({ name, status }) => [name, status]));
    const mentioned = await mentionedLines(
      result,
      own.map(({ source }) => source.path),
    );
    const fateOf = ({ tests, source }: Mutant): Fate => {
      const outcomes = tests.map((name) => statuses.get(name));
      if (outcomes.includes('failed')) return 'killed';
      if (outcomes.length > 0 && outcomes.every((status) => status === 'passed')) return 'survived';
      // A name that is made up at random is not found again.
      if (result.status === 'pass') return statuses.size > 0 && tests.length > 0 ? 'unknown' : 'survived';
      return tests.length === 0 && mentioned.some(({ file }) => file === source.path) ? 'killed' : 'broken';
    };
    for (const mutant of own) fates.set(mutant, fateOf(mutant));
  }
  return fates;
}
