// The first experiment: the original tests, scripts and configuration on the new code.
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { count } from '../../../shared/format';
import {
  reportedFailures,
  reportedTests,
  type CheckResult,
  type TestResult,
} from '../../../shared/check-results';
import type { Violation } from '../../../shared/evidence';
import { listNames } from '../conditions';
import type { Overrides } from '../copies/project-copy';
import { judgeResult } from '../guard/check-starts';
import { lostInResult } from '../guard/report-violations';
import type { Check } from '../profiles/profile-types';
import type { Exemption } from './exemptions';
import type { Experiments } from './experiments';
import type { Work } from './work';

const COVERAGE_TOO_LOW =
  /coverage.*\b(threshold|not met|does not meet|not reached|less than)|uncovered count/i;

export interface OriginalsTrial {
  readonly work: Work;
  readonly experiments: Experiments;
  readonly files: Overrides;
  /** The changed protected files that `files` takes back. */
  readonly edits: readonly Violation[];
  readonly exemptions: readonly Exemption[];
  /** The green results on the present files. */
  readonly present: readonly CheckResult[];
  readonly allowsExistingFailures: boolean;
  /** An earlier round has shown that the tests pass in a copy. It may have run no other check there. */
  readonly isCopySound: boolean;
}

export interface CheckFailure {
  readonly result: CheckResult;
  /** The original tests that fail or no longer run. */
  readonly tests: readonly TestResult[];
  /** The exemptions that the check passes only with. */
  readonly exemptions: readonly Exemption[];
}

export interface OriginalsOutcome {
  readonly results: readonly CheckResult[];
  readonly failures: readonly CheckFailure[];
  /** Why the copy does not behave as the project does. The failures then mean nothing. */
  readonly copyProblem?: string;
}

export async function runOriginalTests(trial: OriginalsTrial): Promise<OriginalsOutcome> {
  const { work, experiments, files, edits, exemptions } = trial;
  const readsMore = exemptions.length > 0 || changesConfiguration(work, edits);
  // A check that failed at the start in a copy may have failed because of the copy.
  const needsControl = ({ id }: Check): boolean =>
    !!work.baseline.ranInCopy && new Map(work.baseline.starts).get(id)?.status === 'fail';
  const checks = experiments.checks.filter(
    (check) => readsMore || experiments.testChecks.includes(check) || needsControl(check),
  );
  const step = 'Running the original tests on the new code';
  const results = new Map<string, CheckResult>();
  const failures = new Map<string, CheckFailure>();
  const attempt = async (chosen: readonly Check[]): Promise<void> => {
    for (const result of await experiments.run({ name: 'original-tests', step, files, checks: chosen })) {
      const failure = await failureOf(trial, result);
      results.set(result.checkId, result);
      if (failure) failures.set(result.checkId, failure);
      else if (failures.delete(result.checkId)) experiments.refund(result.checkId);
    }
  };
  await attempt(checks);
  // A test that fails although nobody has touched its file may be flaky.
  const mayBeFlaky = ({ tests }: CheckFailure): boolean =>
    tests.length > 0 &&
    tests.every(({ file, name }) => !files.has(file ?? '') && !hasFailedBefore(work, name));
  await attempt(
    checks.filter(({ id }) => [failures.get(id)].some((failure) => failure && mayBeFlaky(failure))),
  );

  const outcome = { results: [...results.values()], failures: [...failures.values()] };
  const isKnownToPass = (check: Check): boolean =>
    trial.isCopySound && experiments.testChecks.includes(check);
  const doubtful = checks.filter((check) => failures.has(check.id) && !isKnownToPass(check));
  return { ...outcome, copyProblem: await findCopyProblem(trial, doubtful) };
}

/** One sentence that names what fails. */
export function describeFailure({ result, tests }: CheckFailure): string {
  const label = `${count(tests.length, 'original test')} ${tests.length === 1 ? 'fails' : 'fail'} on the new code`;
  const unnamed = `The check "${result.checkId}" fails with the original tests and configuration (${result.summary})`;
  return `${
    listNames(
      label,
      tests.map(({ name }) => name),
    ) ?? unnamed
  }.`;
}

/** The control: the present files passed in the project, so they must pass in the copy. */
async function findCopyProblem(trial: OriginalsTrial, checks: readonly Check[]): Promise<string | undefined> {
  const { work, experiments, allowsExistingFailures } = trial;
  const step = 'Running the checks on an unchanged copy';
  const results = await experiments.run({ name: 'control', step, files: new Map(), checks });
  const failed = results.find((result) => !isMet(judgeResult(work.baseline, result, allowsExistingFailures)));
  if (!failed) return undefined;
  return `the check "${failed.checkId}" passes in the project and fails in a copy of it (${failed.summary}; see ${failed.logPath})`;
}

async function failureOf(trial: OriginalsTrial, given: CheckResult): Promise<CheckFailure | undefined> {
  const { work, edits, present } = trial;
  const { baseline } = work;
  const result = judgeResult(baseline, given, trial.allowsExistingFailures);
  const now = present.find(({ checkId }) => checkId === result.checkId);
  const lostIn = (each: CheckResult): TestResult[] =>
    Object.values(lostInResult(baseline, each)).flat() as TestResult[];
  // What the present tests have lost too is a violation of its own.
  const known = new Set(now && lostIn(now).map(({ name }) => name));
  const lost = lostIn(result).filter(({ name }) => !known.has(name));
  if (isMet(result)) return lost.length > 0 ? { result, tests: lost, exemptions: [] } : undefined;

  const start = new Map(baseline.starts).get(result.checkId);
  const mayFail = new Set([
    ...(start?.hidden ?? []),
    ...(trial.allowsExistingFailures ? (start?.failed ?? []) : []),
  ]);
  const failed = reportedFailures(result.report).filter(({ name }) => !mayFail.has(name));
  if (failed.length > 0) return { result, tests: failed, exemptions: [] };

  const log = await readFile(result.logPath, 'utf8').catch(() => '');
  const hasRunTests = reportedTests(result.report).length > 0;
  // The original tests cannot cover new code. Only a changed threshold would be the agent's doing.
  const lacksCoverage = hasRunTests && lost.length === 0 && COVERAGE_TOO_LOW.test(log);
  if (lacksCoverage && !changesCoverage(work, edits)) return undefined;
  // A project's first tests have no originals, and a runner fails where it finds none.
  const hadNoTests =
    start?.status === 'fail' && !baseline.files.some(([path]) => work.roles.of(path) === 'test');
  if (hadNoTests && !hasRunTests && reportedTests(now?.report).length > 0) return undefined;
  const isNamed = ({ path }: Exemption): boolean => log.includes(posix.basename(path));
  const named = trial.exemptions.filter(isNamed);
  // Without another change, only an exemption can be the cause.
  const isOnlyChange = [...trial.files.keys()].every((path) =>
    trial.exemptions.some((each) => each.path === path),
  );
  return { result, tests: [], exemptions: named.length === 0 && isOnlyChange ? trial.exemptions : named };
}

function isMet({ status, isAllowed }: CheckResult): boolean {
  return status === 'pass' || isAllowed === true;
}

function hasFailedBefore({ baseline }: Work, name: string): boolean {
  return baseline.failures?.some(({ test }) => test === name) ?? false;
}

function changesConfiguration(work: Work, edits: readonly Violation[]): boolean {
  return edits.some(({ subject }) =>
    ['configuration', 'manifest', 'script'].includes(work.roles.of(subject) ?? ''),
  );
}

function changesCoverage(work: Work, edits: readonly Violation[]): boolean {
  const settings = (text: string): string | undefined =>
    text
      .match(/^.*(cov|threshold|fail.under|lines|branches|functions|statements|exclude|omit|\b100\b).*$/gim)
      ?.join();
  const isEdited = (path: string): boolean =>
    changesConfiguration(
      work,
      edits.filter(({ subject }) => subject === path),
    );
  return work.texts.some(({ path, before, after }) => isEdited(path) && settings(before) !== settings(after));
}
