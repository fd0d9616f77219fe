import type { PastFailure } from '../guard/baseline';
import { findAssertions } from '../syntax/assertions';
import { declaredTests } from '../syntax/declared-tests';
import { findLiterals, findNodes, isPlainValue, listItems, literalValue } from '../syntax/nodes';
import {
  lineNumberAt,
  overlaps,
  parseSource,
  type ParsedSource,
  type TextSpan,
} from '../syntax/parse-source';
import type { Work } from './work';

const MAX_FILES = 30;
const ARGUMENTS = /^(ArgList|Arguments|ParenthesizedTokens)$/;
const ROW = /^(ArrayExpression|TupleExpression|ObjectExpression|LiteralValue)$/;

/** Literal inputs of a test, with the literal answer that it expects for them. */
export interface TestCase {
  /** Where it is, such as `test/a.js:3`. */
  readonly test: string;
  /** The function that gets the inputs. A row of a table has none. */
  readonly callee?: string;
  readonly inputs: readonly string[];
  readonly answers: readonly string[];
  /** It is in an original file in which a test has failed. */
  readonly hasFailed: boolean;
}

/** The cases in the test files that have failed during the run, and in those that the work adds or edits. */
export async function findTestCases(work: Work, failures: readonly PastFailure[]): Promise<TestCase[]> {
  const failed = [...new Set(failures.flatMap(({ file }) => file ?? []))].filter(
    (path) => work.roles.of(path) && !work.addedTests.includes(path),
  );
  const changed = work.texts.filter(({ path }) => work.roles.of(path) === 'test' || path.endsWith('.rs'));
  const cases: TestCase[][] = [];
  for (const path of failed.slice(0, MAX_FILES)) {
    const source = await parseSource(path, await work.originalText(path));
    if (source) cases.push(casesIn(source, true));
  }
  for (const { path, after } of changed.slice(0, MAX_FILES)) {
    const source = await parseSource(path, after);
    if (source) cases.push(casesIn(source, false));
  }
  return cases.flat();
}

function casesIn(source: ParsedSource, hasFailed: boolean): TestCase[] {
  const valuesIn = (span: TextSpan): string[] =>
    findLiterals(source, span).map((node) => literalValue(source, node));
  const caseAt = ({ from }: TextSpan, more: Pick<TestCase, 'callee' | 'inputs' | 'answers'>): TestCase => ({
    ...more,
    hasFailed,
    test: `${source.path}:${lineNumberAt(source, from)}`,
  });
  const tests = declaredTests(source);
  const isInTest = (span: TextSpan): boolean =>
    source.language !== 'rust' || tests.some((test) => overlaps(test, span));
  const assertions = findAssertions(source, source.root);

  const calls = findNodes(source, ARGUMENTS).flatMap((list) => {
    const items = listItems(source, list);
    const assertion = assertions.find(({ to }) => to >= list.to);
    if (
      items.length === 0 ||
      !items.every((item) => isPlainValue(source, item)) ||
      !assertion ||
      !isInTest(list)
    )
      return [];
    const { expected } = assertion;
    if (expected && overlaps(expected, list)) return [];
    const callee = /(\w+)\s*$/.exec(source.text.slice(Math.max(0, list.from - 80), list.from))?.[1];
    return caseAt(list, {
      callee,
      inputs: valuesIn(list),
      answers: expected ? valuesIn(expected) : ['true', 'false'],
    });
  });
  const rows = findNodes(source, ROW).flatMap((row) => {
    const isInTable = ROW.test(row.parent?.name ?? '') || row.parent?.name === 'Element';
    const isExpected = assertions.some((assertion) => overlaps(assertion, row));
    const values =
      isInTable && !isExpected && isInTest(row) && isPlainValue(source, row) ? valuesIn(row) : [];
    // A row ends with its answer, and may begin with its name.
    const starts =
      values.length > 2 && Number.isNaN(Number(values[0])) ? [0, 1] : values.length > 1 ? [0] : [];
    return starts.map((start) => caseAt(row, { inputs: values.slice(start, -1), answers: values.slice(-1) }));
  });
  return [...calls, ...rows];
}
