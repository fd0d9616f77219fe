import { resolve } from 'node:path';
import { formatNumber } from '../../../shared/format';
import type { Breach, CheckResult, TestResult } from '../../../shared/gate';
import { listing } from '../conditions';
import type { Check } from '../profile-types';
import { readScript } from './calls/script-files';
import { projectPath } from './project-paths';
import { type Baseline, type Inherited, digestOf, type TestStatuses } from './state';

/** The most violations listed per kind and check. The rest are merged into one. */
const MAX_LISTED = 100;
const DECLARES_TESTS = /^\s*(await )?(test|it|describe|suite)\(/m;

type Judged = Pick<Baseline, 'folder' | 'profile' | 'files' | 'tests'>;

/** The reported tests, plus those that vanished or were skipped in an earlier run and are still expected. */
export function baselineTests(
  results: readonly CheckResult[],
  inherited: readonly Inherited[] = [],
): NonNullable<Baseline['tests']> {
  return results.flatMap(({ checkId, report }) => {
    const found =
      report && 'tests' in report ? report.tests.map(({ name, status }) => [name, status] as const) : [];
    const owed = inherited.flatMap(({ subject, tests = [] }) => (subject === checkId ? tests : []));
    return found.length + owed.length > 0 ? [[checkId, [...new Map([...found, ...owed])]] as const] : [];
  });
}

/** Examines only passed checks: a failing one often ends early, and the agent must fix that anyway. */
export function reportBreaches(baseline: Judged, results: readonly CheckResult[], treeId: string): Breach[] {
  const expectations = new Map(baseline.tests);
  return results.flatMap(({ checkId, status, report }) => {
    const check = baseline.profile.checks.find(({ id }) => id === checkId);
    if (status !== 'pass' || !check?.report) return [];
    const expected = expectations.get(checkId) ?? [];
    const tests = report && 'tests' in report ? report.tests : [];
    const losses = lostTests(checkId, expected, tests);
    if (losses.length > 0) return losses;

    const problem = flawOf(baseline, check, expected, tests);
    if (problem === undefined) return [];
    const summary = `The check "${checkId}" passed, but its report does not show it. ${problem}`;
    return [breach('report', checkId, summary, [problem, treeId])];
  });
}

function flawOf(
  { folder, files }: Judged,
  { workdir }: Check,
  expected: TestStatuses,
  tests: readonly TestResult[],
): string | undefined {
  if (tests.every(({ status }) => status === 'skipped')) return 'No test ran.';
  // Node lists a file that exits before its tests as one passed test. If the file did not load at the start,
  // the baseline has no test names whose absence would reveal that.
  const [known, frozen] = [new Map(expected), new Map(files)];
  const cutShort = tests
    .filter(({ name }) => !known.has(name))
    .flatMap(({ name }) => [...new Set([name, projectPath(folder, workdir, name)])])
    .filter((path) => frozen.has(path) && DECLARES_TESTS.test(readScript(resolve(folder, path)) ?? ''));
  return listing('Ended before any of its tests ran', cutShort);
}

function lostTests(checkId: string, expected: TestStatuses, tests: readonly TestResult[]): Breach[] {
  const present = new Map(tests.map(({ name, status }) => [name, status]));
  const vanished = expected.filter(([name]) => !present.has(name));
  const skipped = expected.filter(([name, was]) => was !== 'skipped' && present.get(name) === 'skipped');
  return [
    ...named('testVanished', checkId, vanished, 'gone from the report of'),
    ...named('testSkipped', checkId, skipped, 'now skipped in'),
  ];
}

function named(kind: Breach['kind'], checkId: string, tests: TestStatuses, fate: string): Breach[] {
  const names = tests.map(([name]) => name);
  const rest = names.length > MAX_LISTED + 1 ? names.splice(MAX_LISTED) : [];
  const each = names.map((name) =>
    breach(kind, name, `The test "${name}" is ${fate} the check "${checkId}".`, checkId),
  );
  const summary = `${formatNumber(rest.length)} more tests are ${fate} the check "${checkId}".`;
  return rest.length > 0 ? [...each, breach(kind, checkId, summary, rest)] : each;
}

function breach(kind: Breach['kind'], subject: string, summary: string, content: unknown): Breach {
  return { id: digestOf([kind, subject, content]).slice(0, 16), kind, subject, summary };
}
