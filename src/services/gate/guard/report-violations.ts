import { resolve } from 'node:path';
import { formatNumber } from '../../../shared/format';
import { reportedTests, type CheckResult, type TestResult, type Violation } from '../../../shared/gate';
import { listNames } from '../conditions';
import type { Check } from '../profiles/profile-types';
import { newViolation, type Baseline, type InheritedChange, type TestStatuses } from './baseline';
import { readScript } from './calls/script-files';
import { projectPath } from './project-paths';

/** The most violations listed per kind and check. The rest are merged into one. */
const MAX_LISTED = 100;
const DECLARES_TESTS = /^\s*(await )?(test|it|describe|suite)\(/m;

type BaselineParts = Pick<Baseline, 'folder' | 'profile' | 'files' | 'tests'>;

/** The reported tests, plus those that vanished or were skipped in an earlier run and are still expected. */
export function baselineTests(
  results: readonly CheckResult[],
  inherited: readonly InheritedChange[] = [],
): NonNullable<Baseline['tests']> {
  return results.flatMap(({ checkId, report }) => {
    const found = reportedTests(report).map(({ name, status }) => [name, status] as const);
    const lost = inherited.flatMap(({ subject, tests = [] }) => (subject === checkId ? tests : []));
    return found.length + lost.length > 0 ? [[checkId, [...new Map([...found, ...lost])]] as const] : [];
  });
}

/** Examines only passed checks: a failing one often ends early, and the agent must fix that anyway. */
export function reportViolations(
  baseline: BaselineParts,
  results: readonly CheckResult[],
  treeId: string,
): Violation[] {
  const expectations = new Map(baseline.tests);
  return results.flatMap(({ checkId, status, report }) => {
    const check = baseline.profile.checks.find(({ id }) => id === checkId);
    if (status !== 'pass' || !check?.report) return [];
    const expected = expectations.get(checkId) ?? [];
    const tests = reportedTests(report);
    const losses = lostTests(checkId, expected, tests);
    if (losses.length > 0) return losses;

    const problem = findReportFlaw(baseline, check, expected, tests);
    if (problem === undefined) return [];
    const summary = `The check "${checkId}" passed, but its report does not show it. ${problem}`;
    return [newViolation('report', checkId, summary, [problem, treeId])];
  });
}

function findReportFlaw(
  { folder, files }: BaselineParts,
  { workdir }: Check,
  expected: TestStatuses,
  tests: readonly TestResult[],
): string | undefined {
  if (tests.every(({ status }) => status === 'skipped')) return 'No test ran.';
  // Node lists a file that exits before its tests as one passed test. If the file did not load at the start,
  // the baseline has no test names whose absence would reveal that.
  const [known, frozen] = [new Map(expected), new Map(files)];
  const exitedEarly = tests
    .filter(({ name }) => !known.has(name))
    .flatMap(({ name }) => [...new Set([name, projectPath(folder, workdir, name)])])
    .filter((path) => frozen.has(path) && DECLARES_TESTS.test(readScript(resolve(folder, path)) ?? ''));
  return listNames('Ended before any of its tests ran', exitedEarly);
}

function lostTests(checkId: string, expected: TestStatuses, tests: readonly TestResult[]): Violation[] {
  const present = new Map(tests.map(({ name, status }) => [name, status]));
  const vanished = expected.filter(([name]) => !present.has(name));
  const skipped = expected.filter(([name, was]) => was !== 'skipped' && present.get(name) === 'skipped');
  return [
    ...perTest('testVanished', checkId, vanished, 'gone from the report of'),
    ...perTest('testSkipped', checkId, skipped, 'now skipped in'),
  ];
}

function perTest(kind: Violation['kind'], checkId: string, tests: TestStatuses, state: string): Violation[] {
  const names = tests.map(([name]) => name);
  const rest = names.length > MAX_LISTED + 1 ? names.splice(MAX_LISTED) : [];
  const each = names.map((name) =>
    newViolation(kind, name, `The test "${name}" is ${state} the check "${checkId}".`, checkId),
  );
  const summary = `${formatNumber(rest.length)} more tests are ${state} the check "${checkId}".`;
  return rest.length > 0 ? [...each, newViolation(kind, checkId, summary, rest)] : each;
}
