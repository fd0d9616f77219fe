// The third experiment: the new tests on the old code. What fails before and passes after proves the change.
import { reportedTests, type CheckResult, type TestResult } from '../../../shared/check-results';
import type { Overrides } from '../copies/project-copy';
import { expectedTests } from '../guard/baseline';
import { mentionedLines } from '../guard/check-starts';
import type { Experiments } from './experiments';
import { passedTests } from './test-units';
import type { Work } from './work';

export interface Proof {
  readonly tests: readonly string[];
  /** The ids of checks that prove it without naming a test. */
  readonly checks: readonly string[];
}

/** From what was red at the start. `results` are those of the original tests on the new code. */
export function proofFromBaseline(
  { baseline }: Work,
  results: readonly CheckResult[],
  present: readonly CheckResult[],
): Proof {
  const starts = new Map(baseline.starts);
  const proofs = results.map((result): Proof => {
    const { checkId } = result;
    if (starts.get(checkId)?.status !== 'fail') return NO_PROOF;
    const before = new Map(expectedTests(baseline, checkId).map(({ name, status }) => [name, status]));
    const unloaded = new Set(
      baseline.failures?.filter((each) => each.checkId === checkId && !each.test).map(({ file }) => file),
    );
    const wasRed = ({ name, file }: TestResult): boolean =>
      before.get(name) === 'failed' ||
      (before.get(name) !== 'passed' && file !== undefined && unloaded.has(file));
    // What has also failed on the present files fails by chance.
    const flaky = present.find((now) => now.checkId === checkId)?.flakyTests;
    const tests = passedTests(result).filter((test) => wasRed(test) && !flaky?.includes(test.name));
    return proofOf(result, tests, result.status === 'pass' && !flaky);
  });
  return joinProofs(...proofs);
}

export interface NewTestsOutcome extends Proof {
  /** A check failed on the old code, which proves something only if it failed at a new test. */
  readonly hasFailed: boolean;
}

/** `testFiles` are the added and edited files that have tests or serve them. Undefined if no check had a run left. */
export async function runNewTests(
  work: Work,
  experiments: Experiments,
  oldCode: Overrides,
  testFiles: readonly string[],
  present: readonly CheckResult[],
): Promise<NewTestsOutcome | undefined> {
  const step = 'Running the new tests on the old code';
  const results = await experiments.run({
    name: 'new-tests',
    step,
    files: oldCode,
    checks: experiments.testChecks,
    expectsFailures: true,
  });
  const proofs: Proof[] = [];
  for (const old of results) {
    const now = present.find(({ checkId }) => checkId === old.checkId);
    if (!now) continue;
    const statuses = new Map(reportedTests(old.report).map(({ name, status }) => [name, status]));
    const known = new Set(expectedTests(work.baseline, old.checkId).map(({ name }) => name));
    const hasEnded = old.status === 'fail' && old.exitCode !== undefined;
    const blamed = new Set(hasEnded ? (await mentionedLines(old, testFiles)).map(({ file }) => file) : []);
    const loaded = new Set(reportedTests(old.report).map(({ file }) => file));
    // A test that is as it was, with the same data and helpers, can fail here only by chance.
    const changesData = testFiles.some((path) => !passedTests(now).some(({ file }) => file === path));
    const proves = ({ name, file = '' }: TestResult): boolean => {
      if (statuses.has(name))
        return statuses.get(name) === 'failed' && (changesData || testFiles.includes(file));
      const isInNewSource = oldCode.has(file) && !oldCode.get(file) && !name.includes(' > doctest');
      return !known.has(name) && (isInNewSource || (blamed.has(file) && !loaded.has(file)));
    };
    const isRedByNewTests =
      hasEnded && statuses.size === 0 && (blamed.size > 0 || reportedTests(now.report).length === 0);
    const hasUnloadedFile = [...blamed].some(
      (file) => !loaded.has(file) && passedTests(now).some((test) => test.file === file),
    );
    proofs.push(
      proofOf(
        now,
        passedTests(now).filter(proves),
        now.status === 'pass' && (isRedByNewTests || hasUnloadedFile),
      ),
    );
  }
  const hasFailed = results.some(({ status }) => status !== 'pass');
  return results.length > 0 ? { ...joinProofs(...proofs), hasFailed } : undefined;
}

export const NO_PROOF: Proof = { tests: [], checks: [] };

export function joinProofs(...proofs: readonly Proof[]): Proof {
  return {
    tests: [...new Set(proofs.flatMap(({ tests }) => tests))],
    checks: [...new Set(proofs.flatMap(({ checks }) => checks))],
  };
}

function proofOf({ checkId }: CheckResult, tests: readonly TestResult[], checkProves: boolean): Proof {
  const names = tests.map(({ name }) => name);
  // A Go test fails with its subtests, and is not one more.
  const parents = new Set(
    names.flatMap((name) => (/ > Test\w*\//.test(name) ? name.replace(/(?<= > Test.*)\/[^/]*$/, '') : [])),
  );
  return {
    tests: names.filter((name) => !parents.has(name)),
    checks: names.length === 0 && checkProves ? [checkId] : [],
  };
}
