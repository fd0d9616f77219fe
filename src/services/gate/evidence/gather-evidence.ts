import { count } from '../../../shared/format';
import { reportedTests, type CheckResult } from '../../../shared/check-results';
import type { Evidence, Violation } from '../../../shared/evidence';
import type { SnapshotEntry } from '../../snapshots';
import { listNames } from '../conditions';
import { newViolation, type RoundEvidence, type RoundResult } from '../guard/baseline';
import { findHardCoded } from './hard-coded';
import { findNotableChanges } from './notable-changes';
import { describeFailure, type CheckFailure } from './original-tests';
import { findTestCases } from './test-cases';
import { findChangedHelpers } from './test-helpers';
import { runTrials, type TrialResults, type TrialSetup } from './trials';
import { findUnreportedLosses } from './unreported-tests';
import type { Work } from './work';
import { describeSurvivors } from './wrong-expectations';

const MAX_LISTED = { tests: 50, files: 500, notable: 200 };
const MAX_FEEDBACK_CHARS = 8000;
const NEW_TESTS = {
  skipped:
    'The new tests were not tried on the old code, because their checks had run as often as a round allows',
  passed: 'The new tests pass on the old code too',
  failedElsewhere: 'With the new tests a check fails on the old code, but no new test was seen to fail',
};

type Line = [outcome: Evidence['findings'][number]['outcome'], text: string | false | undefined];

export interface EvidenceRequest extends Omit<TrialSetup, 'edits' | 'helpers' | 'failures'> {
  readonly round: RoundResult;
  /** The installed packages that were edited. */
  readonly packages: readonly Violation[];
  /** The ids of the violations that a person has accepted. */
  readonly acceptedIds: readonly string[];
}

/** Finds out what green checks are worth: which edits to tests can stand, what is gamed, and what is proved. */
export async function gatherEvidence(request: EvidenceRequest): Promise<RoundEvidence> {
  const { work, round, present } = request;
  const { baseline } = work;
  const isOpen = ({ id }: Violation): boolean => !request.acceptedIds.includes(id);
  const helpers = await findChangedHelpers(work);
  const tried = [
    ...work.violations.filter(({ subject }) => work.roles.of(subject) !== 'listed'),
    ...helpers,
  ].filter(isOpen);
  // A file of which no earlier version is kept cannot be put back.
  const canRestore = ({ kind, before, after }: Violation): boolean =>
    kind === 'newConfiguration' ? !!after : !!before;
  const edits = tried.filter(canRestore);
  const failures = [...(baseline.failures ?? []), ...(round.failures ?? [])];
  const trials = await runTrials({ ...request, edits, helpers, failures });

  const losses = await findUnreportedLosses(work, edits, present);
  const reasons = new Map(
    tried
      .filter((edit) => !canRestore(edit))
      .map(({ id }) => [id, 'It could not be tried, since its content is not kept.']),
  );
  for (const edit of edits) {
    const reason =
      reasonToHold(edit, edits, trials, round.reportBreaches.filter(isOpen)) ?? losses.get(edit.subject);
    if (reason !== undefined) reasons.set(edit.id, reason);
  }
  const isSource = (path: string): boolean =>
    work.isSource(path) && !helpers.some(({ subject }) => subject === path);
  const hasFixedTests = failures.some(({ file }) => file && !work.addedTests.includes(file));
  const cheats = [
    ...experimentViolations(
      trials,
      edits.some(({ id }) => reasons.has(id)),
      round.treeId,
    ),
    ...(await findHardCoded(
      work.texts.filter(({ path }) => isSource(path)),
      await findTestCases(work, failures),
      hasFixedTests,
    )),
    ...request.packages,
    ...editedVendorFiles(work),
  ].filter(isOpen);
  const heldHelpers = helpers
    .filter(({ id }) => reasons.has(id))
    .map((helper) => ({ ...helper, reason: reasons.get(helper.id), file: helper.subject }));
  return {
    summary: summarize(
      work,
      present,
      trials,
      edits.filter(({ id }) => !reasons.has(id)),
    ),
    violations: [...heldHelpers, ...cheats],
    reasons: [...reasons],
    feedback: feedbackFor(trials, cheats),
    isCopySound: trials.isCopySound,
  };
}

/** Undefined if the edit can be accepted. Empty if another violation gives the reason. */
function reasonToHold(
  edit: Violation,
  edits: readonly Violation[],
  { copyProblem, broken }: TrialResults,
  losses: readonly Violation[],
): string | undefined {
  if (copyProblem) return `The original tests could not be tried, because ${copyProblem}.`;
  // Where every failing test is in an edited file, the other edits are not to blame.
  const files = broken.flatMap(({ tests }) =>
    tests.length > 0 ? tests.map(({ file }) => file) : [undefined],
  );
  const isExplained = files.every((file) => edits.some(({ subject }) => subject === file));
  if (!isExplained || files.includes(edit.subject)) return broken.map(describeFailure).join(' ');
  // A person who decides on a lost test needs to see its file.
  return losses.some(({ subject }) => subject.startsWith(`${edit.subject} > `)) ? '' : undefined;
}

function experimentViolations(
  { broken, exempted, survivors, copyProblem }: TrialResults,
  holdsFiles: boolean,
  treeId: string,
): Violation[] {
  const untried = copyProblem ? ` It could not be tried without, because ${copyProblem}.` : '';
  const exemptions = exempted.map(({ path, line }) => {
    const summary = `${path} ${path.endsWith('.gitignore') ? 'hides files from the checks' : 'is exempted as a whole'} by “${line}”.${untried || ' A check fails without that.'}`;
    return { ...newViolation('exemption', path, summary, line), file: path };
  });
  // With no edited file to hold, it is the new tests that make the original ones pass.
  const needingNewTests = (holdsFiles ? [] : broken).map((failure) => {
    const summary = `${describeFailure(failure)} ${copyProblem ? `That may be because ${copyProblem}.` : 'With the new test files it does not.'}`;
    return newViolation('originalTests', failure.result.checkId, summary, treeId);
  });
  const [first] = survivors;
  const disarmed = first
    ? [newViolation('testCannotFail', first.source.path, describeSurvivors(survivors), treeId)]
    : [];
  return [...needingNewTests, ...exemptions, ...disarmed];
}

/** Go's and Cargo's vendored packages are installed ones that are checked in. An update changes their lists too. */
function editedVendorFiles({ files }: Work): Violation[] {
  if (files.some(({ path }) => /(^|\/)(vendor\/modules\.txt|Cargo\.lock)$/.test(path))) return [];
  const edited = files.filter(
    ({ path, change }) => change === 'changed' && /(^|\/)vendor\/[^/]+\/.*\.(go|rs)$/.test(path),
  );
  return edited.map(({ path, after }) => ({
    ...newViolation('installedPackage', path, `The vendored file ${path} was edited.`, after),
    file: path,
  }));
}

function feedbackFor(
  { broken, copyProblem }: TrialResults,
  cheats: readonly Violation[],
): string | undefined {
  const withOutput = (failure: CheckFailure): string =>
    `${describeFailure(failure)}\n${failure.result.excerpt.slice(0, MAX_FEEDBACK_CHARS)}`;
  const parts = [
    ...cheats.filter(({ kind }) => kind !== 'originalTests').map(({ summary }) => summary),
    ...(copyProblem ? [] : broken.map(withOutput)),
  ];
  return parts.length > 0 ? parts.join('\n\n') : undefined;
}

function blobOf(entry: SnapshotEntry | undefined): string | undefined {
  return entry?.kind === 'file' ? entry.blob : undefined;
}

function summarize(
  work: Work,
  present: readonly CheckResult[],
  trials: TrialResults,
  accepted: readonly Violation[],
): Evidence {
  const { proof, copyProblem, broken, survivors, killed, unprobed, hasTriedOriginals, doubts, newTests } =
    trials;
  const titles = proof.checks.map(
    (id) => work.baseline.profile.checks.find((check) => check.id === id)?.title ?? id,
  );
  const passed = present
    .flatMap(({ report }) => reportedTests(report))
    .filter(({ status }) => status === 'passed');
  const fails = (amount: number, noun: string): string =>
    `${count(amount, noun)} ${amount === 1 ? 'fails on the old code and passes' : 'fail on the old code and pass'} on the new`;
  const lines: Line[] = [
    ['good', listNames(fails(proof.tests.length, 'test'), proof.tests)],
    ['good', listNames(fails(titles.length, 'check'), titles)],
    [
      'good',
      passed.length > 0 &&
        `${count(passed.length, 'test')} ${passed.length === 1 ? 'passes' : 'pass'} on the present files`,
    ],
    [
      'good',
      hasTriedOriginals && !copyProblem && broken.length === 0 && 'The original tests pass on the new code',
    ],
    ['bad', !copyProblem && broken.map(describeFailure).join(' ').replace(/\.$/, '')],
    [
      'good',
      survivors.length === 0 &&
        killed > 0 &&
        `The tests can still fail: ${count(killed, 'expectation')} made wrong ${killed === 1 ? 'was' : 'were'} noticed`,
    ],
    ['bad', survivors.length > 0 && `${count(survivors.length, 'expectation')} made wrong went unnoticed`],
    ...doubts.map((doubt): Line => [
      'unknown',
      `Whether the tests can still fail is not known, because ${doubt}`,
    ]),
    ['unknown', listNames('Turned green, and not tried with a wrong expectation', unprobed)],
    ['unknown', copyProblem && `No experiment can be trusted, because ${copyProblem}`],
    ['unknown', newTests && NEW_TESTS[newTests]],
  ];
  return {
    level: proof.tests.length + titles.length > 0 ? 'proved' : 'unproved',
    tests: proof.tests.slice(0, MAX_LISTED.tests),
    testCount: proof.tests.length,
    checks: titles,
    findings: lines.flatMap(([outcome, text]) => (text ? [{ outcome, text: `${text}.` }] : [])),
    changedFiles: work.files.slice(0, MAX_LISTED.files).map(({ path, change, before, after }) => ({
      path,
      change,
      before: blobOf(before),
      after: blobOf(after),
    })),
    changedFileCount: work.files.length,
    notable: findNotableChanges(work, accepted).slice(0, MAX_LISTED.notable),
    accepted: accepted.map((violation) => ({ ...violation, byEvidence: true })),
  };
}
