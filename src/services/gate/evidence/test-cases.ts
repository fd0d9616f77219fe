import type { PastFailure } from '../guard/baseline';
import { findAssertions } from '../syntax/assertions';
import { declaredTests } from '../syntax/declared-tests';
import { findLiterals, findNodes, isPlainValue, listItems, literalValue } from '../syntax/nodes';
import {
  lineNumberAt,
  overlaps,
  parseSource,
  spanText,
  type ParsedSource,
  type TextSpan,
} from '../syntax/parse-source';
import { isOriginalTest } from './test-units';
import type { Work } from './work';

const MAX_FILES = 30;
const ARGUMENTS = /^(ArgList|Arguments|ParenthesizedTokens)$/;
const ROW = /^(ArrayExpression|TupleExpression|ObjectExpression|LiteralValue)$/;
const ASSIGNMENT = /^(AssignStatement|VariableDeclaration|LetDeclaration|VarDecl|ConstItem)$/;

/** Literal inputs of a test, with the literal answer that it expects for them. */
export interface TestCase {
  /** Where it is, such as `test/a.js:3`. */
  readonly test: string;
  /** The function that gets the inputs. A row of a table has none, and each of its values may be either. */
  readonly callee?: string;
  readonly inputs: readonly string[];
  readonly answers: readonly string[];
}

/** The cases in the original test files that have failed during the run. */
export async function findTestCases(work: Work, failures: readonly PastFailure[]): Promise<TestCase[]> {
  const failed = [...new Set(failures.flatMap(({ file }) => file ?? []))].filter((path) =>
    isOriginalTest(work, path),
  );
  const cases: TestCase[][] = [];
  for (const path of failed.slice(0, MAX_FILES)) {
    const source = await parseSource(path, await work.originalText(path));
    if (source) cases.push(casesIn(source));
  }
  return cases.flat();
}

function casesIn(source: ParsedSource): TestCase[] {
  const valuesIn = (span: TextSpan): string[] =>
    findLiterals(source, span).map((node) => literalValue(source, node));
  const place = ({ from }: TextSpan): string => `${source.path}:${lineNumberAt(source, from)}`;
  const tests = declaredTests(source);
  const isInTest = (span: TextSpan): boolean =>
    source.language !== 'rust' || tests.some((test) => overlaps(test, span));
  const assertions = findAssertions(source, source.root);
  const resolve = variableResolver(source);

  const calls = findNodes(source, ARGUMENTS).flatMap((list) => {
    const items = listItems(source, list).map(resolve);
    const assertion = assertions.find(({ to }) => to >= list.to);
    const inputs = items.filter((item) => isPlainValue(source, item)).flatMap(valuesIn);
    const { expected } = assertion ?? {};
    if (inputs.length === 0 || !assertion || !isInTest(list) || (expected && overlaps(expected, list)))
      return [];
    const callee = /(\w+)\s*$/.exec(source.text.slice(Math.max(0, list.from - 80), list.from))?.[1];
    return {
      test: place(list),
      callee,
      inputs,
      answers: expected ? valuesIn(resolve(expected)) : ['true', 'false'],
    };
  });
  const rows = findNodes(source, ROW).flatMap((row) => {
    const isInTable = ROW.test(row.parent?.name ?? '') || row.parent?.name === 'Element';
    const isExpected = assertions.some((assertion) => overlaps(assertion, row));
    const values = isInTable && !isExpected && isInTest(row) ? valuesIn(row) : [];
    return values.length > 1 ? { test: place(row), inputs: values, answers: values } : [];
  });
  return [...calls, ...rows];
}

/** Returns a function that gives, for a variable, the value that was last assigned to it above. */
function variableResolver(source: ParsedSource): (span: TextSpan) => TextSpan {
  const assignments = findNodes(source, ASSIGNMENT).flatMap((node) => {
    const [head, name] = /^(?:(?:const|let|var|mut)\s+)*(\w+)[^=\n]*=\s*/.exec(spanText(source, node)) ?? [];
    return head
      ? [
          {
            name,
            from: node.from + head.length,
            to: node.from + spanText(source, node).replace(/[;\s]+$/, '').length,
          },
        ]
      : [];
  });
  return (span) => {
    const name = spanText(source, span)
      .replace(/^[&\s]+/, '')
      .trim();
    return assignments.findLast((each) => each.name === name && each.to <= span.from) ?? span;
  };
}
