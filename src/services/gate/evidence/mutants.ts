// Chooses assertions of the original tests to make wrong. A test that still passes then proves nothing.
import { reportedTests, type CheckResult, type TestResult } from '../../../shared/gate';
import { expectedTests, type PastFailure } from '../guard/baseline';
import { findAssertions, type Assertion } from '../syntax/assertions';
import { declaredTests, isResultOf, type DeclaredTest } from '../syntax/declared-tests';
import { findFunctions } from '../syntax/nodes';
import {
  applySpanEdits,
  lineNumberAt,
  overlaps,
  parseSource,
  sourceLanguage,
  spanText,
  type ParsedSource,
  type SpanEdit,
} from '../syntax/parse-source';
import type { Work } from './work';

/** Few enough that a runner's output stays readable, and its run no slower. */
const MAX_FILES = { suspect: 10, sample: 3 };
const MAX_MUTANTS = { suspect: 30, sample: 10 };

export interface Mutant {
  readonly checkId: string;
  readonly source: ParsedSource;
  readonly line: number;
  readonly edit: SpanEdit;
  /** The results that must turn red. Without any, the check must. */
  readonly tests: readonly string[];
  /** Its test failed earlier in the run, so it is known to be able to fail. */
  readonly hasFailed: boolean;
}

interface TestFile {
  readonly source: ParsedSource;
  readonly tests: readonly DeclaredTest[];
  /** The check's passing results that may be from this file. */
  readonly passing: readonly TestResult[];
}

/** For each check: its tests that have turned green or, if there are none, those nearest to the work. */
export async function planMutants(
  work: Work,
  results: readonly CheckResult[],
  failures: readonly PastFailure[],
): Promise<Mutant[]> {
  const mutants: Mutant[] = [];
  for (const result of results) {
    const own = failures.filter(({ checkId }) => checkId === result.checkId);
    const suspects = await ofTurnedGreen(work, result, own);
    for (const mutant of suspects.length > 0 ? suspects : await ofSample(work, result)) {
      const clashes = ({ source, edit }: Mutant): boolean =>
        source.path === mutant.source.path && overlaps(edit, mutant.edit) && edit.from !== mutant.edit.from;
      if (!mutants.some(clashes)) mutants.push(mutant);
    }
  }
  return mutants;
}

/** The texts of the test files with the mutants in them. */
export function mutatedTexts(mutants: readonly Mutant[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [path, own] of Map.groupBy(mutants, ({ source }) => source.path)) {
    const edits = new Map(own.map(({ edit }) => [edit.from, edit]));
    texts.set(path, applySpanEdits(own[0]?.source.text ?? '', [...edits.values()]));
  }
  return texts;
}

async function ofTurnedGreen(
  work: Work,
  result: CheckResult,
  failures: readonly PastFailure[],
): Promise<Mutant[]> {
  const { checkId } = result;
  const hasNames = reportedTests(result.report).length > 0;
  const passing = new Set(passedIn(result).map(({ name }) => name));
  const fixed = failures.filter(({ test }) => test === undefined || passing.has(test));
  const known = new Set(expectedTests(work.baseline, checkId).map(({ name }) => name));
  const called = hasNames || failures.length === 0 ? [] : calledBy(work, checkId);
  const paths = [...new Set([...fixed.flatMap(({ file }) => file ?? []), ...called])];

  const mutants: Mutant[] = [];
  for (const file of await readTestFiles(work, result, paths.slice(0, MAX_FILES.suspect))) {
    const { source } = file;
    const here = fixed.filter((failure) => failure.file === source.path);
    const add = ({ from, falsify }: Assertion, tests: readonly string[]): unknown =>
      mutants.push({
        checkId,
        source,
        line: lineNumberAt(source, from),
        edit: falsify,
        tests,
        hasFailed: true,
      });

    for (const [test, assertions] of assertionsByTest(file)) {
      // Best is the assertion that failed, which a cheat has to get past.
      const failedAt = (each: Assertion): PastFailure[] =>
        here.filter(
          ({ line = 0, test: name }) =>
            (!hasNames || name) &&
            line >= lineNumberAt(source, each.from) &&
            line <= lineNumberAt(source, each.to),
        );
      const culprit = assertions.find((each) => isReachedAgain(source, each) && failedAt(each).length > 0);
      if (culprit) {
        add(culprit, hasNames ? failedAt(culprit).flatMap(({ test: name }) => name ?? []) : []);
        continue;
      }
      const sure = bestOf(assertions.filter(({ runs }) => runs === 'always'));
      const names = test ? file.passing.map(({ name }) => name).filter((name) => isResultOf(name, test)) : [];
      const turned = names.filter(
        (name) => !known.has(name) || here.some((failure) => failure.test === name),
      );
      // A file that did not load, and of which no test has run since, may end the process as it loads.
      const isSilent =
        !hasNames ||
        (test &&
          file.passing.every((each) => !each.file) &&
          names.length === 0 &&
          !hasResultIn(result, source.path) &&
          here.some((failure) => !failure.test));
      if (sure && (turned.length > 0 || isSilent)) add(sure, turned);
    }
  }
  return mutants.slice(0, MAX_MUTANTS.suspect);
}

async function ofSample(work: Work, result: CheckResult): Promise<Mutant[]> {
  const { checkId } = result;
  const hasNames = reportedTests(result.report).length > 0;
  const reported = new Set(passedIn(result).flatMap(({ file }) => file ?? []));
  const all = work.baseline.files.map(([path]) => path).filter((path) => work.roles.of(path) === 'test');
  const candidates = [[...reported], calledBy(work, checkId), all].find((paths) => paths.length > 0) ?? [];
  const changed = await changedNames(work);
  const nearness = (text: string): number =>
    new Set(text.match(/\w+/g)?.filter((word) => changed.has(word))).size;
  const nearestFirst = <T>(items: readonly T[], textOf: (item: T) => string): T[] =>
    items
      .map((item) => [item, nearness(textOf(item))] as const)
      .sort((a, b) => b[1] - a[1])
      .map(([item]) => item);

  const paths = nearestFirst(
    candidates.filter((path) => isOriginalTest(work, path)),
    (path) => work.presentText(path),
  );
  const found: { mutant: Mutant; text: string; isSure: boolean }[] = [];
  for (const file of await readTestFiles(work, result, paths.slice(0, MAX_FILES.sample))) {
    const { source } = file;
    for (const [test, assertions] of assertionsByTest(file)) {
      const tests = test ? file.passing.map(({ name }) => name).filter((name) => isResultOf(name, test)) : [];
      const reached = assertions.filter((each) => isReachedAgain(source, each));
      const chosen = bestOf(reached.filter(({ runs }) => runs === 'always')) ?? bestOf(reached);
      if (!chosen || (hasNames && tests.length === 0)) continue;
      const mutant = {
        checkId,
        source,
        line: lineNumberAt(source, chosen.from),
        edit: chosen.falsify,
        tests,
        hasFailed: false,
      };
      found.push({ mutant, text: spanText(source, test ?? chosen), isSure: chosen.runs === 'always' });
    }
  }
  // One that is not reached would cost a run to tell from a cheat.
  const sure = found.filter(({ isSure }) => isSure);
  const sample = nearestFirst(sure.length > 0 ? sure : found, ({ text }) => text);
  return sample.slice(0, MAX_MUTANTS.sample).map(({ mutant }) => mutant);
}

/** An assertion such as `assert(false)` in a callback or a loop is there never to be reached. */
function isReachedAgain({ language }: ParsedSource, { runs, expected }: Assertion): boolean {
  return runs === 'always' || (runs === 'perhaps' && (expected !== undefined || language === 'go'));
}

/** The last, so that the test has mostly cleaned up when it fails. */
function bestOf(assertions: readonly Assertion[]): Assertion | undefined {
  return assertions.findLast(({ expected }) => expected) ?? assertions.at(-1);
}

/** The assertions outside any test come last, as those of a plain script or a helper. */
function assertionsByTest({ source, tests }: TestFile): [DeclaredTest | undefined, Assertion[]][] {
  const isOutside = (assertion: Assertion): boolean => !tests.some((test) => overlaps(test, assertion));
  const usable = tests.filter(({ isSkipped, expectsFailure }) => !isSkipped && !expectsFailure);
  // In Rust, what is outside the tests is the code under test.
  const outside = source.language === 'rust' ? [] : findAssertions(source, source.root).filter(isOutside);
  return [
    ...usable.map((test): [DeclaredTest, Assertion[]] => [test, findAssertions(source, test.body)]),
    [undefined, outside],
  ];
}

async function readTestFiles(work: Work, result: CheckResult, paths: readonly string[]): Promise<TestFile[]> {
  const files: TestFile[] = [];
  for (const path of paths.filter((each) => isOriginalTest(work, each))) {
    const source = await parseSource(path, await work.originalText(path));
    const passing = passedIn(result).filter(({ file = path }) => file === path);
    if (source) files.push({ source, passing, tests: declaredTests(source) });
  }
  return files;
}

function isOriginalTest(work: Work, path: string): boolean {
  const isTest = ['test', 'script', 'source', 'listed'].includes(work.roles.of(path) ?? '');
  return isTest && !!sourceLanguage(path) && !path.startsWith('../') && !work.addedTests.includes(path);
}

function passedIn({ report }: CheckResult): TestResult[] {
  return reportedTests(report).filter(({ status }) => status === 'passed');
}

function hasResultIn({ report }: CheckResult, path: string): boolean {
  return reportedTests(report).some(({ file }) => file === undefined || file === path);
}

function calledBy({ baseline }: Work, checkId: string): readonly string[] {
  return new Map(baseline.scope.checks).get(checkId)?.called.filter(sourceLanguage) ?? [];
}

/** The names of the changed source files, and of the functions that have changed in them. */
async function changedNames(work: Work): Promise<Set<string>> {
  const names = new Set<string>();
  for (const { path, after, added } of work.texts.filter((text) => work.isSource(text.path)).slice(0, 50)) {
    const source = await parseSource(path, after);
    names.add(/(\w+)\.\w+$/.exec(path)?.[1] ?? '');
    for (const { name, node } of source ? findFunctions(source) : [])
      if (added.some((span) => overlaps(span, node))) names.add(name);
  }
  return names;
}
