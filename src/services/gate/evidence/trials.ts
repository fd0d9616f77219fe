// Decides which experiments the work needs, runs them in order, and says how far their results can be believed.
import { messageOf } from '../../../shared/errors';
import type { CheckResult } from '../../../shared/check-results';
import type { Violation } from '../../../shared/evidence';
import type { Overrides } from '../copies/project-copy';
import type { PastFailure } from '../guard/baseline';
import { isRust } from '../guard/rust-tests';
import { sourceLanguage } from '../syntax/parse-source';
import { findExemptions, type Exemption } from './exemptions';
import { Experiments, type ExperimentHost } from './experiments';
import type { Mutant } from './mutants';
import { runOriginalTests, type CheckFailure, type OriginalsOutcome } from './original-tests';
import {
  joinProofs,
  NO_PROOF,
  proofFromBaseline,
  runNewTests,
  type NewTestsOutcome,
  type Proof,
} from './proof';
import { withOldCode, withOriginalTests } from './versions';
import type { Work } from './work';
import { noticesBrokenTests, runMutants } from './wrong-expectations';

/** A change to these alone cannot disarm a test. */
const NOT_CODE = /\.(md|txt|rst|adoc|ya?ml|png|jpg|svg)$/i;

export interface TrialSetup {
  readonly work: Work;
  readonly host: ExperimentHost;
  readonly signal: AbortSignal;
  /** The green results on the present files. */
  readonly present: readonly CheckResult[];
  /** The changed tests, helpers and configuration that are to be tried. */
  readonly edits: readonly Violation[];
  readonly helpers: readonly Violation[];
  /** What has failed during the run. */
  readonly failures: readonly PastFailure[];
  readonly allowsExistingFailures: boolean;
  /** An earlier round has shown that the checks pass in a copy. */
  readonly isCopySound: boolean;
}

export interface TrialResults {
  readonly hasTriedOriginals: boolean;
  /** The checks that fail with the original tests. */
  readonly broken: readonly CheckFailure[];
  /** The exemptions that a check needs, or that could not be tried. */
  readonly exempted: readonly Exemption[];
  readonly survivors: readonly Mutant[];
  readonly killed: number;
  /** The original tests that turned green, and were not seen to fail with a wrong expectation. */
  readonly unprobed: readonly string[];
  /** Why wrong expectations showed nothing, as in `MutantsOutcome`. */
  readonly doubts: readonly string[];
  readonly proof: Proof;
  /** What came of the new tests on the old code, if they were due and proved nothing. */
  readonly newTests?: 'skipped' | 'passed' | 'failedElsewhere';
  /** Undefined if nothing has shown either. */
  readonly isCopySound?: boolean;
  /** Why no copy can be trusted, to follow "because". */
  readonly copyProblem?: string;
}

export async function runTrials(setup: TrialSetup): Promise<TrialResults> {
  const { work, host, present, edits, failures, signal } = setup;
  const experiments = new Experiments(work.baseline, host, present);
  const exemptions = findExemptions(work.texts, failures.length > 0).filter(
    ({ path }) => !work.addedTests.includes(path),
  );
  try {
    const files = await withOriginalTests(work, edits, exemptions);
    const results = await runInCopy(setup, experiments, files, exemptions);
    return results.copyProblem
      ? withoutCopy(setup, exemptions, results.copyProblem, results.broken)
      : results;
  } catch (error) {
    signal.throwIfAborted();
    return withoutCopy(setup, exemptions, `no copy of the project could be made: ${messageOf(error)}`, []);
  } finally {
    await experiments.dispose();
  }
}

async function runInCopy(
  setup: TrialSetup,
  experiments: Experiments,
  files: Overrides,
  exemptions: readonly Exemption[],
): Promise<TrialResults> {
  const { work, present, edits, helpers, failures } = setup;
  const isHelper = (path: string): boolean => helpers.some(({ subject }) => subject === path);
  const source = work.files.map(({ path }) => path).filter((path) => work.isSource(path) && !isHelper(path));
  // A failure at the start may be the copy's own if the baseline ran in one, so that copy must be seen to pass.
  const needsControl = !!work.baseline.ranInCopy && (work.baseline.failures?.length ?? 0) > 0;
  const hasTriedOriginals = files.size > 0 || needsControl;
  const originals: OriginalsOutcome = hasTriedOriginals
    ? await runOriginalTests({ ...setup, experiments, files, exemptions })
    : { results: [], failures: [] };
  const found = {
    hasTriedOriginals: originals.results.length > 0,
    broken: originals.failures.filter((failure) => failure.exemptions.length === 0),
    exempted: [...new Set(originals.failures.flatMap((failure) => failure.exemptions))],
    isCopySound: setup.isCopySound || originals.results.length > 0 || undefined,
  };
  const nothingMore = { survivors: [], killed: 0, unprobed: [], doubts: [], proof: NO_PROOF };
  if (originals.copyProblem) return { ...found, ...nothingMore, copyProblem: originals.copyProblem };

  // What the original tests give on the new code. A check that was not run again reads no test that has changed.
  const results = present.map(
    (now) => originals.results.find(({ checkId }) => checkId === now.checkId) ?? now,
  );
  const isGreen = ({ checkId, report }: CheckResult): boolean =>
    !!report || !originals.failures.some(({ result }) => result.checkId === checkId);
  const needsMutants = edits.length > 0 || source.some((path) => !NOT_CODE.test(path));
  const mutants = needsMutants
    ? await runMutants(work, experiments, files, results.filter(isGreen), failures)
    : undefined;
  const isInDoubt =
    edits.length > 0 && originals.failures.length === 0 && !mutants?.wasNoticed && !mutants?.survivors.length;
  if (isInDoubt && !(await noticesBrokenTests(work, experiments, files)))
    return {
      ...found,
      ...nothingMore,
      copyProblem: 'no check notices when the tests are broken in a copy of the project',
    };

  const testFiles = [
    ...new Set([
      ...work.addedTests,
      ...[...work.violations, ...helpers].map(({ subject }) => subject),
      ...rustTestFiles(work, files),
    ]),
  ];
  const hasNewTests = testFiles.some((path) => sourceLanguage(path) || !work.isSource(path));
  const needsProof = hasNewTests && source.length > 0 && experiments.testChecks.length > 0;
  const byNewTests = needsProof
    ? await runNewTests(work, experiments, await withOldCode(work, helpers), testFiles, present)
    : undefined;
  const { survivors = [], killed = 0, failedTests = [], doubts = [] } = mutants ?? {};
  const byBaseline = proofFromBaseline(work, results, present);
  const unprobed =
    mutants && survivors.length === 0 ? byBaseline.tests.filter((name) => !failedTests.includes(name)) : [];
  const proof =
    work.files.length > 0 && survivors.length === 0
      ? joinProofs(byBaseline, byNewTests ?? NO_PROOF)
      : NO_PROOF;
  return {
    ...found,
    survivors,
    killed,
    unprobed,
    doubts,
    proof,
    newTests: needsProof ? withoutProof(byNewTests) : undefined,
  };
}

function withoutProof(outcome: NewTestsOutcome | undefined): TrialResults['newTests'] {
  if (!outcome) return 'skipped';
  if (outcome.tests.length + outcome.checks.length > 0) return undefined;
  return outcome.hasFailed ? 'failedElsewhere' : 'passed';
}

/** The source files whose inline tests differ from the original ones. */
function rustTestFiles(work: Work, originalTests: Overrides): string[] {
  return [...originalTests.keys()].filter((path) => isRust(path) && work.isSource(path));
}

/** Only what the checks did in the project itself still counts. */
function withoutCopy(
  { work, present, edits }: TrialSetup,
  exemptions: readonly Exemption[],
  copyProblem: string,
  broken: readonly CheckFailure[],
): TrialResults {
  const { starts, ranInCopy } = work.baseline;
  // New test files may be all that turned such a check green.
  const wasRed = ({ result }: CheckFailure): boolean =>
    !ranInCopy && new Map(starts).get(result.checkId)?.status === 'fail';
  const hasOriginalTests =
    edits.length === 0 && work.addedTests.length === 0 && !ranInCopy && work.files.length > 0;
  return {
    copyProblem,
    hasTriedOriginals: false,
    broken: broken.filter(wasRed),
    exempted: exemptions,
    survivors: [],
    killed: 0,
    unprobed: [],
    proof: hasOriginalTests ? proofFromBaseline(work, present, present) : NO_PROOF,
    doubts: [],
    isCopySound: false,
  };
}
